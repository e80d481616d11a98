package tfoutput

import (
	"regexp"
	"strings"
)

const (
	inconsistentResultTitle = "Provider produced inconsistent result after apply"
	finalPlanTitle          = "Provider produced inconsistent final plan"
	invalidPlanTitle        = "Provider produced invalid plan"
	invalidResultTitle      = "Provider returned invalid result object after apply"
	invalidObjectTitle      = "Provider produced invalid object"
	ephemeralTitle          = "Provider produced invalid ephemeral resource instance"
)

// A sentence is the way in which Terraform's core words one error. Its opening is followed by an address, which may have a path.
type sentence struct {
	opening string
	kind    Kind
	title   string

	// Either the words after the address have a mismatch, behind this pattern or from its group on,
	beforeMismatch *regexp.Regexp
	// or the opening has said it all.
	says  string
	after Value
}

var colon = regexp.MustCompile(`^[^:]{0,100}: `)

var sentences = []sentence{
	{opening: "When applying changes to ", kind: InconsistentResult, title: inconsistentResultTitle,
		beforeMismatch: regexp.MustCompile(`^, provider .{1,300}? produced an unexpected new value(?::| for) `)},
	{opening: "When expanding the plan for ", kind: InconsistentFinalPlan, title: finalPlanTitle,
		beforeMismatch: regexp.MustCompile(`^ to include new values learned so far during apply, provider .{1,300}? (?:produced an invalid new value for |(changed the planned action))`)},
	{opening: "planned an invalid value for ", kind: InvalidPlan, title: invalidPlanTitle, beforeMismatch: colon},
	{opening: "planned a non-null destroy value for ", kind: InvalidPlan, title: invalidPlanTitle, says: "planned a value for a destroy", after: present},
	{opening: "still indicated an unknown value for ", kind: InvalidResult, title: invalidResultTitle, says: "is still unknown", after: unknown},
	{opening: "returned a non-null object for ", kind: InvalidResult, title: invalidResultTitle, says: "is not null after a destroy", after: present},
	{opening: "returned a null object for ", kind: InvalidResult, title: invalidResultTitle, says: "is null", after: null},
	{opening: "produced a null value for ", kind: InvalidResult, title: "Provider produced null object", says: "is null", after: null},
	{opening: "produced a value for ", kind: InvalidResult, title: invalidObjectTitle, says: "is not wholly known", after: unknown},
	{opening: "produced an invalid value for ", kind: InvalidResult, title: invalidObjectTitle, beforeMismatch: colon},
	{opening: "produced an invalid value after apply for ", kind: InvalidResult, title: invalidObjectTitle, beforeMismatch: colon},
	{opening: "The provider for ", kind: InvalidResult, title: ephemeralTitle,
		beforeMismatch: regexp.MustCompile(`^ produced an inconsistent result: `)},
}

// A mismatch is one way in which core's objchange package says that two values differ. A word in angle brackets stands for a value.
type mismatch struct {
	form          string
	change        Change
	before, after Value // where the form has no place for them
}

// Of two forms that start alike, the longer comes first.
var mismatches = []mismatch{
	{form: "was <before>, but now <after>", change: Replaced},
	{form: "Root object was <before>, but now <after>", change: Replaced},
	{form: "Root resource was <before>, but now <after>", change: Replaced},
	{form: "final value <after> does not conform to planning placeholder <before>", change: Replaced},
	{form: "inconsistent values for sensitive attribute", change: Concealed},
	{form: "wrong final value type", change: Retyped},
	{form: "element <key> has vanished", change: Vanished},
	{form: "block key <key> has vanished", change: Vanished},
	{form: "new element <key> has appeared", change: Appeared},
	{form: "new block key <key> has appeared", change: Appeared},
	{form: "planned set element <before> does not correlate with any element in actual", change: Vanished},
	{form: "actual set element <after> does not correlate with any element in plan", change: Appeared},
	{form: "length changed from <before> to <after>", change: Resized},
	{form: "block count changed from <before> to <after>", change: Resized},
	{form: "block set length changed from <before> to <after>", change: Resized},

	{form: "planned value <after> does not match config value <before> nor prior value <prior>", change: Replaced},
	{form: "planned value <after> does not match config value <before>", change: Replaced},
	{form: "planned value <after> for a non-computed attribute", change: Replaced, before: null},
	{form: "planned value <after> for unknown dynamic block", change: Replaced, before: unknown},
	{form: "planned value for write-only attribute is not null", change: Replaced, after: present},
	{form: "sensitive planned value for a non-computed attribute", change: Replaced, before: null, after: present},
	{form: "sensitive planned value does not match config value", change: Concealed},
	{form: "planned for absence but config wants existence", change: Replaced, before: present, after: null},
	{form: "planned for existence but config wants absence", change: Replaced, before: null, after: present},
	{form: "planned unknown for configured value", change: Replaced, before: present, after: unknown},
	{form: "planned unknown value for configured block", change: Replaced, before: present, after: unknown},
	{form: "planned unknown value for non-computed block", change: Replaced, after: unknown},
	{form: "attribute representing nested block must not be unknown itself", change: Replaced, after: unknown},
	{form: "element representing nested block must not be unknown itself", change: Replaced, after: unknown},
	{form: "attribute representing a <key> of nested blocks must be empty to indicate no blocks, not null", change: Replaced, after: null},
	{form: "count in plan (<after>) disagrees with count in config (<before>)", change: Resized},
	{form: "block count in plan (<after>) disagrees with count in config (<before>)", change: Resized},
	{form: "block key <key> from config is not present in plan", change: Vanished},
	{form: "map key <key> from config is not present in plan", change: Vanished},
	{form: "block key <key> from plan is not present in config", change: Appeared},
	{form: "map key <key> from plan is not present in config", change: Appeared},
}

