package usage

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A check is a path that a test looks up in the state or the plan.
type check struct {
	span    workspace.Span
	address text // such as lab_group.test
	path    path
}

// isOfTesting reports whether an import is of terraform-plugin-testing, or of its forerunner in SDKv2.
func isOfTesting(i workspace.Import) bool {
	return strings.HasPrefix(i.Path, "github.com/hashicorp/terraform-plugin-testing/") ||
		i.Path == "github.com/hashicorp/terraform-plugin-sdk/v2/helper/resource"
}

// testingName returns the name of something that the testing library declares, and else "".
func (s *scope) testingName(e ast.Expr) string {
	if pkg, name := s.imported(e); isOfTesting(workspace.Import{Path: pkg}) {
		return name
	}
	return ""
}

// flatChecks and jsonChecks have the arguments of each function that are an address followed by a path.
var (
	flatChecks = map[string][]int{
		"TestCheckResourceAttr": {0}, "TestCheckResourceAttrSet": {0}, "TestCheckResourceAttrWith": {0}, "TestCheckResourceAttrPtr": {0},
		"TestCheckNoResourceAttr": {0}, "TestMatchResourceAttr": {0}, "TestCheckResourceAttrPair": {0, 2},
		"TestCheckTypeSetElemAttr": {0}, "TestCheckTypeSetElemAttrPair": {0, 2},
		"TestCheckTypeSetElemNestedAttrs": {0}, "TestMatchTypeSetElemNestedAttrs": {0},
	}
	jsonChecks = map[string][]int{"ExpectKnownValue": {0}, "ExpectUnknownValue": {0}, "ExpectSensitiveValue": {0}, "CompareValuePairs": {0, 2}, "CompareValueCollection": {2}}
)

// checksOf returns the checks that one node makes, without those of the nodes in it.
func (s *scope) checksOf(n ast.Node) (checks []check) {
	add := func(address ast.Expr, paths ...path) {
		for _, p := range paths {
			checks = append(checks, check{s.file.Span(n), s.text(address), p})
		}
	}
	if lit, ok := n.(*ast.CompositeLit); ok && field(lit, "ResourceName") != nil {
		add(field(lit, "ResourceName"), s.importPaths(lit)...)
	}
	call, ok := n.(*ast.CallExpr)
	if !ok || len(call.Args) < 2 {
		return checks
	}
	function := s.testingName(call.Fun)
	for _, i := range flatChecks[function] {
		if i+1 < len(call.Args) {
			add(call.Args[i], s.flatPaths(function, call.Args[i+1], call.Args[len(call.Args)-1])...)
		}
	}
	positions := jsonChecks[function]
	if _, method := syntax.MethodCall(call); method == "AddStateValue" {
		positions = []int{0}
	}
	for _, i := range positions {
		if i+1 < len(call.Args) {
			p := path{kind: TestPath, steps: s.jsonSteps(call.Args[i+1])}
			add(call.Args[i], append(s.pathsInValue(p, call.Args[len(call.Args)-1]), p)...)
		}
	}
	return checks
}

// field returns the value of a field in a struct literal, or nil.
func field(lit *ast.CompositeLit, name string) ast.Expr {
	for _, element := range lit.Elts {
		if pair, ok := element.(*ast.KeyValueExpr); ok && syntax.IsName(pair.Key, name) {
			return pair.Value
		}
	}
	return nil
}

// elements returns those of the literal that an expression is or names, with their scope.
func (s *scope) elements(e ast.Expr) (*scope, []ast.Expr) {
	s, e = s.resolve(e)
	if lit, ok := e.(*ast.CompositeLit); ok {
		return s, lit.Elts
	}
	return s, nil
}

// importPaths returns the paths in a step that imports.
func (s *scope) importPaths(step *ast.CompositeLit) (paths []path) {
	if identifier := field(step, "ImportStateVerifyIdentifierAttribute"); identifier != nil {
		paths = append(paths, flatPath(s.text(identifier).join(s.file)))
	}
	ignored := field(step, "ImportStateVerifyIgnore")
	_, isOwn := ignored.(*ast.CompositeLit) // a list with a name may serve other types too
	in, elements := s.elements(ignored)
	for _, element := range elements {
		p := flatPath(in.text(element).join(s.file))
		p.isPrefix, p.optional = true, !isOwn
		paths = append(paths, p)
	}
	return paths
}

// flatPaths returns the path of a key, and those of the keys that a check's last argument wants below it.
func (s *scope) flatPaths(function string, key, last ast.Expr) []path {
	prefix := s.text(key)
	p := flatPath(prefix.join(s.file))
	p.optional = function == "TestCheckNoResourceAttr"
	expected, _ := s.text(last).word()
	p.wantsZero = expected == "0"
	paths := []path{p}
	if !strings.HasSuffix(function, "NestedAttrs") {
		return paths
	}
	in, elements := s.elements(last)
	for _, element := range elements {
		if pair, ok := element.(*ast.KeyValueExpr); ok {
			paths = append(paths, flatPath(slices.Concat(prefix, text{{literal: ".", offset: nowhere}}, in.text(pair.Key)).join(s.file)))
		}
	}
	return paths
}

// jsonSteps reads a chain such as tfjsonpath.New("rules").AtSliceIndex(0). It is empty for any other expression.
func (s *scope) jsonSteps(e ast.Expr) []step {
	s, e = s.resolve(e)
	call, ok := e.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 {
		return nil
	}
	if s.testingName(call.Fun) == "New" {
		return []step{s.nameStep(call.Args[0])}
	}
	receiver, method := syntax.MethodCall(call)
	if receiver == nil {
		return nil
	}
	switch first := s.jsonSteps(receiver); {
	case len(first) == 0:
	case method == "AtMapKey":
		return append(first, s.nameStep(call.Args[0]))
	case method == "AtSliceIndex":
		return append(first, step{name: name{text: "0", span: s.file.Span(call.Args[0])}, isIndex: true})
	}
	return nil
}

func (s *scope) nameStep(e ast.Expr) step {
	j := s.text(e).join(s.file)
	return step{name: j.name(0, len(j.text))}
}

// pathsInValue returns the paths to the keys that a check of package knownvalue wants, below the path that it is for.
func (s *scope) pathsInValue(to path, e ast.Expr) (paths []path) {
	call, ok := e.(*ast.CallExpr)
	if !ok || len(call.Args) != 1 || len(to.steps) == 0 {
		return nil
	}
	lit, ok := call.Args[0].(*ast.CompositeLit)
	if !ok {
		return nil
	}
	function := s.testingName(call.Fun)
	for _, element := range lit.Elts {
		next := step{isIndex: true}
		pair, keyed := element.(*ast.KeyValueExpr)
		if keyed {
			element = pair.Value
		}
		if keyed && (strings.HasPrefix(function, "Object") || strings.HasPrefix(function, "Map")) {
			next = s.nameStep(pair.Key)
		} else if !strings.HasPrefix(function, "List") && !strings.HasPrefix(function, "Set") {
			return nil
		}
		p := path{kind: TestPath, steps: append(slices.Clip(to.steps), next)}
		paths = append(append(paths, p), s.pathsInValue(p, element)...)
	}
	return paths
}
