package analysis

import (
	"crypto/sha256"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// An identity is what stays of a finding when its code moves: no file and no position.
type identity struct {
	rule, typ, attribute, message string
	decl, code                    string // the name of the declaration that holds it, and its line
}

var lineNumber = regexp.MustCompile(`(\bline |\.go:)\d+`)

func identify(f *hints.Finding) identity {
	id := identity{rule: f.Rule, typ: f.Type, attribute: f.Attribute, message: lineNumber.ReplaceAllString(f.Message, "$1")}
	line, _ := f.Span.File.Position(int(f.Span.Start))
	id.code = strings.Join(strings.Fields(f.Span.File.Line(line).Text()), "")
	if d := f.Span.File.DeclAt(int(f.Span.Start)); d != nil && len(d.Names) > 0 {
		id.decl = d.Recv + "." + d.Names[0]
	}
	return id
}

// likenesses are the ways in which a finding can be one that was there before, the closest first.
// Each leaves out what one kind of harmless edit changes, and reports whether it applies.
var likenesses = []func(*identity) bool{
	func(*identity) bool { return true },
	// It moved to another function.
	func(id *identity) bool { id.decl = ""; return true },
	// Its line was edited.
	func(id *identity) bool { id.code = ""; return true },
	// Its type was renamed, or another is now the first of those that share the code.
	func(id *identity) bool {
		_, name, _ := strings.Cut(id.typ, ".")
		id.message = strings.ReplaceAll(strings.ReplaceAll(id.message, id.typ, ""), name, "")
		id.typ = ""
		return true
	},
	// It was rewritten, and is still the same mistake about the same attribute.
	func(id *identity) bool { id.message, id.decl, id.code = "", "", ""; return id.attribute != "" },
}

// NewFindings returns those of now that old does not have. Each old finding accounts for one at most,
// and never for a more severe one.
func NewFindings(old, now []*hints.Finding) []*hints.Finding {
	identities := map[*hints.Finding]identity{}
	for _, f := range slices.Concat(old, now) {
		identities[f] = identify(f)
	}
	now, used := slices.Clone(now), map[*hints.Finding]bool{}
	for _, likeness := range likenesses {
		spare := map[identity][]*hints.Finding{}
		for _, f := range old {
			if id := identities[f]; !used[f] && likeness(&id) {
				spare[id] = append(spare[id], f)
			}
		}
		now = slices.DeleteFunc(now, func(f *hints.Finding) bool {
			id := identities[f]
			likeness(&id)
			i := slices.IndexFunc(spare[id], func(o *hints.Finding) bool { return !used[o] && o.Severity >= f.Severity })
			if i >= 0 {
				used[spare[id][i]] = true
			}
			return i >= 0
		})
	}
	return now
}

// Fingerprints gives each finding a name that no other has, and that outlasts edits around it.
func Fingerprints(findings []*hints.Finding) []string {
	names, seen := make([]string, len(findings)), map[string]int{}
	for i, f := range findings {
		id := identify(f)
		parts := []string{id.rule, id.typ, id.attribute}
		if id.attribute == "" {
			parts = append(parts, id.decl, id.code)
		}
		digest := fmt.Sprintf("%.16x", sha256.Sum256([]byte(strings.Join(parts, "\x00"))))
		seen[digest]++
		names[i] = fmt.Sprintf("%s:%d", digest, seen[digest])
	}
	return names
}
