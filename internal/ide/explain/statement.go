package explain

import (
	"maps"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file picks, among the statements that a value passes through, those that a maintainer would change.

// statementOf returns the statement that gives an attribute a value.
func (s *subject) statementOf(v flow.Value) workspace.Span {
	if s.isNamedIn(v.Assigned, v.Attribute) {
		return v.Site()
	}
	statement := s.outsideHelpers(v.Method, v.Site(), v.Attribute)
	if statement != v.Site() || !v.Undetermined() || !isLocal(statement) || statement.File.PkgPath == s.Type.GoPackage {
		return statement
	}
	// Where a mapper of another package was lost sight of says nothing about the attribute.
	for _, way := range slices.Backward(v.Method.WaysTo(statement)) {
		for _, call := range slices.Backward(way) {
			if call.File.PkgPath == s.Type.GoPackage {
				return call.FirstLine()
			}
		}
	}
	return statement
}

// outsideHelpers leaves a place for the nearest call on the way to it that is given the attribute, if there is one.
// The function that it calls then serves whichever attribute it is given.
func (s *subject) outsideHelpers(m *flow.Method, place workspace.Span, attr *schemaindex.Attribute) workspace.Span {
	if !isLocal(place) || s.isNamedIn(place.Decl().Span, attr) {
		return place
	}
	for _, way := range m.WaysTo(place) {
		for _, call := range slices.Backward(way) {
			if s.isNamedIn(call, attr) {
				return call.FirstLine()
			}
		}
	}
	return place
}

func (s *subject) isNamedIn(code workspace.Span, attr *schemaindex.Attribute) bool {
	return slices.ContainsFunc(s.mentions[attr], code.Contains)
}

// isGeneric reports whether a constructor lies in a helper that is not written for its attribute: one that also makes
// the values of others, or that belongs to another package than the statement.
func isGeneric(v flow.Value, statement workspace.Span) bool {
	constructor := v.Constructor()
	return constructor.File.PkgPath != statement.File.PkgPath || slices.ContainsFunc(v.Method.Left(), func(other flow.Value) bool {
		return other.Constructor() == constructor && other.Attribute.Name != v.Attribute.Name
	})
}

// handover returns the statement with which the type's own code last calls on the function that holds a place.
func (s *subject) handover(m *flow.Method, place workspace.Span) workspace.Span {
	for _, way := range slices.Backward(m.WaysTo(place)) {
		if i := slices.IndexFunc(way, s.Type.WrittenFor); i >= 0 {
			return way[i].FirstLine()
		}
	}
	return workspace.Span{}
}

// isOnlyRead reports whether a value was last assigned by a call such as Get, which read it into a native Go type.
func isOnlyRead(v flow.Value) bool {
	return v.IsOwn() && v.Method.ReadsAt(v.Assigned)
}

// enters reports whether a method is seen to get to the function that holds a place.
func enters(m *flow.Method, place workspace.Span) bool {
	return place.SameDecl(m.Span) || len(m.WaysTo(place)) > 0
}

// isInMethod reports whether a place lies in the body of one of the type's own methods, such as Read.
func (s *subject) isInMethod(place workspace.Span) bool {
	return slices.ContainsFunc(slices.Collect(maps.Values(s.Type.Methods)), place.SameDecl)
}

// ownSendings returns the fields in which a method sends an attribute, without those that merely may hold it among many.
func ownSendings(m *flow.Method, attr *schemaindex.Attribute) []flow.Sending {
	const mostCombined = 3
	return slices.DeleteFunc(m.SendingsOf(attr), func(sending flow.Sending) bool {
		combined := map[*schemaindex.Attribute]bool{}
		for _, in := range sending.Takes.Inputs() {
			combined[in.Attribute] = true
		}
		return len(combined) > mostCombined
	})
}

// calleeOf returns the name of the function that is called at a place.
func calleeOf(site workspace.Span) string {
	call := syntax.CallAt(site)
	if call == nil {
		return "the API"
	}
	if _, method := syntax.MethodCall(call); method != "" {
		return method
	}
	return site.File.Span(call.Fun).FirstLine().Text()
}

// declarationOf returns the best place to show for an attribute, or for the type if it is the root.
func (s *subject) declarationOf(attr *schemaindex.Attribute) workspace.Span {
	return attr.Key.Or(attr.Literal).Or(s.Type.Methods["Schema"]).Or(s.Type.Decl).FirstLine()
}

func isLocal(span workspace.Span) bool { return span.IsValid() && span.File.Local }

func lineOf(span workspace.Span) workspace.Span {
	line, _ := span.File.Position(int(span.Start))
	return span.File.Line(line)
}
