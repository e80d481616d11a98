package rules_test

import (
	"cmp"
	"fmt"
	"go/ast"
	"go/parser"
	"go/token"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	gocmp "github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/fixes"
)

// loadedWords are those that a rule might be tempted to search for.
const loadedWords = "a well-known diagram of the Response: ProviderData, x.IsNull(), y.As(z), .Tags = make(), Hash, err"

// TestWordsDecideNothing rewrites the comments, messages and variable names of every fixture, and expects the same findings.
func TestWordsDecideNothing(t *testing.T) {
	paths, _ := filepath.Glob("testdata/*/*.txtar")
	b, compared := newBench(t), 0
	for _, path := range paths {
		f := readFixture(t, path, filepath.Base(filepath.Dir(path)))
		disguised := maps.Clone(f.files)
		for _, name := range f.files.GoFiles() {
			if !strings.HasPrefix(name, fixes.DefaultHelpers) {
				disguised[name] = disguise(f.files[name])
			}
		}
		want, got := placesOf(b.analyze(t, f.files, f.framework)), placesOf(b.analyze(t, disguised, f.framework))
		if diff := gocmp.Diff(want, got); diff != "" {
			t.Errorf("%s (-plain +disguised):\n%s", path, diff)
		}
		compared += len(want)
	}
	if compared == 0 {
		t.Error("the fixtures have no findings")
	}
}

func placesOf(report *analysis.Report) (places []string) {
	for _, f := range report.Findings {
		line, _ := f.Span.File.Position(int(f.Span.Start))
		places = append(places, fmt.Sprintf("%s:%d %s %s %s", relative(report, f.Span.File.Path), line, f.Rule, f.Severity, f.Attribute))
	}
	slices.Sort(places)
	return places
}

// disguise changes nothing that a program does, and keeps every line in its place. Broken code stays as it is.
func disguise(source string) string {
	fset := token.NewFileSet()
	file, err := parser.ParseFile(fset, "", source, parser.SkipObjectResolution)
	if err != nil {
		return source
	}
	type insertion struct {
		at   token.Pos
		text string
	}
	var insertions []insertion
	variables := variablesOf(file)
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		switch n := n.(type) {
		case *ast.BlockStmt:
			insertions = append(insertions, insertion{n.Lbrace + 1, " /* " + loadedWords + " */"})
		case *ast.CallExpr:
			if method, ok := n.Fun.(*ast.SelectorExpr); ok && strings.HasPrefix(method.Sel.Name, "Add") && strings.HasSuffix(method.Sel.Name, "Error") {
				insertions = append(insertions, insertion{n.Args[len(n.Args)-1].End(), fmt.Sprintf(" + %q", loadedWords)})
			}
		case *ast.Ident:
			if selector, ok := stack[len(stack)-1].(*ast.SelectorExpr); variables[n.Name] && (!ok || selector.Sel != n) {
				insertions = append(insertions, insertion{n.Pos(), "hasKnownDiag_"}, insertion{n.End(), "_Ok"})
			}
		}
		return true
	})
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	for _, i := range slices.Backward(insertions) {
		offset := fset.Position(i.at).Offset
		source = source[:offset] + i.text + source[offset:]
	}
	return source
}

// variablesOf returns the names that a file uses for parameters and local variables, and for nothing else.
func variablesOf(file *ast.File) map[string]bool {
	variables, others := map[string]bool{}, []string{"_"}
	for _, i := range file.Imports {
		others = append(others, filepath.Base(strings.Trim(i.Path.Value, `"`)))
	}
	ast.PreorderStack(file, nil, func(n ast.Node, stack []ast.Node) bool {
		id, ok := n.(*ast.Ident)
		if !ok {
			return true
		}
		declares := false
		switch parent := stack[len(stack)-1].(type) {
		case *ast.AssignStmt:
			variables[id.Name] = variables[id.Name] || parent.Tok == token.DEFINE && id.Pos() < parent.TokPos
		case *ast.Field:
			_, inStruct := stack[len(stack)-3].(*ast.StructType)
			declares = inStruct || token.IsExported(id.Name)
			variables[id.Name] = variables[id.Name] || slices.Contains(parent.Names, id)
		case *ast.ValueSpec:
			declares = len(stack) == 3 // at the top level
			variables[id.Name] = variables[id.Name] || slices.Contains(parent.Names, id)
		case *ast.KeyValueExpr:
			declares = parent.Key == id
		case *ast.FuncDecl, *ast.TypeSpec, *ast.ImportSpec, *ast.File:
			declares = true
		}
		if declares {
			others = append(others, id.Name)
		}
		return true
	})
	for _, name := range others {
		delete(variables, name)
	}
	return variables
}
