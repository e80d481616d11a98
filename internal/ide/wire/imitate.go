package wire

import (
	"cmp"
	"go/ast"
	"go/token"
	"go/types"
	"maps"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// An imitation rewrites a sibling's passage for the attribute.
type imitation struct {
	fn      *function
	passage *passage

	names     map[ast.Node]string // for the mentions
	variables map[*types.Var]string
	spellings map[string]string // for the client's names in strings, as in a list of the fields to update
	from, to  types.Type        // of the client's values, where they differ
	isExact   bool              // the sibling's fields have the same types as the attribute's
}

// imitationOf returns nil if a model or the client lacks the attribute, or has it in a way that needs other code.
func (fn *function) imitationOf(p *passage) *imitation {
	im := &imitation{
		fn: fn, passage: p, isExact: sameType(p.attr, fn.attr),
		names: map[ast.Node]string{}, variables: map[*types.Var]string{}, spellings: map[string]string{},
	}
	if p.attr.Type == nil || !im.isExact && !im.canChangeKind() && !isCopy(p) {
		return nil
	}
	for _, m := range p.mentions {
		if m.member == nil && readsClient(m) && !im.isExact {
			return nil // a decoder has its own idea of the Go type for a number or a list
		}
		if m.member == nil {
			im.names[m.name.Node()] = im.key(m.name.Node())
			continue
		}
		member := fn.counterpart(m, m.by)
		if member == nil || m.inClient && !im.adapt(valueOf(m.member), valueOf(member)) {
			return nil
		}
		im.names[m.name.Node()] = member.Name()
		if m.inClient {
			theirs, _ := namesOf(fn.typeOf(m.holder), m.member)
			own, _ := namesOf(fn.typeOf(m.holder), member)
			im.spellings[theirs[len(theirs)-1]] = own[len(own)-1]
			im.spellings[theirs[0]] = own[0]
		}
	}
	for _, v := range p.locals {
		if im.variables[v] == "" {
			im.variables[v] = im.variableFor(v)
		}
	}
	return im
}

// isCopy reports whether a passage only hands a value from one model to another, and so works for any type.
func isCopy(p *passage) bool {
	return len(p.units) == 1 && slices.ContainsFunc(p.mentions, readsModel) && !slices.ContainsFunc(p.mentions, func(m mention) bool { return m.inClient }) &&
		!p.has(func(n ast.Node) bool {
			id, ok := n.(*ast.Ident)
			return ok && id.Name == "Value"+string(p.attr.Type.Kind)
		})
}

// canChangeKind reports whether the two attributes are plain scalars, or collections of the same elements.
func (im *imitation) canChangeKind() bool {
	theirs, own := im.passage.attr.Type, im.fn.attr.Type
	if theirs.Custom != nil || own.Custom != nil || len(im.passage.attr.Children)+len(im.fn.attr.Children) > 0 {
		return false
	}
	if theirs.Kind.IsCollection() && own.Kind.IsCollection() {
		return theirs.Elem.Complete() && own.Elem.Complete() && schemaindex.Differ(theirs.Elem, own.Elem, true) == nil
	}
	return goScalars[theirs.Kind] != nil && goScalars[own.Kind] != nil
}

// adapt reports whether code for one type of the client suits another, once the names of types and kinds are exchanged.
func (im *imitation) adapt(from, to types.Type) bool {
	theirs, own := fitOf(from, im.passage.attr.Type), fitOf(to, im.fn.attr.Type)
	if types.Identical(from, to) {
		return theirs.holds == own.holds
	}
	im.isExact = false
	if theirs.holds && theirs == own {
		im.from, im.to = pointee(from), pointee(to)
		return true
	}
	return !theirs.holds && strings.EqualFold(im.otherKind(from.String()), to.String()) // as NullableBool is to NullableString
}

// otherKind turns ValueString into ValueBool, and string into bool.
func (im *imitation) otherKind(name string) string {
	theirs, own := string(im.passage.attr.Type.Kind), string(im.fn.attr.Type.Kind)
	return strings.NewReplacer(theirs, own, strings.ToLower(theirs), strings.ToLower(own)).Replace(name)
}

// key spells the attribute's name as the sibling's is: as a string, or by a constant.
func (im *imitation) key(sibling ast.Node) string {
	if _, isString := sibling.(*ast.BasicLit); isString {
		return strconv.Quote(im.fn.attr.Name)
	}
	return im.fn.keyIn(im.fn.file.Source)
}

// variableFor keeps the name of a variable that lives within one unit, unless it is named after the sibling.
func (im *imitation) variableFor(v *types.Var) string {
	fn, name := im.fn, variableName(im.fn.attr.Name)
	before, after, isNamedAfter := strings.Cut(strings.ToLower(v.Name()), plain(im.passage.attr.Name))
	before, after = v.Name()[:len(before)], v.Name()[len(v.Name())-len(after):]
	isInner := slices.ContainsFunc(im.passage.units, func(unit inspector.Cursor) bool {
		return v.Parent() != nil && unit.Node().Pos() <= v.Parent().Pos() && v.Parent().End() <= unit.Node().End()
	})
	switch {
	case !isNamedAfter && isInner:
		return v.Name()
	case isNamedAfter && before != "":
		name = before + edit.FieldName(fn.attr.Name) + after
	case isNamedAfter:
		name += after
	}
	return fn.newName(name, slices.Collect(maps.Values(im.variables))...)
}

// additions puts each run of statements after its original, and each element at the end of its literal.
func (im *imitation) additions() (additions []addition) {
	for _, run := range im.passage.runs() {
		var lines []string
		for _, unit := range run {
			lines = append(lines, im.rewrite(unit))
		}
		text, last := strings.Join(lines, "\n"), run[len(run)-1]
		if isStatement(last) {
			additions = append(additions, im.fn.after(run, text))
		} else {
			additions = append(additions, addition{inLiteral, last.Parent().Node(), text})
		}
	}
	return additions
}

// after places statements after a run of others. Several lines are set off by a blank one, unless the run is not.
func (fn *function) after(run []inspector.Cursor, text string) addition {
	previous, hasPrevious := run[0].PrevSibling()
	isSetOff := !hasPrevious || strings.Contains(strings.ReplaceAll(fn.between(previous.Node().End(), run[0].Node().Pos()), "\r", ""), "\n\n")
	if isSetOff && strings.Contains(text, "\n") {
		text = "\n" + text
	}
	return addition{afterStatement, run[len(run)-1].Node(), text}
}

// rewrite returns the text of a node for the attribute, without the comments, which speak of the sibling.
func (im *imitation) rewrite(root inspector.Cursor) string {
	var b strings.Builder
	done := root.Node().Pos()
	replace := func(start, end token.Pos, text string) {
		b.WriteString(comment.ReplaceAllString(im.fn.between(done, start), "") + text)
		done = end
	}
	root.Inspect(nil, func(c inspector.Cursor) bool {
		text, isReplaced := im.replacement(c.Node())
		if isReplaced {
			replace(c.Node().Pos(), c.Node().End(), text)
		}
		// The original has declared the variable for an error already.
		if assignment, ok := c.Parent().Node().(*ast.AssignStmt); ok && c.Parent() == root && c.Node() == assignment.Lhs[len(assignment.Lhs)-1] && im.declaresNothing(assignment) {
			replace(assignment.TokPos, assignment.TokPos+2, "=")
		}
		return !isReplaced
	})
	replace(root.Node().End(), root.Node().End(), "")
	return b.String()
}

// comment matches one in text that has no string literal, with its line if it is alone there.
var comment = regexp.MustCompile(`(\r?\n)?[ \t]*//[^\r\n]*|(?s:/\*.*?\*/)`)

func (im *imitation) declaresNothing(assignment *ast.AssignStmt) bool {
	return assignment.Tok == token.DEFINE && !slices.ContainsFunc(assignment.Lhs, func(target ast.Expr) bool { return im.variables[im.fn.local(target)] != "" })
}

// replacement returns what stands for a node as a whole. It has something for every literal.
func (im *imitation) replacement(n ast.Node) (text string, isReplaced bool) {
	fn, sibling := im.fn, im.passage.attr.Name
	e, isExpression := n.(ast.Expr)
	switch {
	case !isExpression:
		return "", false
	case im.names[n] != "":
		return im.names[n], true
	case im.variables[fn.local(n)] != "":
		return im.variables[fn.local(n)], true
	case fn.constantString(e) == sibling:
		return im.key(n), true
	case im.from != nil && fn.file.Info.Types[e].IsType() && types.Identical(fn.typeOf(e), im.from):
		return fn.spell(im.to), true
	}
	switch n := n.(type) {
	case *ast.BasicLit:
		return im.literal(n.Value), true
	case *ast.Ident:
		switch fn.file.Info.Uses[n].(type) {
		case *types.Func, *types.TypeName:
			return im.otherKind(n.Name), true
		}
	}
	return "", false
}

// literal names the attribute where a string names the sibling.
func (im *imitation) literal(text string) string {
	theirs, own := im.passage.attr.Name, im.fn.attr.Name
	words := regexp.MustCompile(`(?i)\b` + strings.ReplaceAll(regexp.QuoteMeta(theirs), "_", "[-_ ]?") + `\b`)
	return words.ReplaceAllStringFunc(text, func(name string) string {
		switch {
		case name == theirs && strings.Contains(theirs, "_"):
			return own
		case strings.Contains(text, " "):
			return strings.ReplaceAll(own, "_", " ")
		}
		return cmp.Or(im.spellings[name], own)
	})
}
