package hover

import (
	"fmt"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

func TestOnlyTheHoverLeavesOutAttributes(t *testing.T) {
	root := &schemaindex.Attribute{}
	add := func(parent *schemaindex.Attribute, n int) {
		for i := range n {
			parent.Children = append(parent.Children, &schemaindex.Attribute{Name: fmt.Sprintf("a%02d", i), Parent: parent})
		}
	}
	add(root, 10)
	add(root.Children[0], hoverRows)
	typ := &schemaindex.Type{Name: "big", Schema: &schemaindex.Schema{Root: root}}

	brief := typePage([]navigate.Target{{Type: typ, Attribute: root}}, hoverRows).String()
	if strings.Count(brief, "| `a") != 10 || !strings.Contains(brief, "10 of 60 attributes") {
		t.Errorf("the hover should have the top level, and count the rest:\n%s", brief)
	}
	if full := Schema(nil, typ); strings.Count(full, "| `a") != 60 {
		t.Errorf("the page should have every attribute:\n%s", full)
	}
}
