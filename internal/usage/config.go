package usage

import (
	"bytes"
	"maps"
	"slices"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A config is what a snippet says of types, whichever provider they belong to.
type config struct {
	blocks     []block
	references []reference
	capped     []string // the providers of which it requires a release below some version
	hasStub    bool     // a block is taken not to be whole, which may depend on the file that it is in
}

// A block declares a resource, a data source or the like.
type block struct {
	typeKey
	body *value
}

// A value is a body, an object or a collection that the code spells out.
type value struct {
	span     workspace.Span // the name that leads to it
	entries  []entry
	elements []*value
	isObject bool
	open     bool // it may have more entries
}

// An entry is an argument, a block or a key.
type entry struct {
	name
	isBlock bool
	isNull  bool
	values  []*value         // each that it may have
	echoes  []workspace.Span // of a dynamic block: where its name stands for the iterator
}

var kinds = map[string]schemaindex.Kind{
	"resource": schemaindex.Resource, "data": schemaindex.DataSource, "ephemeral": schemaindex.Ephemeral,
	"action": schemaindex.Action, "list": schemaindex.ListResource, "provider": schemaindex.ProviderBlock,
}

// A configReader turns HCL's syntax into a config.
type configReader struct {
	joined
	parsed
	config
	hasForEach map[string]bool // by the addresses that are declared here
}

func parseConfig(code joined) *config {
	r := &configReader{joined: code, parsed: parse(code.text), hasForEach: map[string]bool{}}
	r.declarations(r.root)
	r.findReferences(r.root, nil)
	result := r.config // a copy, which keeps no syntax alive
	return &result
}

func (r *configReader) declarations(body *hclsyntax.Body) {
	for _, b := range body.Blocks {
		switch b.Type {
		case "check", "terraform":
			r.declarations(b.Body)
		case "required_providers":
			r.requirements(b.Body)
		}
		if key, ok := typeOf(b); ok {
			r.declaration(key, b)
		}
	}
}

func (r *configReader) requirements(body *hclsyntax.Body) {
	for _, a := range attributesOf(body) {
		fields, _ := hcl.ExprMap(a.Expr) // anything else has no fields
		for _, field := range fields {
			if hcl.ExprAsKeyword(field.Key) == "version" && bytes.ContainsRune(field.Value.Range().SliceBytes(r.code), '<') {
				r.capped = append(r.capped, a.Name)
			}
		}
	}
}

func typeOf(b *hclsyntax.Block) (key typeKey, ok bool) {
	kind, ok := kinds[b.Type]
	if !ok || len(b.Labels) == 0 {
		return key, false
	}
	return typeKey{kind, b.Labels[0]}, true
}

func (r *configReader) declaration(key typeKey, b *hclsyntax.Block) {
	if len(b.Labels) == 2 {
		r.hasForEach[key.kind.Prefix()+key.name+"."+b.Labels[1]] = b.Body.Attributes["for_each"] != nil
	}
	body := r.body(b, r.label(b).span.Or(r.nameAt(b.TypeRange).span))
	bodies := []*value{body}
	if key.kind == schemaindex.Action || key.kind == schemaindex.ListResource {
		bodies = nil
		for _, e := range body.entries {
			if e.text == "config" {
				bodies = append(bodies, e.values...)
			}
		}
	} else {
		body.entries = slices.DeleteFunc(body.entries, func(e entry) bool { return isMeta(key.kind, e.text) })
	}
	for _, body := range bodies {
		if r.isStub(key.kind, b) {
			body.open, r.hasStub = true, true
		}
		r.blocks = append(r.blocks, block{key, body})
	}
	r.ignoredChanges(key, b.Body)
}

// isStub reports whether a block is not meant to be whole: it overrides another, or is a pattern with a name such as <label>.
// A resource may also be empty until it has been imported, and a provider if it is configured by other means.
func (r *configReader) isStub(kind schemaindex.Kind, b *hclsyntax.Block) bool {
	mayImport := !workspace.IsConfiguration(r.file.Path) || strings.Contains(r.text, "import")
	mayBeEmpty := kind == schemaindex.ProviderBlock || kind == schemaindex.Resource && mayImport
	return strings.HasSuffix(r.file.Path, "override.tf") || strings.HasPrefix(b.Labels[len(b.Labels)-1], "<") ||
		mayBeEmpty && len(b.Body.Attributes)+len(b.Body.Blocks) == 0
}

// isMeta reports whether a name at the top of a block is Terraform's own.
func isMeta(kind schemaindex.Kind, name string) bool {
	return schemaindex.ReservedName(kind, true, name) || name == "_"
}

// body reads the inside of a block.
func (r *configReader) body(b *hclsyntax.Block, span workspace.Span) *value {
	v := &value{span: span, isObject: true}
	var taken []hcl.Range
	for _, a := range attributesOf(b.Body) {
		v.entries, taken = append(v.entries, r.argument(r.nameAt(a.NameRange), a.Expr)), append(taken, a.SrcRange)
	}
	for _, inner := range b.Body.Blocks {
		v.entries, taken = append(v.entries, r.nested(inner)), append(taken, inner.Range())
	}
	v.open = r.hasGap(hcl.RangeBetween(b.OpenBraceRange, b.CloseBraceRange), taken)
	return v
}

func attributesOf(body *hclsyntax.Body) []*hclsyntax.Attribute {
	return slices.SortedFunc(maps.Values(body.Attributes), func(a, b *hclsyntax.Attribute) int { return a.SrcRange.Start.Byte - b.SrcRange.Start.Byte })
}

func (r *configReader) nested(b *hclsyntax.Block) entry {
	if _, isDeclaration := typeOf(b); isDeclaration {
		return entry{isBlock: true} // a hole closes the block before it, or the two are branches of which one is taken
	}
	if b.Type != "dynamic" || len(b.Labels) != 1 {
		n := r.nameAt(b.TypeRange)
		return entry{name: n, isBlock: true, values: []*value{r.body(b, n.span)}}
	}
	e := entry{name: r.label(b), isBlock: true}
	for _, content := range b.Body.Blocks {
		e.values = append(e.values, r.body(content, e.span))
		if b.Body.Attributes["iterator"] == nil {
			e.echoes = append(e.echoes, r.variables(content.Body, e.text)...)
		}
	}
	return e
}

// variables returns where the expressions of a body use a variable.
func (r *configReader) variables(body *hclsyntax.Body, variable string) (spans []workspace.Span) {
	for _, a := range body.Attributes {
		for _, traversal := range a.Expr.Variables() {
			if traversal.RootName() == variable {
				spans = append(spans, r.nameAt(traversal[0].SourceRange()).span)
			}
		}
	}
	for _, b := range body.Blocks {
		inner := b.Body
		if b.Type == "dynamic" && slices.Equal(b.Labels, []string{variable}) && inner.Attributes["iterator"] == nil {
			inner = &hclsyntax.Body{Attributes: inner.Attributes} // in its content, the name is its own
		}
		spans = append(spans, r.variables(inner, variable)...)
	}
	return spans
}

func (r *configReader) argument(n name, expr hclsyntax.Expression) entry {
	literal, ok := expr.(*hclsyntax.LiteralValueExpr)
	return entry{name: n, isNull: ok && literal.Val.IsNull(), values: r.values(expr, n.span)}
}

// values returns the objects and collections that an expression spells out as its result.
func (r *configReader) values(expr hclsyntax.Expression, span workspace.Span) (values []*value) {
	switch e := expr.(type) {
	case *hclsyntax.ParenthesesExpr:
		return r.values(e.Expression, span)
	case *hclsyntax.ConditionalExpr:
		return append(r.values(e.TrueResult, span), r.values(e.FalseResult, span)...)
	case *hclsyntax.ObjectConsExpr:
		return []*value{r.object(e, span)}
	case *hclsyntax.ForExpr:
		if !e.Group {
			return []*value{{elements: r.values(e.ValExpr, span)}}
		}
	case *hclsyntax.TupleConsExpr:
		list := &value{}
		for _, element := range e.Exprs {
			list.elements = append(list.elements, r.values(element, r.nameAt(element.StartRange()).span.Or(span))...)
		}
		return []*value{list}
	case *hclsyntax.FunctionCallExpr:
		if slices.Contains([]string{"concat", "merge", "tolist", "toset", "tomap", "sensitive"}, e.Name) && !e.ExpandFinal {
			for _, arg := range e.Args {
				values = append(values, r.values(arg, span)...)
			}
		}
		for _, v := range values {
			v.open = v.open || e.Name == "merge"
		}
	}
	return values
}

func (r *configReader) object(e *hclsyntax.ObjectConsExpr, span workspace.Span) *value {
	v := &value{span: span, isObject: true}
	var taken []hcl.Range
	for _, item := range e.Items {
		e := r.argument(r.unquoted(item.KeyExpr.Range()), item.ValueExpr)
		e.isBlock = r.strayBlocks[item.ValueExpr.Range().Start.Byte]
		if !hclsyntax.ValidIdentifier(e.text) {
			e.name = name{}
		}
		v.entries = append(v.entries, e)
		taken = append(taken, hcl.RangeBetween(item.KeyExpr.Range(), item.ValueExpr.Range()))
	}
	v.open = r.hasGap(e.SrcRange, taken)
	return v
}

// hasGap reports whether something is left out between braces, beside the ranges that are taken.
func (r *configReader) hasGap(braces hcl.Range, taken []hcl.Range) bool {
	if r.unclosed || braces.End.Byte > r.sound {
		return true
	}
	slices.SortFunc(taken, func(a, b hcl.Range) int { return a.Start.Byte - b.Start.Byte })
	done := braces.Start.Byte
	for _, next := range append(taken, hcl.Range{Start: braces.End}) {
		if done < next.Start.Byte && leavesOut(r.code[done:next.Start.Byte]) {
			return true
		}
		done = next.End.Byte
	}
	return false
}

func (r *configReader) nameAt(at hcl.Range) name {
	if at.Empty() || at.Start.Byte > at.End.Byte || at.End.Byte > len(r.text) {
		return name{} // what the parser makes up after an error
	}
	n := r.name(at.Start.Byte, at.End.Byte)
	n.doubtful = at.End.Byte > r.sound
	return n
}

// unquoted is nameAt for a name that may be in quotes.
func (r *configReader) unquoted(at hcl.Range) name {
	if at.Start.Byte < len(r.code) && r.code[at.Start.Byte] == '"' {
		at.Start.Byte, at.End.Byte = at.Start.Byte+1, at.End.Byte-1
	}
	return r.nameAt(at)
}

func (r *configReader) label(b *hclsyntax.Block) name { return r.unquoted(b.LabelRanges[0]) }
