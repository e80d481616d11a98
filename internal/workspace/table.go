package workspace

import (
	"go/ast"
	"slices"
	"strings"
)

// MaxTableSize is the size in bytes above which the contents of a table of constants are not parsed. The syntax of
// an embedded file would take many times its size in memory, and tell nothing about a provider.
const MaxTableSize = 1 << 20

// A table is a range of a declaration's text: braces with only constants between them, or a sum of strings.
type table struct{ start, end int }

// findTables returns the outermost tables that are too large to parse, in order.
func findTables(text string) (tables []table) {
	if len(text) <= MaxTableSize {
		return nil
	}
	found := func(start, end int) {
		if end-start <= MaxTableSize {
			return
		}
		for len(tables) > 0 && tables[len(tables)-1].start > start {
			tables = tables[:len(tables)-1]
		}
		tables = append(tables, table{start, end})
	}
	var open []int // the braces that are open, and have held only constants so far
	for i := 0; i < len(text); {
		end := i + 1
		switch c := text[i]; c {
		case ' ', '\t', '\r', '\n', ',', ':', '-', '+', '.':
		case '{':
			open = append(open, i)
		case '}':
			if last := len(open) - 1; last >= 0 {
				found(open[last], end)
				open = open[:last]
			}
		case '"', '`':
			end = skipStrings(text, i)
			found(i, end)
		case '/', '\'':
			end, _ = skipLiteral(text, i)
		default:
			for isWordByte(c) && end < len(text) && isWordByte(text[end]) {
				end++
			}
			if !isConstantOrKey(text[i:end], text[end:]) {
				open = open[:0]
			}
		}
		if end < 0 {
			break // a quote is never closed
		}
		i = end
	}
	return tables
}

func isWordByte(c byte) bool {
	return '0' <= c && c <= '9' || 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || c == '_'
}

func isConstantOrKey(word, rest string) bool {
	return '0' <= word[0] && word[0] <= '9' || word == "true" || word == "false" || word == "nil" ||
		isWordByte(word[0]) && strings.HasPrefix(rest, ":") && !strings.HasPrefix(rest, ":=")
}

// skipStrings returns the end of the string at i and of those that are added to it, or -1 if one is never closed.
func skipStrings(text string, i int) int {
	for {
		end, _ := skipLiteral(text, i)
		if end < 0 {
			return end
		}
		rest, added := strings.CutPrefix(strings.TrimLeft(text[end:], " \t"), "+")
		next := strings.TrimLeft(rest, " \t\r\n")
		if !added || next == "" || next[0] != '"' && next[0] != '`' {
			return end
		}
		i = len(text) - len(next)
	}
}

// blank empties the table in a copy of the text, and leaves everything else at its offset.
func (t table) blank(text []byte) {
	contents := text[t.start:t.end]
	opening := contents[0]
	for i := range contents {
		contents[i] = ' '
	}
	if opening == '{' {
		contents[0], contents[len(contents)-1] = '{', '}'
	} else {
		copy(contents, `""`)
	}
}

// markTables keeps the blanked tables of a declaration, which starts at an offset, from passing for empty ones.
func markTables(decl ast.Decl, offset int, tables []table) {
	if len(tables) == 0 {
		return
	}
	at := func(start int) int {
		return slices.IndexFunc(tables, func(t table) bool { return offset+t.start == start })
	}
	for n := range ast.Preorder(decl) {
		switch n := n.(type) {
		case *ast.CompositeLit:
			n.Incomplete = at(Offset(n.Lbrace)) >= 0
		case *ast.BasicLit:
			if i := at(Offset(n.ValuePos)); i >= 0 {
				n.Value, n.ValueEnd = "", Pos(offset+tables[i].end)
			}
		}
	}
}
