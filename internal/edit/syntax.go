package edit

import (
	"go/ast"
	"go/token"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// SetField gives a field of a struct literal a value. A new field goes after the last of the fields named in
// after that the literal has, or else at the end.
func (c *Change) SetField(literal workspace.Span, name, value string, after ...string) *Change {
	lit := literalAt(literal)
	if lit == nil || len(lit.Elts) > 0 && keyOf(lit.Elts[0]) == "" {
		return c.Abandon()
	}
	if field := fieldOf(lit, name); field != nil {
		return c.Replace(literal.File.Span(field.Value), value)
	}
	for _, e := range slices.Backward(lit.Elts) {
		if slices.Contains(after, keyOf(e)) {
			return c.insertElement(literal.File.Span(e), name+": "+value)
		}
	}
	return c.AppendElement(literal, name+": "+value)
}

// RemoveField takes a field out of a struct literal, which must have it.
func (c *Change) RemoveField(literal workspace.Span, name string) *Change {
	field := fieldOf(literalAt(literal), name)
	if field == nil {
		return c.Abandon()
	}
	return c.RemoveElement(literal.File.Span(field))
}

// AppendElement adds an element, or a `key: value` pair, to the end of a composite literal or of a call's arguments.
func (c *Change) AppendElement(list workspace.Span, text string) *Change {
	elements, closer := elementsOf(NodeAt(list))
	if !closer.IsValid() {
		return c.Abandon()
	}
	file, end := list.File, workspace.Offset(closer)
	if start, alone := startsLine(file, end); alone {
		return c.Insert(file, start, text+",\n")
	}
	if len(elements) == 0 {
		return c.Insert(file, end, text+",")
	}
	return c.insertElement(file.Span(elements[len(elements)-1]), text)
}

// InsertElementBefore adds an element to a composite literal or a call's arguments, before one that is there.
func (c *Change) InsertElementBefore(element workspace.Span, text string) *Change {
	if !ListOf(element).IsValid() {
		return c.Abandon()
	}
	if _, alone := startsLine(element.File, int(element.Start)); alone {
		return c.Insert(element.File, int(element.Start), text+",\n")
	}
	return c.Insert(element.File, int(element.Start), text+", ")
}

// ReplaceHead replaces the function of a call, or the type of a composite literal.
func (c *Change) ReplaceHead(span workspace.Span, text string) *Change {
	switch n := NodeAt(span).(type) {
	case *ast.CallExpr:
		return c.Replace(span.File.Span(n.Fun), text)
	case *ast.CompositeLit:
		if n.Type != nil {
			return c.Replace(span.File.Span(n.Type), text)
		}
	}
	return c.Abandon()
}

// insertElement adds an element after another, on a line of its own if the other ends its line.
func (c *Change) insertElement(previous workspace.Span, text string) *Change {
	rest := restOfLine(previous)
	if tail, ok := strings.CutPrefix(strings.TrimSpace(rest.Text()), ","); ok && isBlankOrComment(tail) {
		return c.Insert(rest.File, int(rest.End), "\n"+text+",")
	}
	return c.Insert(previous.File, int(previous.End), ", "+text)
}

// ReplaceElement puts text in the place of an element of a composite literal or a call's arguments. It abandons the
// change if that leaves a local variable unused.
func (c *Change) ReplaceElement(element workspace.Span, text string) *Change {
	if !ListOf(element).IsValid() {
		return c.Abandon()
	}
	return c.ReplaceExpression(element, text)
}

const leavesUnused = "it would leave a variable unused"

// ReplaceExpression puts text that names no local variable in the place of an expression. It refuses to leave one unused.
func (c *Change) ReplaceExpression(expression workspace.Span, text string) *Change {
	switch {
	case len(enclosing(expression)) == 0:
		return c.Abandon()
	case holdsLastUse(expression):
		return c.Refuse(leavesUnused)
	}
	return c.Replace(expression, text)
}

// DeleteStatement removes a statement that declares nothing. It refuses to leave a local variable unused.
func (c *Change) DeleteStatement(statement workspace.Span) *Change {
	if holdsLastUse(statement) {
		return c.Refuse(leavesUnused)
	}
	return c.DeleteLines(statement)
}

// RemoveElement takes an element or a `key: value` pair out of a composite literal or a call's arguments. It abandons
// the change if that leaves a local variable unused.
func (c *Change) RemoveElement(element workspace.Span) *Change {
	if !ListOf(element).IsValid() {
		return c.Abandon()
	}
	if holdsLastUse(element) {
		return c.Refuse(leavesUnused)
	}
	rest := restOfLine(element).Text()
	if before, _, ok := strings.Cut(rest, ","); ok && isBlankOrComment(before) && !strings.Contains(before, "//") {
		if comma := element.End + int32(len(before)); strings.TrimSpace(before) == "" {
			element.End = comma + 1
		} else {
			c.Delete(element.File.Range(int(comma), int(comma)+1))
		}
	}
	return c.DeleteLines(element)
}

// ListOf returns the composite literal or call of which a span is an element, or else the zero Span.
func ListOf(element workspace.Span) workspace.Span {
	for _, n := range enclosing(element) {
		elements, _ := elementsOf(n)
		if slices.ContainsFunc(elements, func(e ast.Expr) bool { return element.File.Span(e) == element }) {
			return element.File.Span(n)
		}
	}
	return workspace.Span{}
}

// IsLiteral reports whether a span is a composite literal, or the address of one.
func IsLiteral(span workspace.Span) bool { return literalAt(span) != nil }

// DeleteLines removes a span, and its lines too if nothing else is on them.
func (c *Change) DeleteLines(span workspace.Span) *Change {
	if !span.IsValid() {
		return c.Abandon()
	}
	rest := restOfLine(span)
	if start, alone := startsLine(span.File, int(span.Start)); alone && strings.TrimSpace(rest.Text()) == "" {
		ending := strings.IndexByte(span.File.Text[rest.End:], '\n') + 1
		span = span.File.Range(start, int(rest.End)+ending)
	}
	return c.Delete(span)
}

// InsertBefore adds statements before the innermost statement of a block that holds a span, and before the
// comment lines above it.
func (c *Change) InsertBefore(span workspace.Span, statements string) *Change {
	stmt := StatementAt(span)
	if !stmt.IsValid() {
		return c.Abandon()
	}
	file, text := stmt.File, strings.TrimSuffix(statements, "\n")+"\n"
	if _, alone := startsLine(file, int(stmt.Start)); !alone {
		return c.Insert(file, int(stmt.Start), "\n"+text)
	}
	line, _ := file.Position(int(stmt.Start))
	for strings.HasPrefix(strings.TrimSpace(file.Line(line-1).Text()), "//") {
		line--
	}
	return c.Insert(file, int(file.Line(line).Start), text)
}

// InsertAfter adds statements after the innermost statement of a block that holds a span.
func (c *Change) InsertAfter(span workspace.Span, statements string) *Change {
	stmt := StatementAt(span)
	if !stmt.IsValid() {
		return c.Abandon()
	}
	text := "\n" + strings.TrimSuffix(statements, "\n")
	if rest := restOfLine(stmt); isBlankOrComment(rest.Text()) {
		return c.Insert(stmt.File, int(rest.End), text)
	}
	return c.Insert(stmt.File, int(stmt.End), text+"\n")
}

// StatementAt returns the innermost statement of a block or a case that holds a span, or else the zero Span.
func StatementAt(span workspace.Span) workspace.Span {
	if statements := StatementsFrom(span); len(statements) > 0 {
		return span.File.Span(statements[0])
	}
	return workspace.Span{}
}

// AddStructField adds the declaration of a field to the end of a struct type.
func (c *Change) AddStructField(structType workspace.Span, field string) *Change {
	st, ok := NodeAt(structType).(*ast.StructType)
	if !ok || !st.Fields.Closing.IsValid() {
		return c.Abandon()
	}
	end := workspace.Offset(st.Fields.Closing)
	start, alone := startsLine(structType.File, end)
	if !alone {
		start = end
		c.add(replacement{span: structType.File.Range(end, end), text: "\n", adds: "\n"})
	}
	name, _, _ := strings.Cut(field, " ")
	c.add(replacement{span: structType.File.Range(start, start), text: field + "\n", adds: name})
	return c
}

// RemoveStructField takes a field out of its struct type, with the comment that ends its line.
func (c *Change) RemoveStructField(field workspace.Span) *Change {
	if !slices.ContainsFunc(enclosing(field), func(n ast.Node) bool {
		f, ok := n.(*ast.Field)
		return ok && len(f.Names) <= 1 && field.File.Span(f) == field
	}) {
		return c.Abandon()
	}
	if rest := restOfLine(field); isBlankOrComment(rest.Text()) {
		field.End = rest.End
	} else if strings.HasPrefix(rest.Text(), ";") {
		field.End++
	}
	return c.DeleteLines(field)
}

func enclosing(span workspace.Span) []ast.Node {
	if !span.IsValid() || !span.File.Editable() {
		return nil
	}
	return span.File.Enclosing(span)
}

// NodeAt returns the innermost node that is exactly a span, without its & if it has one, or nil.
// It is nil in a file that may not be edited.
func NodeAt(span workspace.Span) ast.Node {
	for _, n := range enclosing(span) {
		if span.File.Span(n) != span {
			continue
		}
		if address, ok := n.(*ast.UnaryExpr); ok && address.Op == token.AND {
			return address.X
		}
		return n
	}
	return nil
}

func literalAt(span workspace.Span) *ast.CompositeLit {
	lit, _ := NodeAt(span).(*ast.CompositeLit)
	return lit
}

// elementsOf returns the elements of a list and its closing bracket, which is invalid if n is not a list.
func elementsOf(n ast.Node) (elements []ast.Expr, closer token.Pos) {
	switch n := n.(type) {
	case *ast.CompositeLit:
		return n.Elts, n.Rbrace
	case *ast.CallExpr:
		if !n.Ellipsis.IsValid() {
			return n.Args, n.Rparen
		}
	}
	return nil, token.NoPos
}

func keyOf(element ast.Expr) string {
	if pair, ok := element.(*ast.KeyValueExpr); ok {
		if key, ok := pair.Key.(*ast.Ident); ok {
			return key.Name
		}
	}
	return ""
}

func fieldOf(lit *ast.CompositeLit, name string) *ast.KeyValueExpr {
	if lit != nil {
		if i := slices.IndexFunc(lit.Elts, func(e ast.Expr) bool { return keyOf(e) == name }); i >= 0 {
			return lit.Elts[i].(*ast.KeyValueExpr)
		}
	}
	return nil
}

// startsLine returns the start of an offset's line, and whether only indentation lies between them.
func startsLine(file *workspace.File, offset int) (start int, alone bool) {
	start = strings.LastIndexByte(file.Text[:offset], '\n') + 1
	return start, strings.TrimSpace(file.Text[start:offset]) == ""
}

func restOfLine(span workspace.Span) workspace.Span {
	return span.File.Range(int(span.End), len(span.File.Text)).FirstLine()
}

// isBlankOrComment reports whether the rest of a line has no code, and no comment that runs on.
func isBlankOrComment(text string) bool {
	text = strings.TrimSpace(text)
	if _, after, closed := strings.Cut(text, "*/"); closed && strings.HasPrefix(text, "/*") {
		return isBlankOrComment(after)
	}
	return text == "" || strings.HasPrefix(text, "//")
}

// StatementsFrom is [syntax.StatementsFrom] in a file that may be edited, and else nil.
func StatementsFrom(span workspace.Span) []ast.Stmt {
	if !span.IsValid() || !span.File.Editable() {
		return nil
	}
	return syntax.StatementsFrom(span)
}
