// Package analyzer offers the findings of tfpf-ls to drivers of [golang.org/x/tools/go/analysis].
// Importing it also registers the golangci-lint module plugin "tfpf".
package analyzer

import (
	"cmp"
	"errors"
	"go/token"
	"path/filepath"

	"golang.org/x/tools/go/analysis"

	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Analyzer reports the errors and warnings of "tfpf-ls check", under the module's .tfpf-ls.yaml and suppressions.
// A diagnostic's category is the name of its rule. It suggests one fix at most: a safe one, within its own file.
//
// A finding may depend on any package of its module. So the module is read from disk and examined whole, once for
// all its packages, and a driver must not keep the results for a package when another one changes.
var Analyzer = &analysis.Analyzer{
	Name:             suppress.Linter,
	Doc:              "find mistakes in Terraform providers that are written on terraform-plugin-framework",
	Run:              runner(currentReports),
	RunDespiteErrors: true,
}

// runner returns an analyzer's Run, which hands over those of a module's reports that are in the pass's files.
func runner(reportsOf func(root string, fset *token.FileSet) ([]report, error)) func(*analysis.Pass) (any, error) {
	return func(pass *analysis.Pass) (any, error) {
		files := filesOf(pass)
		if files.dir == "" {
			return nil, nil
		}
		root, err := workspace.FindRoot(files.dir)
		if errors.Is(err, workspace.ErrNoModule) {
			return nil, nil
		} else if err != nil {
			return nil, err
		}
		reports, err := reportsOf(root, pass.Fset)
		if err != nil {
			return nil, err
		}
		for _, r := range reports {
			if files.own[r.span.File.Path] {
				pass.Report(files.diagnostic(r))
			}
		}
		return nil, nil
	}
}

// passFiles turns spans into the positions of one pass.
type passFiles struct {
	fset   *token.FileSet
	dir    string          // "" for a package that the go command made up, such as the main of a test
	own    map[string]bool // the paths of the package's source
	byPath map[string]*token.File
}

func filesOf(pass *analysis.Pass) passFiles {
	files := passFiles{fset: pass.Fset, own: map[string]bool{}, byPath: map[string]*token.File{}}
	for _, tree := range pass.Files {
		file := pass.Fset.File(tree.FileStart)
		path := file.Name()
		files.byPath[path] = file
		if filepath.Ext(path) != ".go" {
			// What cgo makes of a file lies in the build cache, and names its source in a line directive.
			path = pass.Fset.Position(tree.Package).Filename
		}
		if filepath.Ext(path) == ".go" {
			files.own[path], files.dir = true, cmp.Or(files.dir, filepath.Dir(path))
		}
	}
	return files
}

func (p passFiles) diagnostic(r report) analysis.Diagnostic {
	d := analysis.Diagnostic{Category: r.rule, Message: r.message}
	d.Pos, d.End = p.positions(r.span)
	for _, related := range r.related {
		pos, end := p.positions(related.Span)
		d.Related = append(d.Related, analysis.RelatedInformation{Pos: pos, End: end, Message: related.Message})
	}
	if len(r.fix.edits) > 0 {
		suggested := analysis.SuggestedFix{Message: r.fix.title}
		for _, e := range r.fix.edits {
			pos, end := p.positions(r.span.File.Range(e.Start, e.End))
			suggested.TextEdits = append(suggested.TextEdits, analysis.TextEdit{Pos: pos, End: end, NewText: []byte(e.New)})
		}
		d.SuggestedFixes = []analysis.SuggestedFix{suggested}
	}
	return d
}

// positions adds the span's file to the file set if the pass lacks it, or has another version.
func (p passFiles) positions(s workspace.Span) (pos, end token.Pos) {
	file := p.byPath[s.File.Path]
	if file == nil || file.Size() != len(s.File.Text) {
		file = p.fset.AddFile(s.File.Path, -1, len(s.File.Text))
		file.SetLinesForContent([]byte(s.File.Text))
		p.byPath[s.File.Path] = file
	}
	return file.Pos(int(s.Start)), file.Pos(int(s.End))
}
