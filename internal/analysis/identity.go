package analysis

import (
	"crypto/sha256"
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// An identity is what stays of an occurrence when its code moves: no file and no position.
type identity struct {
	rule, typ, attribute, via, message string
	decl, code                         string // the name of the declaration that holds it, and its line
	oneSided                           bool   // its type has no findings in the other version, where it may have another name
}

func (id *identity) forgetType() {
	_, name, _ := strings.Cut(id.typ, ".")
	id.message = strings.ReplaceAll(strings.ReplaceAll(id.message, id.typ, ""), name, "")
	id.typ, id.oneSided = "", false
}

var lineNumber = regexp.MustCompile(`(\bline |\.go:)\d+`)

func identify(rule string, o hints.Occurrence) identity {
	id := identity{rule: rule, typ: o.Type, attribute: o.Attribute, via: o.Via, message: lineNumber.ReplaceAllString(o.Message, "$1")}
	line, _ := o.Span.File.Position(int(o.Span.Start))
	id.code = strings.Join(strings.Fields(o.Span.File.Line(line).Text()), "")
	if d := o.Span.Decl(); d != nil && len(d.Names) > 0 {
		id.decl = d.Recv + "." + d.Names[0]
	} else if path := o.Span.File.Path; !o.Span.File.IsGo() {
		id.decl = filepath.Base(filepath.Dir(path)) + "/" + filepath.Base(path) // the module's root may differ
	}
	return id
}

// likenesses are the ways in which an occurrence can be one that was there before, the closest first.
// Each leaves out what one kind of harmless edit changes, and reports whether it applies.
var likenesses = []func(*identity) bool{
	func(*identity) bool { return true },
	// It moved to another function.
	func(id *identity) bool { id.decl = ""; return true },
	// Its line was edited.
	func(id *identity) bool { id.code = ""; return true },
	// Its type was renamed.
	func(id *identity) bool { id.forgetType(); return true },
	// Its type was renamed in Go as well.
	func(id *identity) bool {
		applies := id.oneSided
		id.forgetType()
		id.decl = ""
		return applies
	},
	// It was rewritten, and is still the same mistake about the same attribute.
	func(id *identity) bool { id.message, id.decl, id.code = "", "", ""; return id.attribute != "" },
}

// NewFindings returns those of now that have an occurrence which old lacks. Each old occurrence accounts for one at
// most, and never for a more severe one. A finding that is only partly new is returned as a copy, which has the place,
// message and severity of what is new, and the fixes of the whole.
func NewFindings(old, now []*hints.Finding) []*hints.Finding {
	spare, unmatched := occurrencesOf(old), occurrencesOf(now)
	markOneSided(spare, unmatched)
	markOneSided(unmatched, spare)
	for _, likeness := range likenesses {
		spare, unmatched = match(spare, unmatched, likeness)
	}
	added := map[*hints.Finding][]hints.Occurrence{}
	for _, o := range unmatched {
		added[o.finding] = append(added[o.finding], o.Occurrence)
	}
	var findings []*hints.Finding
	for _, f := range now {
		switch n := len(added[f]); {
		case n == 0:
		case n < len(f.Occurrences):
			findings = append(findings, narrowed(f, added[f]))
		default:
			findings = append(findings, f)
		}
	}
	return findings
}

type identified struct {
	hints.Occurrence
	finding *hints.Finding
	id      identity
}

// occurrencesOf puts the most severe first, so that a lesser one cannot take the match which they need.
func occurrencesOf(findings []*hints.Finding) []*identified {
	var bySeverity [hints.Error + 1][]*identified
	for _, f := range findings {
		for _, o := range f.AllOccurrences() {
			bySeverity[o.Severity] = append(bySeverity[o.Severity], &identified{o, f, identify(f.Rule, o)})
		}
	}
	slices.Reverse(bySeverity[:])
	return slices.Concat(bySeverity[:]...)
}

func markOneSided(side, other []*identified) {
	types := map[string]bool{}
	for _, o := range other {
		types[o.Type] = true
	}
	for _, o := range side {
		o.id.oneSided = !types[o.Type]
	}
}

// match pairs occurrences that are alike in one way, and returns those that are left. It must take linear time,
// even when thousands are alike.
func match(old, now []*identified, likeness func(*identity) bool) (oldLeft, nowLeft []*identified) {
	type kind struct {
		identity
		severity hints.Severity
	}
	waiting, used := map[kind][]*identified{}, map[*identified]bool{}
	for _, o := range old {
		if k := (kind{o.id, o.Severity}); likeness(&k.identity) {
			waiting[k] = append(waiting[k], o)
		}
	}
	for _, o := range now {
		k := kind{o.id, o.Severity}
		applies := likeness(&k.identity)
		for k.severity < hints.Error && len(waiting[k]) == 0 {
			k.severity++
		}
		if alike := waiting[k]; applies && len(alike) > 0 {
			used[alike[0]], waiting[k] = true, alike[1:]
		} else {
			nowLeft = append(nowLeft, o)
		}
	}
	return slices.DeleteFunc(old, func(o *identified) bool { return used[o] }), nowLeft
}

// narrowed returns a finding about only some of the occurrences of f. It leads with the first of them.
func narrowed(f *hints.Finding, occurrences []hints.Occurrence) *hints.Finding {
	first, part := occurrences[0], new(*f)
	part.Span, part.Type, part.Subject, part.Attribute = first.Span, first.Type, first.Subject, first.Attribute
	part.Severity, part.Message = min(first.Severity, f.Severity), first.Message
	part.Occurrences, part.Trigger = occurrences, first.Trigger

	shared := slices.ContainsFunc(f.AllOccurrences(), func(o hints.Occurrence) bool { return o.Type != first.Type })
	if shared {
		part.Message = fmt.Sprintf("in %s, %s", first.Type, first.Message)
	}
	var related []hints.Related
	for _, o := range occurrences {
		related = append(related, hints.Related{Span: o.Span, Message: "also new: " + o.Message})
		if shared {
			related = append(related, hints.Related{Span: o.Subject, Message: o.Type + " is newly affected"})
		}
	}
	related = append(related, hints.Related{Span: f.Span, Message: "it adds to this finding: " + f.Message})
	part.Related = elsewhere(part.Span, append(related, f.Related...))
	return part
}

// Fingerprints gives each finding a name that no other has, and that outlasts edits around it.
func Fingerprints(findings []*hints.Finding) []string {
	names, seen := make([]string, len(findings)), map[string]int{}
	for i, f := range findings {
		id := identify(f.Rule, hints.Occurrence{Span: f.Span, Type: f.Type, Attribute: f.Attribute})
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
