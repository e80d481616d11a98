package hover

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestEveryValidatorOfTheLibraryHasWords(t *testing.T) {
	s, err := workspace.Load(t.Context(), testprovider.New(t, `"a": schema.StringAttribute{Optional: true},`), workspace.Options{})
	if err != nil {
		t.Fatal(err)
	}
	const library = workspace.FrameworkModule + "-validators/"
	folders, err := os.ReadDir(filepath.Dir(s.Package(library + "stringvalidator").Dir))
	if err != nil {
		t.Fatal(err)
	}
	count := 0
	for _, folder := range folders {
		if !strings.HasSuffix(folder.Name(), "validator") {
			continue
		}
		for _, f := range s.Package(library + folder.Name()).Files {
			for _, d := range f.Decls {
				if fn := d.Signature(); fn != nil && fn.Recv == nil && fn.Name.IsExported() {
					count++
					c := &schemaindex.Call{Package: f.PkgPath, Name: fn.Name.Name}
					for range fn.Type.Params.NumFields() {
						c.Args = append(c.Args, schemaindex.Arg{Value: int64(7)})
					}
					if words := validator(c); strings.Contains(words, c.Name) || strings.ContainsAny(words, "{}") || strings.Contains(words, "undetermined") {
						t.Errorf("%s reads %q", c, words)
					}
				}
			}
		}
	}
	if count == 0 {
		t.Error("found no validators")
	}
}
