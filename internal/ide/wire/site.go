package wire

import (
	"cmp"
	"go/ast"
	"go/types"
	"slices"

	"golang.org/x/tools/go/ast/inspector"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/syntax"
)

// A site is a block's passages that fill one request or one model. The attribute gets at most one passage there.
type site struct {
	fn          *function
	purpose     purpose
	destination string
	block       ast.Node
	passages    []*passage // one for each sibling

	modelledOn *schemaindex.Attribute // the sibling, once the site has been written
	isKept     bool                   // the model that it makes is given the value from the plan or the state
}

type purpose uint8

const (
	sends    purpose = iota // from a model to the client
	reads                   // from the client to a model
	resets                  // to a model, from another or from nothing
	compares                // from two models to a flag or a list, such as that of the fields to clear
)

// findSites returns the function's sites, those of outer blocks first.
func (fn *function) findSites() (sites []*site) {
	for _, sibling := range fn.object.Children {
		for _, own := range fn.sitesOf(sibling) {
			if i := slices.IndexFunc(sites, func(s *site) bool { return s.purpose == own.purpose && s.isBeside(own) }); i >= 0 {
				sites[i].passages = append(sites[i].passages, own.passages...)
			} else {
				sites = append(sites, own)
			}
		}
	}
	slices.SortStableFunc(sites, func(a, b *site) int { return cmp.Compare(a.block.Pos(), b.block.Pos()) })
	return sites
}

// sitesOf returns sites that have only one sibling's passages. A reset and the reading beside it become one.
func (fn *function) sitesOf(sibling *schemaindex.Attribute) (sites []*site) {
	for _, p := range fn.passagesOf(sibling) {
		found := fn.siteOf(p)
		if found == nil {
			continue
		}
		if i := slices.IndexFunc(sites, found.isBeside); i >= 0 {
			sites[i].purpose = min(sites[i].purpose, found.purpose)
			sites[i].passages[0].include(p)
		} else {
			sites = append(sites, found)
		}
	}
	return sites
}

// isBeside reports whether two sites fill the same thing in the same block.
func (s *site) isBeside(other *site) bool {
	return (s.purpose == sends) == (other.purpose == sends) && s.destination == other.destination && s.block == other.block
}

// siteOf returns a site with one passage, or nil if that fills nothing.
func (fn *function) siteOf(p *passage) *site {
	s := &site{fn: fn, purpose: resets, passages: []*passage{p}}
	if slices.ContainsFunc(p.mentions, readsClient) {
		s.purpose = reads
	}
	if slices.ContainsFunc(p.mentions, writesClient) && slices.ContainsFunc(p.mentions, readsModel) {
		s.purpose = sends
	}
	write := s.write(p)
	if write.attr == nil && fn.notesChange(p) {
		s.purpose, s.block = compares, p.units[0].Parent().Node()
		return s
	}
	if write.attr == nil {
		return nil
	}
	unit, _ := p.unitHolding(write.name.Node())
	s.block = statementAround(unit).Parent().Node()
	destination := fn.destination(write)
	s.destination = types.ExprString(destination)
	if _, isLiteral := destination.(*ast.CompositeLit); isLiteral {
		s.destination = fn.file.Span(destination).String()
	}
	if star, ok := destination.(*ast.StarExpr); ok {
		s.destination = types.ExprString(star.X)
	}
	return s
}

// write returns the last mention by which a passage fills the site's destination, or the zero mention.
func (s *site) write(p *passage) (last mention) {
	for _, m := range p.mentions {
		if m.writes && m.inClient == (s.purpose == sends) && (last.attr == nil || m.name.Index() > last.name.Index()) {
			last = m
		}
	}
	return last
}

// client returns the mention by which a passage reaches the client. A reset has none.
func (s *site) client(p *passage) mention {
	if s.purpose == sends {
		return s.write(p)
	}
	return p.mentions[slices.IndexFunc(p.mentions, readsClient)]
}

