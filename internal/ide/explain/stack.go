package explain

import (
	"go/token"
	"path"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file explains a panic by its stack, which may be that of an older release.

// A frame is one of a stack's that lies in the main module.
type frame struct {
	function *workspace.Decl
	line     workspace.Span // invalid if the function is no longer at that line
	index    int            // in the stack
}

// framesIn returns those that it finds, innermost first.
func framesIn(s *workspace.Snapshot, stack []tfoutput.Frame) (frames []frame) {
	for i, printed := range stack {
		for _, p := range s.Packages() {
			isMain := printed.Package == "main" && len(p.Files) > 0 && p.Files[0].PkgName == "main"
			if p.Path != printed.Package && !isMain {
				continue
			}
			if f := frameIn(p, printed); f.function != nil {
				f.index = i
				frames = append(frames, f)
			}
		}
	}
	return frames
}

var decoration = regexp.MustCompile(`\[\.\.\.\]|[()*]`)

func frameIn(p *workspace.Package, printed tfoutput.Frame) frame {
	names := strings.Split(decoration.ReplaceAllString(printed.Function, ""), ".")
	for _, file := range p.Files {
		if filepath.Base(file.Path) != path.Base(printed.File) {
			continue
		}
		line := file.Line(printed.Line)
		line.Start = line.End - int32(len(strings.TrimLeft(line.Text(), " \t")))
		// A closure is named after the function that it is written in, and after any that this was inlined into.
		// In a package's variable it is named after init, or before Go 1.21 after glob.
		isNamed := func(d *workspace.Decl) bool {
			if d.Kind == token.VAR {
				return slices.Contains(names, "init") || slices.Contains(names, "glob")
			}
			return len(d.Names) > 0 && slices.Contains(names, d.Names[0]) && (d.Recv == "" || slices.Contains(names, d.Recv))
		}
		if d := file.DeclAt(int(line.Start)); d != nil && isNamed(d) {
			return frame{function: d, line: line}
		}
	}
	if len(names) > 1 && p.Lookup(names[0], names[1]) != nil {
		return frame{function: p.Lookup(names[0], names[1])}
	}
	return frame{function: p.Lookup("", names[0])}
}

// blameStack blames the provider's own frames, and the findings about crashes in their functions.
func (q *inquiry) blameStack(s *workspace.Snapshot) {
	frames := framesIn(s, q.problem.Stack)
	q.isForeignStack = len(frames) == 0
	for depth, f := range frames {
		w, name := max(evident-weight(depth)*2*nudge, involved), strings.Join(f.function.Names, ", ")
		switch {
		case !f.line.IsValid():
			q.suspect(w, f.function.Span, nil, "%s is in the stack, at a line that has moved since that release", name)
		case depth == 0 && f.index > 0 && !isRuntime(q.problem.Stack[f.index-1]):
			q.suspect(reported+nudge, f.line, nil, "%s calls %s here, and that panics", name, q.problem.Stack[f.index-1].Function)
		case depth == 0:
			q.suspect(reported+nudge, f.line, nil, "%s panics here", name)
		default:
			q.suspect(w, f.line, nil, "%s makes the call that panics, and may be passing the value at fault", name)
		}
		if q.subject != nil {
			q.blameCrashesIn(f, w)
		}
	}
}

// isRuntime reports whether a frame is one by which Go itself raises a panic.
func isRuntime(f tfoutput.Frame) bool {
	return f.Package == "" || f.Package == "runtime" || strings.HasPrefix(f.Package, "internal/runtime/")
}

func (q *inquiry) blameCrashesIn(f frame, w weight) {
	for _, finding := range q.findings(crashRules...) {
		for _, o := range finding.AllOccurrences() {
			isAtLine := f.line.IsValid() && o.Span.IsValid() && lineOf(o.Span) == lineOf(f.line)
			isAtRelated := slices.ContainsFunc(finding.Related, func(r hints.Related) bool { return f.line.IsValid() && lineOf(r.Span) == lineOf(f.line) })
			if isAtLine || isAtRelated || !f.line.IsValid() && f.function.Span.Contains(o.Span) {
				q.add(lead{at: o.Span, weight: w + reported - evident + 2*nudge, attr: q.attr, message: o.Message, finding: finding})
			}
		}
	}
}
