package wire

import (
	"cmp"
	"go/ast"
	"go/parser"
	"go/token"
	"go/types"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/edge"
	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A function is one that names a sibling in a model, or is Create, Read or Update, with the lines that it has been given so far.
type function struct {
	*carrier
	file *workspace.TypedFile
	decl *ast.FuncDecl
	body inspector.Cursor

	// The flags that count are those of the type that the function works for: in a data source, nothing is sent.
	object      object
	attr        *schemaindex.Attribute
	byPlainName map[string]*schemaindex.Attribute

	mentions []mention
	sites    []*site
	added    []addition

	sendsAlone bool // it has been given a line in a request that is no site
	readsAlone bool // likewise, from a reply
}

// An addition is text for a place in a function.
type addition struct {
	where placement
	node  ast.Node
	text  string
}

// declares reports whether the addition has a name in the block where it goes, and not only within a statement of its own.
func (a addition) declares(name string) bool {
	block, _ := parser.ParseExpr("func() {" + a.text + "\n}")
	function, ok := block.(*ast.FuncLit)
	return ok && slices.ContainsFunc(function.Body.List, func(statement ast.Stmt) bool {
		_, isIf := statement.(*ast.IfStmt)
		return !isIf && syntax.Has(statement, func(n ast.Node) bool { return syntax.IsName(n, name) })
	})
}

type placement uint8

const (
	beforeStatement placement = iota
	afterStatement
	inLiteral
	afterExpression
)

// try keeps additions if the function gets no type error from them. It may have some already, as after an update of the client.
func (fn *function) try(additions []addition) bool {
	all := slices.Concat(fn.added, additions)
	if len(additions) == 0 || !slices.Equal(fn.errorsWith(all), fn.errorsWith(nil)) {
		return false
	}
	fn.added = all
	return true
}

func (fn *function) errorsWith(additions []addition) []string {
	type insertion struct {
		at   token.Pos
		text string
	}
	var insertions []insertion
	for _, a := range additions {
		switch a.where {
		case beforeStatement:
			insertions = append(insertions, insertion{a.node.Pos(), a.text + "\n"})
		case afterStatement:
			insertions = append(insertions, insertion{a.node.End(), "\n" + a.text + "\n"})
		case inLiteral:
			insertions = append(insertions, insertion{a.node.(*ast.CompositeLit).Lbrace + 1, a.text + ","})
		case afterExpression:
			insertions = append(insertions, insertion{a.node.End(), a.text})
		}
	}
	slices.SortStableFunc(insertions, func(a, b insertion) int { return cmp.Compare(a.at, b.at) })
	var body strings.Builder
	done := fn.decl.Body.Pos()
	for _, i := range append(insertions, insertion{at: fn.decl.Body.End()}) {
		body.WriteString(fn.between(done, i.at) + i.text)
		done = i.at
	}
	text, imports := edit.StandIns(fn.file.Source, body.String())
	return fn.file.Errors(fn.decl, text, imports)
}

// commit puts the additions into a change.
func (fn *function) commit(c *edit.Change) {
	for _, a := range fn.added {
		switch span := fn.file.Span(a.node); a.where {
		case beforeStatement:
			c.InsertBefore(span, a.text)
		case afterStatement:
			c.InsertAfter(span, a.text)
		case inLiteral:
			c.AppendElement(span, a.text)
		case afterExpression:
			c.Insert(span.File, int(span.End), a.text)
		}
	}
}

func (fn *function) between(start, end token.Pos) string {
	return fn.file.Source.Text[start-fn.file.Tree.FileStart : end-fn.file.Tree.FileStart]
}

func (fn *function) text(n ast.Node) string { return fn.between(n.Pos(), n.End()) }

// typeOf never returns nil.
func (fn *function) typeOf(e ast.Expr) types.Type {
	if t := fn.file.Info.TypeOf(e); t != nil {
		return t
	}
	return types.Typ[types.Invalid]
}

func (fn *function) isGeneral(object types.Object) bool {
	return isGeneral(object, fn.report.Snapshot.ModulePath)
}

// local returns the variable of the function's body that a node names, or nil.
func (fn *function) local(n ast.Node) *types.Var {
	id, _ := n.(*ast.Ident)
	v, _ := fn.file.Info.ObjectOf(id).(*types.Var)
	if v == nil || v.IsField() || v.Pos() < fn.decl.Body.Pos() || v.Pos() > fn.decl.Body.End() {
		return nil
	}
	return v
}

// isReport reports whether an expression is an error or diagnostics.
func (fn *function) isReport(n ast.Node) bool {
	e, ok := n.(ast.Expr)
	return ok && (isDiagnostics(fn.typeOf(e)) || types.Identical(fn.typeOf(e), types.Universe.Lookup("error").Type()))
}

func isDiagnostics(t types.Type) bool { return isFrom(t, frameworkPackage("diag"), "Diagnostics") }

func frameworkPackage(name string) string { return workspace.FrameworkModule + "/" + name }

// framework spells a name of the framework's package types.
func (fn *function) framework(name string) string {
	return new(edit.Change).Framework(fn.file.Source, "types", name)
}

func (fn *function) spell(t types.Type) string {
	return types.TypeString(t, func(p *types.Package) string { return new(edit.Change).Import(fn.file.Source, p.Path()) })
}

// newName returns a name for a variable that hides nothing which the function uses, and is not one of the others.
func (fn *function) newName(wanted string, others ...string) string {
	taken := func(name string) bool {
		return token.IsKeyword(name) || types.Universe.Lookup(name) != nil || slices.Contains(others, name) ||
			syntax.Has(fn.decl, func(n ast.Node) bool { return syntax.IsName(n, name) }) ||
			slices.ContainsFunc(fn.added, func(a addition) bool { return a.declares(name) })
	}
	if taken(wanted) {
		wanted += "Value"
	}
	name := wanted
	for n := 2; taken(name); n++ {
		name = wanted + strconv.Itoa(n)
	}
	return name
}

// variableName returns the name for a variable that holds an attribute, such as ownerID.
func variableName(attribute string) string {
	first, rest, _ := strings.Cut(attribute, "_")
	return first + edit.FieldName(rest)
}

// statementAround returns the innermost statement of a block or a case that holds a node.
func statementAround(c inspector.Cursor) inspector.Cursor {
	for !isStatement(c) {
		c = c.Parent()
	}
	return c
}

func isStatement(c inspector.Cursor) bool {
	kind, _ := c.ParentEdge()
	_, isCase := c.Node().(*ast.CaseClause)
	_, isComm := c.Node().(*ast.CommClause)
	return !isCase && !isComm && (kind == edge.BlockStmt_List || kind == edge.CaseClause_Body || kind == edge.CommClause_Body)
}