func (s *site) passageOf(sibling *schemaindex.Attribute) *passage {
	if i := slices.IndexFunc(s.passages, func(p *passage) bool { return p.attr == sibling }); i >= 0 {
		return s.passages[i]
	}
	return nil
}

// count returns how many of the site's passages carry a sibling that passes a test.
func (s *site) count(test func(*schemaindex.Attribute) bool) (n int) {
	for _, p := range s.passages {
		if test(p.attr) {
			n++
		}
	}
	return n
}

// isDone reports whether the attribute has a passage at the site.
func (s *site) isDone() bool { return s.modelledOn != nil || s.passageOf(s.fn.attr) != nil }

// isCovered reports whether the attribute already reaches the site's destination whenever its block runs.
func (s *site) isCovered() bool {
	return slices.ContainsFunc(s.fn.sites, func(other *site) bool {
		isAround := other.purpose == s.purpose && other.destination == s.destination && holds(other.block, s.block)
		return other.isDone() && (isAround || other.purpose == reads && other.isBeside(s))
	})
}

// conditions returns those of the if and switch statements around a site, the innermost first.
func (s *site) conditions() (conditions []inspector.Cursor) {
	block, _ := s.fn.body.FindNode(s.block)
	for c := range block.Enclosing((*ast.IfStmt)(nil), (*ast.SwitchStmt)(nil), (*ast.CaseClause)(nil)) {
		var tests []ast.Expr
		switch n := c.Node().(type) {
		case *ast.IfStmt:
			tests = append(tests, n.Cond)
		case *ast.SwitchStmt:
			tests = append(tests, n.Tag)
		case *ast.CaseClause:
			tests = n.List
		}
		for _, test := range tests {
			if test != nil {
				conditions = append(conditions, c.Child(test))
			}
		}
	}
	return conditions
}

// servesOneSibling reports whether the site's only passage lies under a test of that very sibling, which says nothing of
// another attribute.
func (s *site) servesOneSibling() bool {
	return len(s.passages) == 1 && slices.ContainsFunc(s.conditions(), func(c inspector.Cursor) bool {
		tested := s.fn.mentionsIn(c.Node())
		isOwn := slices.ContainsFunc(tested, func(m mention) bool { return m.attr == s.passages[0].attr })
		return isOwn && len(s.fn.changeTests(c)) == 0
	})
}

// ranked returns the siblings' passages, the one to imitate first: that of the likest attribute, and then the usual one.
func (s *site) ranked() []*passage {
	fn := s.fn
	ranked := slices.DeleteFunc(slices.Clone(s.passages), func(p *passage) bool {
		// Only the configuration has a write-only value, and the others come from the plan.
		return p.attr == fn.attr || (roleOf(p.attr) == writeOnly) != (roleOf(fn.attr) == writeOnly) || s.sendsPrior(p)
	})
	likenessOf, usual := map[*passage]int{}, map[*passage]int{}
	for _, p := range ranked {
		likenessOf[p], usual[p] = likeness(p.attr, fn.attr), s.sharers(p)
	}
	slices.SortStableFunc(ranked, func(a, b *passage) int {
		return cmp.Or(cmp.Compare(likenessOf[b], likenessOf[a]), cmp.Compare(usual[b], usual[a]), cmp.Compare(b.units[0].Index(), a.units[0].Index()))
	})
	return ranked
}

// sendsPrior reports whether a passage sends its sibling from a model that would lack a change to the attribute: the prior
// state, or one from which the site takes only what cannot change.
func (s *site) sendsPrior(p *passage) bool {
	if s.purpose != sends || !changesInPlace(s.fn.attr) {
		return false
	}
	model := s.fn.source(p).holder
	isUsedForChanges := slices.ContainsFunc(s.passages, func(other *passage) bool {
		return changesInPlace(other.attr) && syntax.Alike(s.fn.source(other).holder, model)
	})
	return s.fn.hasPriorValue(s.fn.source(p)) || !isUsedForChanges && s.count(changesInPlace) > 0
}