var openings = func() (all []string) {
	for _, s := range sentences {
		all = append(all, s.opening)
	}
	return all
}()

// readCoreErrors finds the sentences in a text that is on one line.
func readCoreErrors(text string) []Problem {
	var problems []Problem
	hits := search(text, openings)
	for i, h := range hits {
		words := text[h.offset:]
		if i+1 < len(hits) {
			words = text[h.offset:hits[i+1].offset]
		}
		if p, ok := sentences[h.phrase].read(words); ok {
			problems = append(problems, p)
		}
	}
	return problems
}

// read reports false if the opening is not followed by an address, as in a person's own words.
func (s sentence) read(text string) (Problem, bool) {
	p := Problem{Kind: s.kind, Title: s.title, Says: s.says, After: s.after}
	address, rest := cutTerm(strings.TrimPrefix(text, s.opening))
	switch {
	case s.title == ephemeralTitle && s.beforeMismatch.MatchString(rest): // it has only the type
		p.Type = "ephemeral." + address
	case s.title != ephemeralTitle && strings.Contains(address, "."):
		p.locate(address)
	default:
		return p, false
	}
	if strings.HasPrefix(rest, " during refresh") {
		p.Kind, p.Title = InvalidResult, invalidObjectTitle
	}
	if s.beforeMismatch == nil {
		return p, true
	}
	switch lead := s.beforeMismatch.FindStringSubmatch(rest); len(lead) {
	case 0:
		p.Says = "the rest of the error is missing"
	case 1:
		p.readMismatch(rest[len(lead[0]):])
	default:
		p.readMismatch(lead[1] + rest[len(lead[0]):])
	}
	return p, true
}

func (p *Problem) readMismatch(text string) {
	if strings.HasPrefix(text, ".") {
		path, rest := cutOutside(text, ":")
		p.Path, text = parsePath(path), strings.TrimPrefix(rest, ": ")
	}
	for _, m := range mismatches {
		if m.read(text, p) {
			return
		}
	}
	text, _, _ = strings.Cut(text, ". ")
	p.Says = brief(text)
}

// read fills in a problem if a text starts with the form.
func (m mismatch) read(text string, p *Problem) bool {
	terms := map[string]string{}
	for form := m.form; form != ""; {
		words, rest, _ := strings.Cut(form, "<")
		if !strings.HasPrefix(text, words) {
			return false
		}
		var place string
		place, form, _ = strings.Cut(rest, ">")
		if place != "" {
			terms[place], text = cutValue(text[len(words):])
		}
	}
	p.Change, p.Before, p.After = m.change, m.before, m.after
	for place, value := range map[string]*Value{"before": &p.Before, "after": &p.After, "prior": &p.Prior} {
		if term := terms[place]; term != "" {
			*value = coreValue(term)
			if strings.HasPrefix(term, "cty.") {
				terms[place] = value.Text
			}
		}
	}
	before, after := briefPair(terms["before"], terms["after"])
	p.Says = strings.NewReplacer("<before>", before, "<after>", after, "<prior>", brief(terms["prior"]), "<key>", brief(terms["key"])).Replace(m.form)
	return true
}

// cutValue is like cutTerm, for a value that may be in parentheses.
func cutValue(text string) (value, rest string) {
	term, _ := cutTerm(text)
	value, _ = cutOutside(term, ")")
	return value, text[len(value):]
}
