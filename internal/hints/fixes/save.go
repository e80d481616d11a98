package fixes

import (
	"go/ast"
	"slices"
	"strings"

	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// SavePlan ends Update with a save of the model into which it read the plan.
func (k Kit) SavePlan() hints.Offer {
	return unsafe("Save the plan", func() *edit.Change {
		update := k.Flow.Update
		if update.Sent().IsEmpty() {
			return nil
		}
		for attr := range k.Type.Attributes() {
			if update.May(update.Input(flow.Plan, attr).IsUnknown()) {
				return new(edit.Change).Refuse("%q would be saved unknown", attr.Path())
			}
		}
		return saveAtEnd(update)
	})
}

// SaveRefreshed ends Read with a save of the model that its last statement works on.
func (k Kit) SaveRefreshed() hints.Offer {
	return func(r *hints.Remedies) {
		read := k.Flow.Read
		model, _ := modelReadIn(read, read.Span)
		if model == "" || !strings.Contains(read.LastStatement().Text(), model) {
			return
		}
		c := saveAtEnd(read)
		if k.importIgnoresID() {
			c.Refuse("Read does not look at the ID of an import, so it could save another object")
		}
		r.Add("Save "+model, hints.Unsafe, c)
	}
}

// importIgnoresID reports whether what Read finds after an import does not depend on what was to be imported.
func (k Kit) importIgnoresID() bool {
	read := k.Flow.ReadAfterImport
	return read != nil && !read.Observed().Meets(k.Flow.Import.ImportID()) && len(read.Observed().Blanks()) > 0
}

// saveAtEnd ends a method with a save of the model into which it read its request. A path that has failed saves nothing.
func saveAtEnd(m *flow.Method) *edit.Change {
	c, fn, last := new(edit.Change), functionAround(m.Span), m.LastStatement()
	model, read := modelReadIn(m, m.Span)
	if model == "" || !last.IsValid() || slices.ContainsFunc(edit.StatementsFrom(last), isReturn) {
		return c.Abandon()
	}
	if end := workspace.Offset(fn.Body.Rbrace); !sameVariable(read.Site, fn.File.Range(end, end+1), model) {
		return c.Refuse("%s is out of scope at the end of %s", model, m.Name)
	}
	goesOn := func(err flow.Diagnostic) bool {
		site := err.SiteIn(m.Span)
		return last.Contains(site) && !slices.ContainsFunc(edit.StatementsFrom(site), isReturn)
	}
	save := fn.report(c, fmt.Sprintf("%s.State.Set(%s, &%s)", fn.param(c, "Response"), fn.param(c, "Context"), model))
	if slices.ContainsFunc(m.Errors(), goesOn) {
		save = fn.returnOnError(c) + "\n" + save
	}
	return c.InsertAfter(last, save)
}

func isReturn(s ast.Stmt) bool {
	_, ok := s.(*ast.ReturnStmt)
	return ok
}

// WriteToResponse turns a write to the request's state into one to the response's.
func WriteToResponse(w flow.Write) hints.Offer {
	return unsafe("Write to the response", func() *edit.Change {
		c := new(edit.Change)
		return c.Replace(syntax.ReceiverOf(w.Site), functionAround(w.Site).param(c, "Response")+".State")
	})
}
