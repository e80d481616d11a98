package explain

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/tfoutput"
)

// A Question is what a person gives to be explained: Terraform's output, or else one address.
type Question struct {
	Problems []tfoutput.Problem
	Address  string
}

var addressPattern = regexp.MustCompile(`^[a-z][a-z0-9_]*(\.[\w-]+|\[[^\]\n]*\])*$`)

// IsAddress reports whether a text has the form of a type's address, with or without the path of an attribute.
func IsAddress(text string) bool { return addressPattern.MatchString(text) }

// ParseQuestion needs no provider, so it can refuse a text before one is loaded.
func ParseQuestion(text string) (Question, error) {
	trimmed := strings.TrimSpace(text)
	switch {
	case len(text) > tfoutput.MaxSize:
		return Question{}, tfoutput.ErrTooLarge
	case trimmed == "":
		return Question{}, errors.New("there is nothing to explain: the text is empty")
	case IsAddress(trimmed) && strings.ContainsAny(trimmed, "_."):
		return Question{Address: trimmed}, nil
	}
	problems := tfoutput.Parse(text)
	if !slices.ContainsFunc(problems, isTraceable) {
		return Question{}, noKnownError(problems)
	}
	return Question{Problems: problems}, nil
}

// isTraceable includes an error of any other kind that names a type, since a finding there may be known by its title.
func isTraceable(p tfoutput.Problem) bool { return p.Kind != tfoutput.Other || p.Type != "" }

func noKnownError(others []tfoutput.Problem) error {
	only := ""
	if len(others) > 0 {
		only = fmt.Sprintf(", only %q", others[0].Title)
	}
	if len(others) > 1 {
		only += fmt.Sprintf(" and %d more", len(others)-1)
	}
	return fmt.Errorf("the text has no error that explain knows%s. It knows inconsistent results and final plans, "+
		"invalid plans and result objects, conversion errors, panics, and a plan that changes a resource", only)
}

// An Answer is one problem and its explanation. The answer about an address has the zero Problem.
type Answer struct {
	Problem tfoutput.Problem
	*Explanation
}

// A Reply has at least one answer.
type Reply struct {
	Answers []Answer
	Notes   []string // on the errors that were passed over
}

// Ask explains what it can of a question, and fails if that is nothing.
func (p *Provider) Ask(ctx context.Context, q Question) (*Reply, error) {
	if q.Address != "" {
		e, err := p.Address(ctx, q.Address)
		if err != nil {
			return nil, err
		}
		return &Reply{Answers: []Answer{{Explanation: e}}}, nil
	}
	reply := new(Reply)
	var notFound error
	known := map[string]*Explanation{} // a resource with a count has the same error many times
	for _, problem := range q.Problems {
		key := essence(problem)
		e, seen := known[key]
		if !seen {
			var err error
			e, err = p.traceable(ctx, problem)
			_, isMissing := errors.AsType[*NotFoundError](err)
			switch {
			case err != nil && !isMissing:
				return nil, err
			case isMissing && problem.Kind != tfoutput.Other:
				notFound = cmp.Or(notFound, err)
				reply.note(err.Error())
			case e == nil:
				reply.note(fmt.Sprintf("%q is not an error that explain knows", problem.Title))
			}
			known[key] = e
		}
		if e != nil {
			reply.Answers = append(reply.Answers, Answer{problem, e})
		}
	}
	if len(reply.Answers) == 0 {
		return nil, cmp.Or(notFound, noKnownError(q.Problems))
	}
	return reply, nil
}

// essence is the same for problems that differ only in their instance.
func essence(p tfoutput.Problem) string {
	conversion := p.Conversion
	p.Address, p.Conversion = "", nil
	return fmt.Sprint(p, conversion)
}

func (r *Reply) note(text string) {
	const most = 10
	switch {
	case slices.Contains(r.Notes, text):
	case len(r.Notes) < most:
		r.Notes = append(r.Notes, text)
	case len(r.Notes) == most:
		r.Notes = append(r.Notes, "more errors were passed over")
	}
}

// traceable is like Problem, but returns nil for an error of another kind that no finding accounts for.
func (p *Provider) traceable(ctx context.Context, problem tfoutput.Problem) (*Explanation, error) {
	if !isTraceable(problem) {
		return nil, nil
	}
	e, err := p.Problem(ctx, problem)
	if err != nil || problem.Kind == tfoutput.Other && len(e.Causes) == 0 {
		return nil, err
	}
	return e, nil
}
