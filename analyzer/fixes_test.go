package analyzer

import (
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestFixesThatTogetherOrphanAnImport(t *testing.T) {
	file := workspace.NewFile("/m/p.go", "m", "package p\n\nimport \"os\"\n\nvar a = os.Stdin\n\nvar b = os.Stdout\n")
	file.Local = true
	without := func(use string) *edit.Change {
		return new(edit.Change).Replace(file.Range(0, len(file.Text)).Find("", use, ""), "1")
	}
	b := &batch{file: file}
	if _, ok := b.add(without("os.Stdin")); !ok {
		t.Error("the first fix was left out")
	}
	if edits, ok := b.add(without("os.Stdout")); ok {
		t.Errorf("the second fix leaves the import unused: %v", edits)
	}
}
