package usage

import (
	"go/ast"
	"go/token"
	"slices"
	"sort"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A holder is something that a string may pass through on its way to a step: a variable, a function, a call or the step.
type holder struct {
	name string
	at   workspace.Span // what declares it; invalid if all the package knows it by its name
}

// A source is something that a holder is made from.
type source struct {
	holder
	conditional bool // it is in a branch or a table, so not every use of the holder has it
}

// feeds says, for one test file, what is made from what.
type feeds struct {
	sources map[holder][]source
	steps   map[holder]reach
	places  []placed // sorted by offset; each differs from the last
}

// placed says what holds the string or the call that starts at an offset.
type placed struct {
	offset int32
	source
}

// holding returns what holds the last string or call that starts at an offset or before it.
func (f *feeds) holding(offset int32) source {
	if i := sort.Search(len(f.places), func(i int) bool { return f.places[i].offset > offset }); i > 0 {
		return f.places[i-1].source
	}
	return source{}
}

func readFeeds(f *workspace.File) *feeds {
	result := &feeds{sources: map[holder][]source{}, steps: map[holder]reach{}}
	for _, s := range scopesOf(f) {
		ast.Walk(feedReader{feeds: result, scope: s}, s.decl)
	}
	slices.SortStableFunc(result.places, func(a, b placed) int { return int(a.offset - b.offset) })
	result.places = slices.Clone(slices.CompactFunc(result.places, func(a, b placed) bool { return a.source == b.source }))
	return result
}

// A feedReader visits a part of a declaration. It is copied for each node, so its fields hold for all that is below one.
type feedReader struct {
	*feeds
	*scope
	into source // the holder of what is visited

	inSteps             bool // the literals that leave out their type are steps
	released, fromTests bool // the case or the step has ExternalProviders, and it has factories
}

// recentSources is how far back feed looks for a repeat. A step uses the same few names over and over.
const recentSources = 16

func (r feedReader) feed(from holder) {
	known, next := r.sources[r.into.holder], source{from, r.into.conditional}
	if !slices.Contains(known[max(len(known)-recentSources, 0):], next) {
		r.sources[r.into.holder] = append(known, next)
	}
}

func (r feedReader) note(n ast.Node) {
	r.places = append(r.places, placed{r.file.Span(n).Start, r.into})
}

// within returns the reader for the code that makes a holder.
func (r feedReader) within(h holder, conditional bool) feedReader {
	r.into = source{h, conditional}
	return r
}

func (r feedReader) local(name string, declaration ast.Node) holder {
	return holder{name, r.file.Span(declaration)}
}

// argumentsOf holds all that a function is called with.
func argumentsOf(function string) holder { return holder{name: function + "()"} }

func (r feedReader) holderOf(id *ast.Ident) holder {
	if n := r.declaration(id); n != nil {
		return r.local(id.Name, n)
	}
	return holder{name: id.Name}
}

func (r feedReader) Visit(n ast.Node) ast.Visitor {
	switch n := n.(type) {
	case *ast.FuncDecl:
		return r.function(n)
	case *ast.ValueSpec:
		r.valueSpec(n)
		return nil
	case *ast.AssignStmt:
		r.assignment(n)
		return nil
	case *ast.RangeStmt:
		if id, ok := n.Value.(*ast.Ident); ok {
			ast.Walk(r.within(r.local(id.Name, n), true), n.X)
		}
	case *ast.KeyValueExpr:
		if syntax.IsName(n.Key, "PreConfig") {
			r = r.within(r.local("", n), false) // it runs beside the step, and gives Terraform nothing
		}
	case *ast.IfStmt, *ast.CaseClause:
		r.into.conditional = true
	case *ast.CompositeLit:
		r = r.composite(n)
		r.note(n)
	case *ast.CallExpr:
		r.note(n)
		return r.call(n)
	case *ast.SelectorExpr:
		r.feed(holder{name: "." + n.Sel.Name})
		ast.Walk(r, n.X)
		return nil
	case *ast.Ident:
		r.feed(r.holderOf(n))
	case *ast.BasicLit:
		r.note(n)
		if word := strings.Trim(n.Value, "\"`"); !strings.Contains(word, "\n") && (workspace.IsConfiguration(word) || strings.Contains(word, "testdata/")) {
			r.feed(dataHolder(word))
		}
	}
	return r
}

// function follows a function's parameters to its callers only if it has steps. Any other is fed by way of its result.
func (r feedReader) function(fn *ast.FuncDecl) ast.Visitor {
	name, steps := fn.Name.Name, len(r.steps)
	if fn.Recv != nil {
		name = "." + name
	}
	if fn.Body != nil {
		ast.Walk(r.within(holder{name: name}, hasSeveralReturns(fn.Body)), fn.Body)
	}
	for _, parameter := range fn.Type.Params.List {
		for _, id := range parameter.Names {
			if len(r.steps) > steps {
				r.within(r.local(id.Name, fn), true).feed(argumentsOf(name))
			}
		}
	}
	return nil
}

func hasSeveralReturns(body *ast.BlockStmt) bool {
	returns := 0
	for n := range ast.Preorder(body) {
		if _, ok := n.(*ast.ReturnStmt); ok {
			returns++
		}
	}
	return returns > 1
}

func (r feedReader) call(call *ast.CallExpr) ast.Visitor {
	id, ok := call.Fun.(*ast.Ident)
	if !ok || r.declaration(id) != nil {
		return r
	}
	site := r.local("", call)
	r.feed(site)
	r.feed(r.holderOf(id))
	r.within(argumentsOf(id.Name), true).feed(site)
	for _, arg := range call.Args {
		ast.Walk(r.within(site, false), arg)
	}
	return nil
}

func (r feedReader) valueSpec(spec *ast.ValueSpec) {
	for i, id := range spec.Names {
		h := r.local(id.Name, spec)
		if r.into.name == "" && !r.into.at.IsValid() { // at the top level
			h = holder{name: id.Name}
		}
		if len(spec.Values) > 0 {
			ast.Walk(r.within(h, r.replaced[id.Name]), spec.Values[min(i, len(spec.Values)-1)])
		} else if embedded := r.embeddedBy(spec); embedded != "" {
			r.within(h, false).feed(dataHolder(embedded))
		}
	}
}

// embeddedBy returns the file that a go:embed directive puts into a variable, or "".
func (r feedReader) embeddedBy(spec *ast.ValueSpec) string {
	line, _ := r.file.Position(workspace.Offset(spec.Pos()))
	if name, ok := strings.CutPrefix(strings.TrimSpace(r.file.Line(line-1).Text()), "//go:embed "); ok {
		return name
	}
	return ""
}

func (r feedReader) assignment(stmt *ast.AssignStmt) {
	for i, value := range stmt.Rhs {
		targets := stmt.Lhs
		if len(stmt.Lhs) == len(stmt.Rhs) {
			targets = targets[i : i+1]
		}
		result := r.local("=", value)
		ast.Walk(r.within(result, false), value)
		for _, target := range targets {
			switch id := variableOf(target); {
			case id == nil:
			case stmt.Tok == token.DEFINE:
				r.within(r.local(id.Name, stmt), r.replaced[id.Name]).feed(result)
			default:
				r.within(r.holderOf(id), r.into.conditional || stmt.Tok != token.ADD_ASSIGN).feed(result)
			}
		}
	}
}

// variableOf returns the name that an expression such as a.b[i] starts with, or nil.
func variableOf(e ast.Expr) *ast.Ident {
	for n := range ast.Preorder(e) {
		if id, ok := n.(*ast.Ident); ok {
			return id
		}
	}
	return nil
}

func (r feedReader) composite(lit *ast.CompositeLit) feedReader {
	has := func(names ...string) bool {
		return slices.ContainsFunc(names, func(name string) bool { return field(lit, name) != nil && !syntax.IsName(field(lit, name), "nil") })
	}
	isStep := lit.Type == nil && r.inSteps || r.testingName(lit.Type) == "TestStep"
	list, isList := lit.Type.(*ast.ArrayType)
	r.inSteps = isList && r.testingName(list.Elt) == "TestStep"
	r.released = r.released || has("ExternalProviders")
	r.fromTests = r.fromTests || has("ProtoV6ProviderFactories", "ProtoV5ProviderFactories", "ProviderFactories", "Providers")
	if !isStep {
		r.into.conditional = true
		return r
	}
	step := r.local("", lit)
	switch {
	case r.released && !r.fromTests:
		r.steps[step] = older
	case has("ExpectError") || r.assignsField("ExpectError"):
		r.steps[step] = failing
	case has("ImportState"):
		r.steps[step] = 0 // its configuration is not validated
	case r.assignsField("ExternalProviders"):
		r.steps[step] = passing | older
	default:
		r.steps[step] = passing | surelyPassing
	}
	r = r.within(step, false)
	r.testDirectory(field(lit, "ConfigDirectory"))
	r.testDirectory(field(lit, "ConfigFile"))
	return r
}

// assignsField reports whether the declaration sets a field outside a literal, which may be that of any of its steps.
func (r feedReader) assignsField(name string) bool { return r.changed["."+name] }

// testDirectory feeds a step from the folder that is named after its test, or from what the step names in that.
func (r feedReader) testDirectory(directory ast.Expr) {
	fn, inFunction := r.decl.(*ast.FuncDecl)
	call, isCall := directory.(*ast.CallExpr)
	if !inFunction || !isCall {
		return
	}
	if len(call.Args) == 0 {
		r.within(r.into.holder, true).feed(dataHolder(fn.Name.Name))
	} else if below, ok := r.text(call.Args[0]).word(); ok {
		r.feed(dataHolder(fn.Name.Name + "/" + below))
	}
}
