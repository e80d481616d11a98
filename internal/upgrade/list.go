package upgrade

import (
	"fmt"
	"go/ast"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// This file gives the new upgrader its entry in UpgradeState.

// An amendment is what becomes of the entry of an older upgrader.
type amendment struct {
	*schemaindex.Adopter
	wrapper string // the function that it is passed to; "" for none
	remark  string // a comment
}

const upgradeStateFormat = `// UpgradeState has an upgrader for each older version of the schema.
func (%s) UpgradeState(context.Context) map[int64]resource.StateUpgrader {
	return map[int64]resource.StateUpgrader{
		%s,
	}
}`

func (w *writer) list(older []amendment) {
	fields := fmt.Sprintf("{PriorSchema: %s(), StateUpgrader: %s}", w.schema, w.runner)
	entry := fmt.Sprintf("%d: %s", w.stored, fields)
	at := w.now.ownMethod("UpgradeState")
	if !at.IsValid() {
		w.declarations = append([]string{w.code(upgradeStateFormat, w.now.receiver(), entry)}, w.declarations...)
		return
	}
	returns := returnsOf(functionAt(at).Body)
	if len(returns) != 1 || len(returns[0].Results) != 1 {
		w.change.Refuse("UpgradeState does not return its upgraders in one place")
		return
	}
	result := w.file.Span(returns[0].Results[0])
	switch {
	case edit.IsLiteral(result):
		for _, a := range older {
			w.amend(a)
		}
		w.change.AppendElement(result, entry)
	case result.Text() == "nil":
		w.change.Replace(result, w.code("map[int64]resource.StateUpgrader{\n%s,\n}", entry))
	default:
		w.amendCopy(result, older, entry)
	}
}

// amend changes an entry of the map's literal.
func (w *writer) amend(a amendment) {
	value := entryValue(a.Adopter)
	if a.remark != "" {
		w.change.Insert(w.file, int(a.Key.Start), lineBreakBefore(a.Key)+a.remark)
	}
	if a.wrapper == "" {
		return
	}
	opening := a.wrapper + "("
	if literal, ok := edit.NodeAt(value).(*ast.CompositeLit); ok && literal.Type == nil {
		opening += w.code("resource.StateUpgrader")
	}
	w.change.Insert(value.File, int(value.Start), opening).Insert(value.File, int(value.End), ")")
}

// lineBreakBefore returns one unless code starts its line.
func lineBreakBefore(code workspace.Span) string {
	line, _ := code.File.Position(int(code.Start))
	if strings.TrimSpace(code.File.Text[code.File.Line(line).Start:code.Start]) == "" {
		return ""
	}
	return "\n"
}

// amendCopy works on a copy of a map that is made elsewhere, since others may use that.
func (w *writer) amendCopy(result workspace.Span, older []amendment, entry string) {
	name := "upgraders"
	for syntax.Has(functionAt(result), func(n ast.Node) bool { return syntax.IsName(n, name) }) {
		name = "all" + strings.ToUpper(name[:1]) + name[1:]
	}
	statement := edit.StatementAt(result)
	before := w.code("%s := map[int64]resource.StateUpgrader{\n%s,\n}\nmaps.Copy(%[1]s, ", name, entry)
	after := ")\n"
	for _, a := range older {
		after += a.remark
		if a.wrapper != "" {
			after += fmt.Sprintf("%s[%d] = %s(%[1]s[%[2]d])\n", name, a.Version, a.wrapper)
		}
	}
	w.change.Replace(w.file.Range(int(statement.Start), int(result.Start)), before).Insert(w.file, int(result.End), after+"return "+name)
}

// entryValue returns the value beside an upgrader's version in a map literal, or else the zero Span.
func entryValue(a *schemaindex.Adopter) workspace.Span {
	for _, n := range syntax.Around(a.Key) {
		if pair, ok := n.(*ast.KeyValueExpr); ok && a.Key.File.Span(pair.Key) == a.Key {
			return a.Key.File.Span(pair.Value)
		}
	}
	return workspace.Span{}
}
