package navigate

import (
	"cmp"
	"context"
	"go/ast"
	"maps"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Completion is a name that may be written at the cursor.
type Completion struct {
	Name    string
	Detail  string         // such as "string, required"
	Doc     string         // the attribute's description, as plain text
	Replace workspace.Span // on the cursor's line, and holding the cursor
	Text    string         // what takes its place: the name, with any quotes that are missing
}

// Complete offers attribute names in a path or a tfsdk tag, the best first. It reads the text before the cursor, and
// only where a name belongs does it analyze a copy of s in which the half-typed line is mended.
func Complete(ctx context.Context, analyzer *analysis.Analyzer, s *workspace.Snapshot, opts analysis.Options, f *workspace.File, offset int) ([]Completion, error) {
	at := slotAt(f, offset)
	if at == nil {
		return nil, nil
	}
	opts.Focus, opts.Progress = f.Path, nil
	r, err := analyzer.Analyze(ctx, s.Edit(f.Path, at.mend()), opts)
	if err != nil {
		return nil, err
	}
	mended := r.Snapshot.File(f.Path)
	if mended == nil {
		return nil, nil
	}
	start := int(at.name.Start) + len(at.before)
	c := &completer{slot: at, report: r, cursor: mended.Range(start, start), offers: map[string]*offer{}}
	if at.tag {
		c.offerTags()
	} else {
		c.offerSteps()
	}
	return c.ranked(), nil
}

type completer struct {
	*slot
	report *analysis.Report
	cursor workspace.Span // the start of the placeholder, in the mended file
	offers map[string]*offer
}

type offer struct {
	Completion
	places int // how many of the places where the code is used have this name
}

func (c *completer) offer(name, detail, doc string) {
	if c.offers[name] == nil {
		c.offers[name] = &offer{Completion: Completion{name, detail, doc, c.name, c.before + name + c.after}}
	}
	c.offers[name].places++
}

func (c *completer) ranked() (completions []Completion) {
	fitsField := func(o *offer) int { return rank(strings.EqualFold(strings.ReplaceAll(o.Name, "_", ""), c.field)) }
	for _, o := range slices.SortedFunc(maps.Values(c.offers), func(a, b *offer) int {
		return cmp.Or(cmp.Compare(fitsField(b), fitsField(a)), cmp.Compare(b.places, a.places), strings.Compare(a.Name, b.Name))
	}) {
		if schemaindex.ValidName(o.Name) {
			completions = append(completions, o.Completion)
		}
	}
	return completions
}

func (c *completer) nearbyTypes() []*schemaindex.Type {
	return TypesAt(c.report, c.cursor.File, int(c.cursor.Start))
}

// offerSteps trusts the evaluator, which follows variables and helpers. In code that it did not reach, the chain in
// the text has to do.
func (c *completer) offerSteps() {
	evaluated := false
	for _, t := range c.report.Involving(c.cursor.File) {
		for _, p := range t.Paths {
			if p.Bad != nil && p.Bad.Span.Contains(c.cursor) {
				evaluated = true
				before := *p
				before.Steps = p.Steps[:slices.IndexFunc(p.Steps, func(s schemaindex.Step) bool { return s.Name == placeholder })]
				c.offerAfter(before, p.At.Root())
			}
		}
	}
	if evaluated || c.chain == nil {
		return
	}
	for _, t := range c.nearbyTypes() {
		chain := *c.chain
		for a := range t.Attributes() {
			if a.Literal.Contains(c.cursor) {
				chain.Owner = a
			}
		}
		c.offerAfter(chain, t.Schema.Root)
	}
}

// offerAfter offers each name with which a path still resolves.
func (c *completer) offerAfter(before schemaindex.PathUse, root *schemaindex.Attribute) {
	resolve := func(more ...schemaindex.Step) *schemaindex.Attribute {
		p := &schemaindex.PathUse{Steps: slices.Concat(before.Steps, more), Relative: before.Relative, Owner: before.Owner, Depth: before.Depth}
		p.Resolve(root)
		return p.Target
	}
	holder := resolve()
	if holder == nil {
		return
	}
	for _, child := range holder.Children {
		if resolve(schemaindex.Step{Name: child.Name}) == child {
			c.offer(child.Name, detail(child), Description(child))
		}
	}
	if holder.IsRoot() || holder.Nesting != schemaindex.NotNested {
		return
	}
	for name, member := range members(holder.Type) {
		if resolve(schemaindex.Step{Name: name}) != nil {
			c.offer(name, shortType(member), "")
		}
	}
}

// members returns the members of the objects in a type, at any depth.
func members(t *schemaindex.DataType) map[string]*schemaindex.DataType {
	if t == nil {
		return map[string]*schemaindex.DataType{}
	}
	all := members(t.Elem)
	for _, member := range t.Attrs {
		maps.Copy(all, members(member))
	}
	maps.Copy(all, t.Attrs)
	return all
}

// offerTags offers the attributes that the struct has no field for yet.
func (c *completer) offerTags() {
	bound := false
	for _, t := range c.report.Involving(c.cursor.File) {
		for _, b := range t.Bindings {
			if field := b.Model.Field(placeholder); field != nil {
				bound = true
				c.offerChildren(b.Object, func(name string) bool { return b.Model.Field(name) != nil })
			}
		}
	}
	if bound {
		return
	}
	var tags []string
	for _, n := range c.cursor.File.Enclosing(c.cursor) {
		if fields, ok := n.(*ast.FieldList); ok {
			tags = tagsOf(fields)
			break
		}
	}
	for _, object := range c.likelyObjects(tags) {
		c.offerChildren(object, func(name string) bool { return slices.Contains(tags, name) })
	}
}

func (c *completer) offerChildren(object *schemaindex.Attribute, taken func(name string) bool) {
	for _, child := range object.Children {
		if !taken(child.Name) {
			c.offer(child.Name, detail(child), Description(child))
		}
	}
}

// likelyObjects returns the objects that have most of the tags of a struct which no method uses yet.
func (c *completer) likelyObjects(tags []string) (best []*schemaindex.Attribute) {
	most := 0
	for _, t := range c.nearbyTypes() {
		for _, object := range slices.AppendSeq([]*schemaindex.Attribute{t.Schema.Root}, t.Attributes()) {
			switch n := overlap(object, tags); {
			case n > most:
				best, most = append(best[:0], object), n
			case n == most:
				best = append(best, object)
			}
		}
	}
	return best
}
