package fixes

import (
	"fmt"
	"go/ast"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/flow"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// SaveFirst has Update put arguments into the state as soon as it has read the plan, so that no path skips them. That is
// right only for what the API is never sent.
func (k Kit) SaveFirst(attrs []*schemaindex.Attribute) hints.Offer {
	return unsafe("Save the planned value on every path", func() *edit.Change {
		c, update := new(edit.Change), k.Flow.Update
		model, read := modelReadIn(update, update.Span)
		statements := edit.StatementsFrom(read.Site)
		if model == "" || len(statements) == 0 || k.Flow.Create == nil {
			return nil
		}
		fn, saves := functionAround(read.Site), ""
		for _, attr := range attrs {
			isOverwritten := func(v flow.Value) bool { return v.From(flow.State) && v.Save.IsValid() }
			steps := read.Model.Route(attr)
			switch {
			case !flow.SeemsTimeouts(attr) && (update.Sent().Has(attr) || k.Flow.Create.Sent().Has(attr)):
				return c.Refuse("the API must be sent the change to %q too", attr.Path())
			case len(steps) != 1 || slices.ContainsFunc(update.Values(attr), isOverwritten) || update.May(update.Input(flow.Plan, attr).IsUnknown()):
				return nil
			}
			saves += fn.report(c, fmt.Sprintf("%s.State.SetAttribute(%s, %s, %s.%s)",
				fn.param(c, "Response"), fn.param(c, "Context"), rootPath(c, fn.File, attr), model, steps[0].Name)) + "\n"
		}
		return c.InsertAfter(fn.File.Span(afterRead(statements)), saves)
	})
}

// afterRead returns the last of the statements that read a request, given those from its first read on.
func afterRead(statements []ast.Stmt) ast.Stmt {
	testsRead := func(s ast.Stmt) bool {
		return jumps(s) && syntax.Has(s, func(n ast.Node) bool { return syntax.IsName(n, "HasError") })
	}
	return statements[max(0, slices.IndexFunc(statements[:min(4, len(statements))], testsRead))]
}

// SaveTimeouts has Update save the planned timeouts.
func (k Kit) SaveTimeouts(timeouts *schemaindex.Attribute) hints.Offer {
	return unsafe("Save the planned timeouts", func() *edit.Change { return k.savePlanned(timeouts) })
}

// SaveUnused has Update save the only argument that it loses, if Create has no use for it.
func (k Kit) SaveUnused(lost []*schemaindex.Attribute) hints.Offer {
	return unsafe("Save the planned value", func() *edit.Change {
		attr, create := lost[0], k.Flow.Create
		if len(lost) > 1 || !attr.Parent.IsRoot() || isUnknownInUpdates(attr) || create == nil || create.Approximate || create.Observed().Has(attr) {
			return nil
		}
		if !k.steersProvider(attr) && !k.livesInState(attr) {
			return nil
		}
		return k.savePlanned(attr)
	})
}

// livesInState reports whether an argument is there for Read or Delete alone, in a resource that the API never updates.
// One that no method looks at may be meant to trigger a replacement.
func (k Kit) livesInState(attr *schemaindex.Attribute) bool {
	isSteered := func(m *flow.Method) bool { return m.Considers(attr, flow.State) && !m.Sent().Has(attr) }
	sent := k.Flow.Create.Sent()
	return len(sent.Inputs()) > 0 && !sent.Has(attr) && len(k.Flow.Update.Sent().Inputs()) == 0 && !isRefreshed(k, attr) &&
		slices.ContainsFunc(flow.Present(k.Flow.Read, k.Flow.Delete), isSteered)
}

// ReplaceOrSave makes the arguments that Update loses force replacement, except for the timeouts, which it has Update save.
func (k Kit) ReplaceOrSave(lost []*schemaindex.Attribute) hints.Offer {
	return func(r *hints.Remedies) {
		i := slices.IndexFunc(lost, flow.SeemsTimeouts)
		others := slices.DeleteFunc(slices.Clone(lost), flow.SeemsTimeouts)
		if i >= 0 {
			both, taken := edit.Merge(replaceOnChange(k, others...), k.savePlanned(lost[i]))
			if !slices.Contains(taken, false) {
				r.Add("Add RequiresReplace, and save the planned timeouts", hints.Unsafe, both)
				return
			}
		}
		k.ReplaceOnChange(others...)(r)
	}
}

// savePlanned ends Update with a copy of a planned argument to the state. The copy takes the place of the error,
// if that is all that Update gives.
func (k Kit) savePlanned(argument *schemaindex.Attribute) *edit.Change {
	c, update := new(edit.Change), k.Flow.Update
	fn := functionAround(update.Span)
	if fn.mentions("planned") || !k.Type.WrittenFor(update.Span) || !argument.Type.Complete() {
		return nil
	}
	ctx, req, resp := fn.namedParam(c, "Context", "ctx"), fn.namedParam(c, "Request", "req"), fn.namedParam(c, "Response", "resp")
	save := fmt.Sprintf("var planned %s\n%s.Diagnostics.Append(%s.Plan.GetAttribute(%s, %s, &planned)...)\n%[2]s.Diagnostics.Append(%[2]s.State.SetAttribute(%[4]s, %[5]s, planned)...)",
		c.ValueType(fn.File, argument.Type), resp, req, ctx, rootPath(c, fn.File, argument))
	if skipsLastSave(update) {
		return c.Refuse("Update ends in several ways, and each must save %q", argument.Path())
	}
	if update.May(flow.Succeeds) {
		return fn.appendStatements(c, save)
	}
	reachesUpdate := func(attr *schemaindex.Attribute) bool {
		return attr != argument && !attr.Configurable().IsFalse() && !lifecycle.InPlace(attr).IsFalse()
	}
	errors := update.Errors()
	if len(errors) != 1 || slices.ContainsFunc(k.Type.Schema.Root.Children, reachesUpdate) {
		return c.Refuse("other changes may need the error")
	}
	raising := edit.StatementAt(errors[0].SiteIn(update.Span))
	isLocal := func(n ast.Node) bool {
		id, ok := n.(*ast.Ident)
		return ok && id.Name != ctx && functionAround(raising).hides(id.Name)
	}
	if !raising.IsValid() || syntax.Has(edit.NodeAt(raising), isLocal) {
		return nil // a variable may be left unused
	}
	return c.Replace(withCommentAbove(raising), save)
}

// directiveOrTask matches a comment such as "nolint:errcheck", "tfpf:ignore" or "TODO".
var directiveOrTask = regexp.MustCompile(`^\s*[a-z]+:\S|\b(TODO|FIXME)\b`)

// withCommentAbove extends a statement over the prose just above it, which would be untrue of its replacement.
func withCommentAbove(statement workspace.Span) workspace.Span {
	file := statement.File
	line, column := file.Position(int(statement.Start))
	if strings.TrimSpace(file.Line(line).Text()[:column-1]) != "" {
		return statement // the comment is about what starts the line
	}
	for ; line > 1; line-- {
		above := file.Line(line - 1)
		indent, comment, isComment := strings.Cut(above.Text(), "//")
		if !isComment || strings.TrimSpace(indent) != "" || directiveOrTask.MatchString(comment) {
			break
		}
		statement.Start = above.Start + int32(len(indent))
	}
	return statement
}

// skipsLastSave reports whether Update can succeed without getting to the last of its saves.
func skipsLastSave(update *flow.Method) bool {
	for _, w := range slices.Backward(update.Writes()) {
		if w.Target == "resp.State" && w.Function != "RemoveResource" {
			return update.May(flow.Succeeds, flow.Not(flow.SavesNothing), flow.Not(w))
		}
	}
	return false
}
