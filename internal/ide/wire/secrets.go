package wire

import (
	"go/ast"
	"slices"

	"golang.org/x/tools/go/ast/inspector"
	"golang.org/x/tools/go/types/typeutil"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file keeps the attribute out of logs, and a secret out of messages and of lines that expect the API to return it.

// printers are the packages whose functions show their arguments to a person.
var printers = []string{"fmt", "log", "log/slog", "github.com/hashicorp/terraform-plugin-log/tflog", frameworkPackage("diag")}

func isSecret(a *schemaindex.Attribute) bool { return a.Sensitive.IsTrue() || roleOf(a) == writeOnly }

// isPrinted reports whether a node is within a call of a printer. Appending diagnostics only hands them on.
func (fn *function) isPrinted(c inspector.Cursor) bool {
	for call := range c.Enclosing((*ast.CallExpr)(nil)) {
		callee := typeutil.Callee(fn.file.Info, call.Node().(*ast.CallExpr))
		if callee != nil && callee.Pkg() != nil && slices.Contains(printers, callee.Pkg().Path()) && callee.Name() != "Append" {
			return true
		}
	}
	return false
}

// isLogField reports whether a key is of a map that is only printed, and so is no request.
func (fn *function) isLogField(m mention) bool {
	fields := fn.local(fn.destination(m))
	if fields == nil {
		return fn.isPrinted(m.name)
	}
	var uses []inspector.Cursor
	for c := range fn.body.Preorder((*ast.Ident)(nil)) {
		if fn.local(c.Node()) == fields && !isWritten(c) {
			uses = append(uses, c)
		}
	}
	return !slices.ContainsFunc(uses, func(use inspector.Cursor) bool { return !fn.isPrinted(use) })
}

// showsValue reports whether a passage prints its sibling, or one of its variables.
func (fn *function) showsValue(p *passage) bool {
	for _, unit := range p.units {
		for c := range unit.Preorder((*ast.Ident)(nil)) {
			isMention := slices.ContainsFunc(p.mentions, func(m mention) bool { return m.name == c })
			if (isMention || slices.Contains(p.locals, fn.local(c.Node()))) && fn.isPrinted(c) {
				return true
			}
		}
	}
	return false
}

// mayBeWithheld reports whether a site would read a secret argument, and no secret sibling there shows that the API returns
// those. Most do not, and the reply's blank or mask would replace what is configured.
func (s *site) mayBeWithheld() bool {
	return s.purpose == reads && isSecret(s.fn.attr) && !roleOf(s.fn.attr).needsReply() && s.count(isSecretArgument) == 0
}

func isSecretArgument(a *schemaindex.Attribute) bool { return isSecret(a) && roleOf(a) != computed }
