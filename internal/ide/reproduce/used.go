package reproduce

import (
	"fmt"
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A use is one TestCase of the provider's tests whose factories another test could have too.
type use struct {
	harness
	unit        bool // it runs without TF_ACC, so its provider may well be a mock
	ownPreCheck bool // it has a PreCheck that no other test could
}

// used returns the harness that most test cases in some packages have, with the PreCheck that most of those have.
func (s site) used(packages []*workspace.Package) (harness, bool) {
	var uses []use
	for _, p := range packages {
		for _, f := range filesOf(p) {
			uses = append(uses, s.usesIn(f)...)
		}
	}
	if slices.ContainsFunc(uses, func(u use) bool { return !u.unit }) {
		uses = slices.DeleteFunc(uses, func(u use) bool { return u.unit })
	}
	if len(uses) == 0 {
		return harness{}, false
	}
	usual := commonest(uses, use.key)
	uses = slices.DeleteFunc(uses, func(u use) bool { return u.ownPreCheck || u.key() != usual.key() })
	if len(uses) > 0 {
		usual = commonest(uses, func(u use) string { return fmt.Sprint(u.preCheck) })
	}
	return usual.harness, true
}

// commonest returns the first use whose key no other outnumbers.
func commonest(uses []use, key func(use) string) use {
	count := map[string]int{}
	for _, u := range uses {
		count[key(u)]++
	}
	return slices.MaxFunc(uses, func(a, b use) int { return count[key(a)] - count[key(b)] })
}

func (s site) usesIn(f *workspace.File) (uses []use) {
	if libraryOf(f) == "" {
		return nil
	}
	for _, d := range f.Decls {
		if !strings.Contains(d.Span.Text(), "ProviderFactories") || d.Syntax().Broken {
			continue
		}
		root := d.Syntax().Node
		ast.PreorderStack(root, nil, func(n ast.Node, stack []ast.Node) bool {
			if testCase, ok := n.(*ast.CompositeLit); ok && isLibrary(f, testCase.Type, "TestCase") {
				if u, ok := s.useOf(f, root, testCase); ok {
					call, isCall := stack[len(stack)-1].(*ast.CallExpr)
					u.unit = isCall && isLibrary(f, call.Fun, "UnitTest") || syntax.IsName(fieldOf(testCase, "IsUnitTest"), "true")
					uses = append(uses, u)
				}
			}
			return true
		})
	}
	return uses
}

func isLibrary(f *workspace.File, n ast.Node, name string) bool {
	pkg, selected := syntax.Imported(f, n)
	return pkg == libraryOf(f) && selected == name
}

// useOf takes the factories of a test case or, if it has none, of the first of its steps that has.
func (s site) useOf(f *workspace.File, root ast.Decl, testCase *ast.CompositeLit) (use, bool) {
	holders := []ast.Expr{testCase}
	if steps, ok := fieldOf(testCase, "Steps").(*ast.CompositeLit); ok {
		holders = append(holders, steps.Elts...)
	}
	for _, holder := range holders {
		for _, field := range []string{"ProtoV6ProviderFactories", "ProtoV5ProviderFactories"} {
			factories := fieldOf(holder, field)
			if factories == nil {
				continue
			}
			c := &copier{site: s, file: f, root: root}
			u := use{harness: s.after(f)}
			u.field, u.factories = field, c.copy(factories)
			u.setUp = c.setUp()
			if c.failed {
				continue
			}
			if preCheck := fieldOf(testCase, "PreCheck"); preCheck != nil {
				c := &copier{site: s, file: f, root: root}
				u.preCheck = c.copy(preCheck)
				if c.failed || len(c.locals) > 0 {
					u.preCheck, u.ownPreCheck = nil, true
				}
			}
			return u, true
		}
	}
	return use{}, false
}

// fieldOf returns the value that a struct literal gives a field, or nil.
func fieldOf(e ast.Expr, name string) ast.Expr {
	if literal, ok := e.(*ast.CompositeLit); ok {
		for _, element := range literal.Elts {
			if pair, ok := element.(*ast.KeyValueExpr); ok && syntax.IsName(pair.Key, name) {
				return pair.Value
			}
		}
	}
	return nil
}
