package rules

import (
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/hints/suppress"
)

// This rule has no Check: its findings come from [suppress.Apply], once every other rule has run.
var _ = register(Rule{
	Name:     suppress.Rule,
	Severity: hints.Warning,
	Doc: Doc{
		Summary: "A suppression matches nothing, names no known rule, or gives no reason.",
		Why: `A suppression that has outlived its finding hides the next real one on that line, and one without a reason cannot
be reviewed. The editor's placeholder, ´TODO: say why´, is no reason, although the comment suppresses all the same.
A suppression counts as unused only when its rule ran to the end on that code. It did not if the code is half typed,
no type reaches it, a model does not match its schema, or something was too complex to follow.

| Comment | Suppresses |
|---|---|
| ´//tfpf:ignore rule[,rule] reason´ | findings that start on its line, or on the next line of code when it stands alone |
| ´//tfpf:ignore-file rule[,rule] reason´ | findings of those rules anywhere in its file |
| ´//tfpf:ignore-file -- reason´ | every finding in its file |`,
		Bad: `
//tfpf:ignore set-nested-diff released as a set
"tags": schema.SetAttribute{Optional: true, ElementType: types.StringType},`,
		Good: `
"tags": schema.SetAttribute{Optional: true, ElementType: types.StringType},`,
		Fix: "Removes the suppression, or just the rule that it does not need. That is never a safe fix, so no save deletes a comment. A missing reason is yours to write.",
	},
})
