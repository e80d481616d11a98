package suppress

import (
	"go/ast"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// Linter is the name that tfpf-ls has in golangci-lint, and so in a nolint comment.
const Linter = "tfpf"

// Nolinted reports whether a nolint comment that names [Linter] suppresses a finding.
func Nolinted(f *hints.Finding) bool { return len(NolintedAt(f)) > 0 }

// NolintedAt returns those of a finding's places that such a comment covers.
func NolintedAt(f *hints.Finding) (places []workspace.Span) {
	for _, place := range placesOf(f) {
		line, _ := place.File.Position(int(place.Start))
		if slices.ContainsFunc(nolintScopes(place.File), func(s scope) bool { return s.first <= line && line <= s.last }) {
			places = append(places, place)
		}
	}
	return places
}

// A scope is the lines that a nolint comment covers.
type scope struct{ first, last int }

type scopesKey struct{}

func nolintScopes(file *workspace.File) []scope {
	scopes, ok := file.Derived.Load(scopesKey{})
	if !ok {
		scopes, _ = file.Derived.LoadOrStore(scopesKey{}, findScopes(file))
	}
	return scopes.([]scope)
}

// findScopes must agree with golangci-lint, or a comment would work in one front end and not in another.
// There a nolint comment covers the lines of its group of comments. The group's first one also covers the code
// that starts right below the group's start, in the same column.
func findScopes(file *workspace.File) (scopes []scope) {
	if !file.IsGo() || !strings.Contains(file.Text, "nolint:") || !strings.Contains(strings.ToLower(file.Text), Linter) {
		return nil
	}
	tree, _ := file.Parse() // what there is of half-typed code will do
	for _, group := range tree.Comments {
		nolints := slices.DeleteFunc(slices.Clone(group.List), func(c *ast.Comment) bool { return !isNolint(c) })
		if !slices.ContainsFunc(nolints, namesLinter) {
			continue
		}
		first, column := file.Position(workspace.Offset(group.Pos()))
		last, _ := file.Position(workspace.Offset(group.End()))
		if namesLinter(nolints[0]) {
			last = max(last, lastLineOfCodeAt(file, tree, last+1, column))
		}
		scopes = append(scopes, scope{first, last})
	}
	return scopes
}

// lastLineOfCodeAt returns the line on which the longest node that starts at a line and column ends, or 0.
func lastLineOfCodeAt(file *workspace.File, tree *ast.File, line, column int) (last int) {
	text := file.Line(line)
	if column > len(text.Text()) {
		return 0
	}
	start := workspace.Pos(int(text.Start) + column - 1)
	ast.Inspect(tree, func(n ast.Node) bool {
		if n == nil || n.Pos() > start || n.End() <= start {
			return false
		}
		if n.Pos() == start {
			end, _ := file.Position(int(file.Span(n).End))
			last = max(last, end)
		}
		return true
	})
	return last
}

// firstWords returns a comment without the slashes and blanks that open it.
func firstWords(c *ast.Comment) string { return strings.TrimLeft(c.Text, "/ ") }

func isNolint(c *ast.Comment) bool {
	rest, ok := strings.CutPrefix(firstWords(c), "nolint")
	return ok && (rest == "" || rest[0] == ' ' || rest[0] == ':')
}

// namesLinter does not count a bare nolint, or nolint:all. Those are written for other linters, and would hide
// findings that nobody has seen.
func namesLinter(c *ast.Comment) bool {
	list, ok := strings.CutPrefix(firstWords(c), "nolint:")
	list, _, _ = strings.Cut(list, "//")
	return ok && slices.ContainsFunc(strings.Split(list, ","), func(name string) bool {
		return strings.EqualFold(strings.TrimSpace(name), Linter)
	})
}
