package cli

import (
	"fmt"
	"strings"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// A function is one of a provider's.
type function struct {
	*schemaindex.Function
	provider *schemaindex.Provider
}

// functions returns those whose name or definition is in the files which the arguments name.
func (m *module) functions(providers []*schemaindex.Provider) (list []function) {
	for _, p := range providers {
		for _, f := range p.Functions.List {
			if m.covers(f.NameSpan.File) || m.covers(f.Definition.Literal.File) || m.covers(p.Functions.Span.File) {
				list = append(list, function{f, p})
			}
		}
	}
	return list
}

// functionOmissions has the function itself when its signature is undetermined, and else nothing.
func (e *Env) functionOmissions(f function) []omission {
	if f.Gap == nil {
		return nil
	}
	return []omission{{Type: f.Address(), position: e.position(f.Gap.Span.Or(f.NameSpan)), Reason: f.Gap.Reason}}
}

// signatureOf converts a function that has no gap.
func signatureOf(f function) *tfjson.FunctionSignature {
	signature := &tfjson.FunctionSignature{Summary: f.Summary.Value, DeprecationMessage: f.Definition.Deprecation.Value, ReturnType: ctyOf(f.Return.Type)}
	signature.Description, _ = description(f.Definition)
	for _, p := range f.Parameters {
		signature.Parameters = append(signature.Parameters, parameterOf(p))
	}
	if f.Variadic != nil {
		signature.VariadicParameter = parameterOf(f.Variadic)
	}
	return signature
}

func parameterOf(p *schemaindex.Parameter) *tfjson.FunctionParameter {
	text, _ := description(&p.Attribute)
	return &tfjson.FunctionParameter{Name: p.Name, Description: text, IsNullable: p.AllowsNull.IsTrue(), Type: ctyOf(p.Type)}
}

func (e *Env) functionMarkdown(f function) string {
	var b strings.Builder
	fmt.Fprintf(&b, "## %s (function)\n\n", code(f.Address()))
	for _, text := range []string{escapeMarkdown(f.Summary.Value), prose(f.Definition)} {
		if text != "" {
			b.WriteString(text + "\n\n")
		}
	}
	if f.Gap != nil {
		return b.String() + omissionsMarkdown("### Undetermined", e.functionOmissions(f))
	}
	var rows [][]string
	add := func(p *schemaindex.Parameter, flags ...string) {
		if p.AllowsNull.IsTrue() {
			flags = append(flags, "may be null")
		}
		rows = append(rows, []string{code(p.Name), code(p.Shape()), strings.Join(flags, ", "), prose(&p.Attribute)})
	}
	for _, p := range f.Parameters {
		add(p)
	}
	if f.Variadic != nil {
		add(f.Variadic, "variadic")
	}
	writeRows(&b, "Parameters", rows)
	return b.String() + "It returns " + code(f.Return.Shape()) + ".\n\n"
}
