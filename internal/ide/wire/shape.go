package wire

import (
	"go/ast"
	"slices"
	"strings"
)

// This file tells which siblings are carried by the same code, which makes that a habit of the provider.

// sharers returns how many of the site's siblings, the passage's own included, are carried by code of the same shape.
func (s *site) sharers(p *passage) (n int) {
	for _, other := range s.passages {
		if s.fn.shape(other) == s.fn.shape(p) {
			n++
		}
	}
	return n
}

// shape writes a passage without what must differ between siblings: their names, their variables and their kinds.
func (fn *function) shape(p *passage) string {
	if p.shape != "" {
		return p.shape
	}
	var words []string
	for _, unit := range p.units {
		for c := range unit.Preorder((*ast.Ident)(nil), (*ast.BasicLit)(nil)) {
			word := fn.text(c.Node())
			isMention := slices.ContainsFunc(p.mentions, func(m mention) bool { return holds(m.name.Node(), c.Node()) })
			if isMention || slices.Contains(p.locals, fn.local(c.Node())) || strings.Contains(word, " ") || word[0] == '"' && namesIn(strings.Trim(word, `"`), p.attr.Name) {
				word = "_"
			} else if p.attr.Type != nil {
				word = strings.ReplaceAll(word, string(p.attr.Type.Kind), "_")
			}
			words = append(words, word)
		}
	}
	p.shape = strings.Join(words, " ")
	return p.shape
}
