// Package testprovider turns a few lines of provider code into a module that compiles, and runs it under OpenTofu.
//
// A fixture is a txtar archive, or else the bare text of internal/provider/thing.go. Whatever it leaves out is supplied:
//
//   - A Go file without a package clause gets one, and imports for the framework, its companions, the common standard
//     packages and the fixture's own. In it, schema is the resource's package, or that of the only kind whose Schema
//     method the file has; rschema, dschema, pschema, eschema and aschema name one outright.
//   - Such a file may begin with entries of a schema, like `"name": schema.StringAttribute{Required: true},`. They
//     become the Schema method of the resource `thing`, and the struct thingModel if the file uses one.
//   - Each type with a Schema method gets its declaration, with a field `client *api.Client`, a constructor and its
//     missing methods. The Go type thing, thingResource or thingDataSource is named example_thing. The supplied Create
//     and Update save the plan, with "computed" for each unknown string and null for any other unknown.
//   - The provider is exampleProvider, made by New, and registers them all.
//   - go.mod, go.sum, main.go and the client in internal/api come from the template folder.
package testprovider

import (
	"embed"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"golang.org/x/tools/txtar"
)

// What a fixture is called.
const (
	Module  = "example.com/terraform-provider-example"
	Address = "example.com/test/example"
	// File is where a fixture's bare text goes.
	File = providerDir + "/thing.go"
)

const (
	providerDir = "internal/provider"
	apiFile     = "internal/api/api.go"
)

//go:embed template
var templates embed.FS

func template(name string) string {
	text, err := templates.ReadFile("template/" + name + ".txt")
	if err != nil {
		panic(err)
	}
	return string(text)
}

// Files is the text of a module's files, by relative path with slashes.
type Files map[string]string

// New writes the module for a fixture to a temporary folder, and returns the folder.
func New(t testing.TB, source string) (dir string) {
	t.Helper()
	return Expand(t, source).Write(t)
}

// Expand returns the whole module for a fixture. Text before the first file of an archive is [File].
func Expand(t testing.TB, source string) Files {
	t.Helper()
	archive := txtar.Parse([]byte(source))
	files := Files{}
	if body := string(archive.Comment); hasCode(body) {
		files[File] = body
	}
	for _, f := range archive.Files {
		files[f.Name] = string(f.Data)
	}
	for name, text := range map[string]string{"go.mod": "go.mod", "go.sum": "go.sum", "main.go": "main.go", apiFile: "api.go"} {
		if _, own := files[name]; !own {
			files[name] = template(text)
		}
	}
	files.completeClauses()
	files.completeTypes()
	return files
}

func hasCode(text string) bool {
	for line := range strings.Lines(text) {
		line = strings.TrimSpace(line)
		if line != "" && !strings.HasPrefix(line, "//") {
			return true
		}
	}
	return false
}

// Write puts the files into a new temporary folder, and returns it.
func (files Files) Write(t testing.TB) (dir string) {
	t.Helper()
	dir = t.TempDir()
	for name, text := range files {
		path := filepath.Join(dir, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(path), 0o755); err != nil {
			t.Fatal(err)
		}
		if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
			t.Fatal(err)
		}
	}
	return dir
}

// GoFiles returns the names of the Go files, sorted.
func (files Files) GoFiles() []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(files)), func(name string) bool { return !strings.HasSuffix(name, ".go") })
}

// Need returns the path of an outside program. Without it the test is skipped, or fails when CI is set.
func Need(t testing.TB, program string) string {
	t.Helper()
	path, err := exec.LookPath(program)
	if err != nil && os.Getenv("CI") != "" {
		t.Fatalf("this test needs %s, and CI is set: %v", program, err)
	} else if err != nil {
		t.Skipf("this test needs %s on PATH", program)
	}
	return path
}
