package workspace_test

import (
	"go/ast"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestOnlyTablesOfConstantsAreLeftOut(t *testing.T) {
	fill := func(row string) string { return strings.Repeat(row, workspace.MaxTableSize/len(row)+1) }
	numbers, text := "{"+fill("1234567890, /* x */ '}',\n")+"}", `"`+fill("{x}")+`"`
	sum := fill("`abcdefgh` +\n") + `""`
	for name, c := range map[string]struct {
		value   string
		leftOut []string
	}{
		"numbers":           {"[]int" + numbers, []string{"[]int" + numbers}},
		"nested":            {"[][]int{" + numbers + "}", []string{"[][]int{" + numbers + "}"}},
		"beside a variable": {"t{a: x, b: []int" + numbers + ", c: " + text + "}", []string{"[]int" + numbers, text}},
		"a sum of strings":  {sum + " + x", []string{sum}},
		"a call at the end": {"[]int{" + fill("1234567890, ") + "f()}", nil},
		"a struct type":     {"struct{" + fill("abcdefgh int\n") + "}{}", nil},
	} {
		t.Run(name, func(t *testing.T) {
			f := workspace.NewFile("a.go", "m", "package m\n\nvar v = g("+c.value+", last)\n")
			syntax := f.Decls[0].Syntax()
			if syntax.Broken {
				t.Fatal("it is broken")
			}
			var leftOut []string
			var last ast.Node
			for n := range ast.Preorder(syntax.Node) {
				composite, _ := n.(*ast.CompositeLit)
				basic, _ := n.(*ast.BasicLit)
				if composite != nil && composite.Incomplete || basic != nil && basic.Value == "" {
					leftOut = append(leftOut, f.Span(n).Text())
				}
				last = n
			}
			if !slices.Equal(leftOut, c.leftOut) {
				t.Errorf("left out %.30q, want %.30q", leftOut, c.leftOut)
			}
			if got := f.Span(last).Text(); got != "last" {
				t.Errorf("the last name has moved to %q", got)
			}
		})
	}
}
