package wire

import (
	"go/ast"
	"go/types"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// This file compares how a sibling's passage treats null and unknown values with what the attribute's flags ask for.

func (p *passage) names(name string) bool {
	return p.has(func(n ast.Node) bool { return syntax.IsName(n, name) })
}

func (p *passage) branches() bool {
	return p.has(func(n ast.Node) bool { _, ok := n.(*ast.IfStmt); return ok })
}

// suits reports whether a passage is known to do what the attribute needs. One that does not may still do no harm.
func (s *site) suits(p *passage) bool {
	own, theirs := roleOf(s.fn.attr), roleOf(p.attr)
	switch {
	case s.purpose == compares:
		return own == theirs
	case s.purpose == reads && s.fn.trustsPointer(p):
		return false
	case own == theirs && own != defaulted:
		return true
	case s.purpose == sends && own == optionalComputed:
		return p.names("IsUnknown")
	case s.purpose == sends && own == optional:
		return p.names("IsNull")
	case s.purpose == sends:
		return true
	case own == theirs && p.attr.DefaultScalar() == s.fn.attr.DefaultScalar():
		return true
	}
	return own != optional && !p.branches() && !slices.ContainsFunc(p.mentions, readsModel)
}

// trustsPointer reports whether a passage follows a pointer of the client's without a test. That a sibling's is never nil
// says nothing of the attribute's.
func (fn *function) trustsPointer(p *passage) bool {
	return !p.branches() && p.has(func(n ast.Node) bool {
		_, isStar := n.(*ast.StarExpr)
		return isStar && slices.ContainsFunc(fn.mentionsIn(n), readsClient)
	})
}

// harms reports whether a passage would be wrong for the attribute, even if it has the sibling's flags.
func (s *site) harms(p *passage) bool {
	switch {
	case isSecret(s.fn.attr) && !isSecret(p.attr) && s.fn.showsValue(p):
		return true
	case s.purpose == sends:
		return s.sendsZeroForNone(p) || s.fn.mayBeDropped(p, s.write(p))
	case s.purpose == reads:
		return s.readsZeroForNone(p) || s.skipsResult(p) || s.skipsAfterNull(p)
	}
	return false
}

// sendsZeroForNone reports whether a null or an unknown would reach the API as a zero that it takes for a value.
func (s *site) sendsZeroForNone(p *passage) bool {
	fn, write := s.fn, s.write(p)
	if write.member != nil && !write.by.isMethod && isBasic(write.member.Type()) {
		return false // a plain field has its zero either way
	}
	if _, isArgument := fn.source(p).whole().Parent().Node().(*ast.CallExpr); isArgument {
		return false // a helper gets the whole value, and can tell
	}
	unwrap := "Value" + string(p.attr.Type.Kind)
	switch roleOf(fn.attr) {
	case optional:
		// An empty string is how many an API is told to clear one, so an optional sibling is followed in that.
		clears := roleOf(p.attr) == optional && fn.attr.Type.Kind == schemaindex.String
		return p.names(unwrap) && !p.branches() && !clears
	case optionalComputed:
		return (p.names(unwrap) || p.names(unwrap+"Pointer")) && !p.names("IsUnknown")
	}
	return false
}

// readsZeroForNone reports whether the attribute must stay null when it is not configured, and a passage has no way to a null.
func (s *site) readsZeroForNone(p *passage) bool {
	if roleOf(s.fn.attr) != optional || p.branches() {
		return false
	}
	client := s.client(p).member
	isNeverNil := client != nil && isBasic(valueOf(client))
	return p.names(string(p.attr.Type.Kind)+"Value") || isNeverNil && roleOf(p.attr) != optional
}

// skipsResult reports whether only the reply has the attribute's value, and an argument's passage may keep what the model has.
func (s *site) skipsResult(p *passage) bool {
	lacksElse := p.has(func(n ast.Node) bool {
		branch, ok := n.(*ast.IfStmt)
		return ok && branch.Else == nil && !s.fn.isCheck(branch)
	})
	return roleOf(s.fn.attr).needsReply() && !roleOf(p.attr).needsReply() && (lacksElse || slices.ContainsFunc(p.mentions, readsModel))
}

// skipsAfterNull reports whether a passage reads only what the model has a value for already. Every state that was saved
// before the attribute existed has a null for it, and would never get the reply's value.
func (s *site) skipsAfterNull(p *passage) bool {
	return roleOf(s.fn.attr).needsReply() && p.has(func(n ast.Node) bool {
		branch, ok := n.(*ast.IfStmt)
		if !ok || branch.Else != nil {
			return false
		}
		negation, ok := branch.Cond.(*ast.UnaryExpr)
		if !ok {
			return false
		}
		_, method := syntax.MethodCall(negation.X)
		return method == "IsNull" && slices.ContainsFunc(s.fn.mentionsIn(negation), readsModel)
	})
}

func isBasic(t types.Type) bool {
	_, ok := t.Underlying().(*types.Basic)
	return ok
}
