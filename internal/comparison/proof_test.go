package comparison

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// This file checks that the trigger of a finding fails as the finding says.

// A proof is the trigger of an error or a warning, as one instance among those of a batch.
type proof struct {
	*resource
	finding  *hints.Finding
	instance string
	results  []*result // of each step that was reached, and then of the last one again
}

func (p *proof) lastStep() int { return len(p.finding.Trigger.Steps) - 1 }

func (p *proof) address() string { return "example_" + p.name + "." + p.instance }

// config returns a step with names that no other proof has. After the last step, it stays the same.
func (p *proof) config(step int) string {
	return strings.NewReplacer(`"example"`, `"`+p.instance+`"`, "_value", "_value_"+p.instance).Replace(p.finding.Trigger.Steps[min(step, p.lastStep())])
}

// proofs returns those of all the errors and warnings.
func (b *batch) proofs(t *testing.T, subjects map[*resource]*subject, seen census) (proofs []*proof) {
	t.Helper()
	isMalformed := func(step string) bool {
		_, problems := hclsyntax.ParseConfig([]byte(step), "main.tf", hcl.InitialPos)
		return problems.HasErrors()
	}
	for _, r := range b.resources {
		for _, f := range subjects[r].findings {
			switch p := (&proof{resource: r, finding: f, instance: fmt.Sprint("t", len(proofs))}); {
			case f.Severity == hints.Hint:
			case f.Trigger == nil:
				t.Errorf("%s: %s has no trigger: %s", r.name, f.Rule, f.Message)
			case slices.ContainsFunc(f.Trigger.Steps, isMalformed):
				t.Error(p.report("is not HCL"))
			default:
				proofs = append(proofs, p)
			}
		}
	}
	return proofs
}

// checkTriggers applies the steps of each proof until one fails, and then plans the last again.
func checkTriggers(t *testing.T, s *testprovider.Session, proofs []*proof, seen census) {
	t.Helper()
	for step, going := 0, proofs; len(going) > 0; step++ {
		results := apply(t, s, planAll(t, s, going, func(some []*proof) {
			var text strings.Builder
			for _, p := range some {
				text.WriteString(p.config(step))
			}
			s.Write("main.tf", text.String())
		}))
		going = slices.DeleteFunc(slices.Clone(going), func(p *proof) bool {
			p.results = append(p.results, results[p])
			return step == p.lastStep()+1 || results[p].errors() != nil
		})
	}
	for _, p := range proofs {
		if verdict, ok := p.verdict(); ok {
			seen[fmt.Sprintf("triggers that %s: %s, %s", verdict, p.finding.Rule, p.finding.Severity)]++
		} else {
			t.Error(p.report(verdict))
		}
	}
}

// verdict says what became of a proof, and whether that is acceptable.
func (p *proof) verdict() (verdict string, ok bool) {
	var failures []failure
	for step, r := range p.results {
		failures = append(failures, p.failuresIn(r, step > p.lastStep())...)
	}
	ending := p.results[len(p.results)-1]
	switch {
	case ending.planErrors != nil:
		return fmt.Sprintf("is refused: %q", ending.planErrors), false
	case slices.ContainsFunc(failures, func(f failure) bool { return p.foretells(p.finding, f) }):
		return "fail as claimed", true
	case p.wouldFail():
		return "get the claimed plan, which the API does not go against", true
	case p.finding.Severity == hints.Warning && (p.assumption(beyondTheAPI) != nil || p.lacksFirstValue()):
		return "are accepted, and assume what the API does not do", true
	case ending.applyErrors != nil && p.isHiddenBy(incident{p.resource, ending, ending.applyErrors[0]}), p.skipsUpdate():
		return "meet another mistake first", true
	}
	return fmt.Sprintf("does not fail as claimed, but has %q", failures), false
}

// The assumptions that the generated API does not meet, since it only fills in what is unknown, and needs nothing.
var (
	givesValue   = regexp.MustCompile(`^(?:Create|Update) gives "(.*)" a value$`)
	givesAnother = regexp.MustCompile(`^Update gives the changed element another "(.*)"$`)
	beyondTheAPI = regexp.MustCompile(`^\w+ needs the configured value here$|^another element of ".*" leaves it out$`)
)

// assumption returns the submatches of the trigger's first assumption that has a form, or nil.
func (p *proof) assumption(form *regexp.Regexp) []string {
	for _, a := range p.finding.Trigger.Assumes {
		if m := form.FindStringSubmatch(a.Message); m != nil {
			return m
		}
	}
	return nil
}

// wouldFail reports whether the last step's plan rules out a value that the trigger assumes the API to give.
func (p *proof) wouldFail() bool {
	if len(p.results) <= p.lastStep() {
		return false
	}
	last := p.results[p.lastStep()]
	if m := p.assumption(givesValue); m != nil {
		return slices.Contains(p.at(m[1]).valuesIn(last.planned), nil)
	}
	m := p.assumption(givesAnother)
	return m != nil && last.actions.Update() && slices.ContainsFunc(p.at(m[1]).valuesIn(last.planned), func(v any) bool { return v != unknown{} })
}

// lacksFirstValue reports whether the trigger assumes a stored value for an attribute that the API left null.
func (p *proof) lacksFirstValue() bool {
	m := p.assumption(givesAnother)
	if m == nil {
		m = p.assumption(givesValue)
	}
	return m != nil && len(p.results) > p.lastStep() && slices.Contains(p.at(m[1]).valuesIn(p.results[p.lastStep()].stored), nil)
}

// isHiddenBy reports whether an error kept OpenTofu from showing the claimed failure, through no fault of the trigger's.
// It is one that no rule knows of, or an unknown in the same result, after which OpenTofu checks no more.
func (p *proof) isHiddenBy(in incident) bool {
	if len(p.results) <= p.lastStep() || slices.Contains(claims[p.finding.Rule], unsettled) && len(p.finding.Trigger.Assumes) == 0 {
		return in.reason() != ""
	}
	return len(p.results) == p.lastStep()+1 && in.title == leftUnknown && slices.Contains(claims[p.finding.Rule], inconsistent)
}

// skipsUpdate reports whether the last step is a replacement that no rule knows of, so that Update is not called.
func (p *proof) skipsUpdate() bool {
	if p.lastStep() == 0 || len(p.results) <= p.lastStep() || slices.Contains(claims[p.finding.Rule], replaced) {
		return false
	}
	last := p.results[p.lastStep()]
	return slices.ContainsFunc(p.failuresIn(last, false), func(f failure) bool {
		return f.title == replaced && incident{p.resource, last, f}.reason() != ""
	})
}

func (p *proof) report(problem string) string {
	f, assumed := p.finding, ""
	for _, a := range f.Trigger.Assumes {
		assumed += " assuming that " + a.Message + "\n"
	}
	return fmt.Sprintf("%s: %s of %s: %s\n its trigger (%s) %s\n%s%s%s%s", p.name, f.Severity, f.Rule, f.Message,
		f.Trigger.Summary, problem, assumed, strings.Join(f.Trigger.Steps, ""), p.root.childrenSource(), p.statements())
}
