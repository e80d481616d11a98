package comparison

import (
	"encoding/json"
	"regexp"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// A result is what OpenTofu did with one configuration of a trial.
type result struct {
	config, stored, planned any
	actions                 tfjson.Actions
	replacePaths            []string // as attribute paths, without indexes
	planErrors, applyErrors []string // their summaries
}

// applyAll plans and applies one configuration of each trial, all in one run of OpenTofu.
func applyAll(t *testing.T, s *testprovider.Session, trials []*trial, configOf func(*trial) map[string]any, later bool) map[*trial]*result {
	t.Helper()
	results := map[*trial]*result{}
	for _, trial := range trials {
		results[trial] = &result{config: configOf(trial)}
	}
	// One error spoils the whole plan, so it is made again without the trials that had one.
	for planned := false; !planned; {
		s.Write("main.tf.json", configuration(t, trials, configOf, later))
		refusals := errorsOf(t, s, "plan", "-json", "-refresh=false", "-out=plan")
		trials = slices.DeleteFunc(slices.Clone(trials), func(trial *trial) bool {
			results[trial].planErrors = refusals[trial.address()]
			return refusals[trial.address()] != nil
		})
		planned = len(refusals) == 0
	}
	changes := changesOf(t, s)
	failures := errorsOf(t, s, "apply", "-json", "plan")
	for _, trial := range trials {
		r, c := results[trial], changes[trial.address()]
		r.stored, r.planned, r.actions, r.applyErrors = c.Before, withUnknowns(c.After, c.AfterUnknown), c.Actions, failures[trial.address()]
		for _, path := range c.ReplacePaths {
			r.replacePaths = append(r.replacePaths, attributePath(path))
		}
	}
	return results
}

func configuration(t *testing.T, trials []*trial, configOf func(*trial) map[string]any, later bool) string {
	t.Helper()
	types := map[string]map[string]any{}
	if later {
		types["terraform_data"] = map[string]any{"later": struct{}{}}
	}
	for _, trial := range trials {
		name := "example_" + trial.name
		if types[name] == nil {
			types[name] = map[string]any{}
		}
		types[name][trial.instance] = configOf(trial)
	}
	text, err := json.Marshal(map[string]any{"resource": types})
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// errorsOf runs a command, and returns the summaries of its errors by the address of their resource.
func errorsOf(t *testing.T, s *testprovider.Session, args ...string) map[string][]string {
	t.Helper()
	status, output := s.Run(args...)
	summaries := map[string][]string{}
	for line := range strings.Lines(output) {
		var message struct {
			Diagnostic struct{ Severity, Summary, Detail, Address string }
		}
		if json.Unmarshal([]byte(line), &message) != nil || message.Diagnostic.Severity != "error" {
			continue
		}
		d := message.Diagnostic
		address := instanceAddress.FindString(d.Address + " " + d.Detail)
		if address == "" {
			t.Fatalf("tofu %s: an error that is no resource's: %s", args[0], line)
		}
		summaries[address] = append(summaries[address], d.Summary)
	}
	if status != 0 && len(summaries) == 0 {
		t.Fatalf("tofu %s: %s", args[0], output)
	}
	return summaries
}

var instanceAddress = regexp.MustCompile(`example_r\d+\.t\d+`)

func changesOf(t *testing.T, s *testprovider.Session) map[string]*tfjson.Change {
	t.Helper()
	_, output := s.Run("show", "-json", "plan")
	var plan tfjson.Plan
	if err := json.Unmarshal([]byte(output), &plan); err != nil {
		t.Fatalf("tofu show: %v\n%s", err, output)
	}
	changes := map[string]*tfjson.Change{}
	for _, c := range plan.ResourceChanges {
		changes[c.Address] = c.Change
	}
	return changes
}

// withUnknowns merges a plan's "after" and "after_unknown".
func withUnknowns(value, marks any) any {
	switch marks := marks.(type) {
	case bool:
		if marks {
			return unknown{}
		}
	case []any:
		elements, _ := value.([]any)
		for i := range min(len(elements), len(marks)) {
			elements[i] = withUnknowns(elements[i], marks[i])
		}
	case map[string]any:
		if members, ok := value.(map[string]any); ok {
			for name, mark := range marks {
				members[name] = withUnknowns(members[name], mark)
			}
		}
	}
	return value
}

func attributePath(path any) string {
	var names []string
	steps, _ := path.([]any)
	for _, step := range steps {
		if name, ok := step.(string); ok && name != elementKey(0) && name != elementKey(1) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}
