package analysis

import (
	"context"
	"fmt"
	"slices"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// A judge says what is wrong with the result of the chosen fixes.
type judge func(ctx context.Context, result *Repair, chosen []candidate) ([]objection, error)

// An objection is a reason not to accept some fixes.
type objection struct {
	reason  string
	paths   []string // the files whose edits may be its cause
	inquiry *inquiry // nil when there is no cheaper way to tell whether it still stands
}

// An inquiry looks only for some objections that have been raised. It may withhold a fix, and never accepts one.
type inquiry struct {
	judge judge
	paths []string // those of its objections
}

// fullJudge looks for all harm and for type errors. No fix is applied without its consent.
func (x Fixer) fullJudge(before *Report) judge {
	probes := new(Analyzer)
	return func(ctx context.Context, result *Repair, chosen []candidate) ([]objection, error) {
		_, after, err := x.Examine(ctx, result.Snapshot)
		if err != nil {
			return nil, err
		}
		brought := harm(before, after, chosen)
		if len(brought) == 0 {
			return x.typeObjections(ctx, result)
		}
		var objections []objection
		inquiries := map[string]*inquiry{}
		for _, f := range brought {
			if _, seen := inquiries[f.Type]; !seen {
				inquiries[f.Type] = harmInquiry(probes, before, after, f.Type, brought)
			}
			o := objectionTo(f, after)
			o.inquiry = inquiries[f.Type]
			objections = append(objections, o)
		}
		return objections, nil
	}
}

func objectionTo(f *hints.Finding, in *Report) objection {
	return objection{reason: fmt.Sprintf("it would bring a new %s: %s [%s]", f.Severity, f.Message, f.Rule), paths: in.pathsOf(f)}
}

// harmInquiry examines one type again, under the rules that found harm in it. It is nil if there is no such type.
func harmInquiry(probes *Analyzer, before, after *Report, address string, brought []*hints.Finding) *inquiry {
	only := &scope{entries: after.entries[address], precedents: after.precedents}
	if len(only.entries) == 0 {
		return nil
	}
	for _, f := range brought {
		if f.Type == address && !slices.Contains(only.rules, f.Rule) {
			only.rules = append(only.rules, f.Rule)
		}
	}
	opts := after.Options
	opts.only, opts.Select, opts.Focus, opts.WantsFixes = only, only.rules, "", nil
	return &inquiry{
		paths: after.pathsOfType(address),
		judge: func(ctx context.Context, result *Repair, chosen []candidate) (objections []objection, err error) {
			probed, err := probes.Analyze(ctx, result.Snapshot, opts)
			if err != nil {
				return nil, err
			}
			for _, f := range harm(before, probed, chosen) {
				objections = append(objections, objectionTo(f, probed))
			}
			return objections, nil
		},
	}
}

// typeObjections returns the type errors of a result, with an inquiry that only checks the types.
func (x Fixer) typeObjections(ctx context.Context, result *Repair) ([]objection, error) {
	typesAlone := &inquiry{judge: x.judgeTypes}
	objections, err := x.judgeTypes(ctx, result, nil)
	for i, o := range objections {
		objections[i].inquiry, typesAlone.paths = typesAlone, append(typesAlone.paths, o.paths...)
	}
	return objections, err
}

func (x Fixer) judgeTypes(ctx context.Context, result *Repair, _ []candidate) (objections []objection, err error) {
	if x.TypeErrors == nil {
		return nil, nil
	}
	broken, err := x.TypeErrors(ctx, result.Snapshot, result.Changes())
	for _, e := range broken {
		objections = append(objections, objection{reason: "it would not compile: " + e.Message, paths: []string{e.Path}})
	}
	return objections, err
}
