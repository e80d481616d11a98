package analyzer

import (
	"go/token"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestAnUnchangedModuleIsExaminedOnce(t *testing.T) {
	root := testprovider.New(t, `"count": schema.Int64Attribute{Optional: true},`)
	first, err := currentReports(root, token.NewFileSet())
	if err != nil || len(first) != 1 {
		t.Fatalf("got %v and %v", first, err)
	}
	if second, _ := currentReports(root, token.NewFileSet()); len(second) != 1 || &second[0] != &first[0] {
		t.Error("the module was examined again")
	}
}
