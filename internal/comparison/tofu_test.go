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

// A result is what OpenTofu did with one configuration of an instance.
type result struct {
	config, stored, planned any // config is set only for a trial
	actions                 tfjson.Actions
	replacePaths            []string // as attribute paths, without indexes
	planErrors, applyErrors []failure
}

func (r *result) errors() []failure { return slices.Concat(r.planErrors, r.applyErrors) }

// A failure is an error, or a plan that the user did not ask for.
type failure struct {
	title      string
	attributes []string // paths without indexes; an error has one at most
	detail     string
}

// The titles of failures.
const (
	leftUnknown  = "Provider returned invalid result object after apply"
	inconsistent = "Provider produced inconsistent result after apply"
	planChanged  = "Provider produced inconsistent final plan"
	unsettled    = "the next plan is not empty"
	replaced     = "it is replaced"
)

// An instance is a resource in a configuration.
type instance interface {
	comparable
	address() string
}

// planAll plans one configuration of each instance, all in one run of OpenTofu.
func planAll[I instance](t *testing.T, s *testprovider.Session, instances []I, write func([]I)) map[I]*result {
	t.Helper()
	results := map[I]*result{}
	if len(instances) == 0 {
		return results
	}
	// One error spoils the whole plan, so it is made again without the instances that had one.
	for planned := false; !planned; {
		write(instances)
		refusals := errorsOf(t, s, "plan", "-json", "-refresh=false", "-out=plan")
		instances = slices.DeleteFunc(slices.Clone(instances), func(i I) bool {
			results[i] = &result{planErrors: refusals[i.address()]}
			return results[i].planErrors != nil
		})
		planned = len(refusals) == 0
	}
	changes := changesOf(t, s)
	for _, i := range instances {
		r, c := results[i], changes[i.address()]
		r.stored, r.planned, r.actions = c.Before, withUnknowns(c.After, c.AfterUnknown), c.Actions
		for _, path := range c.ReplacePaths {
			r.replacePaths = append(r.replacePaths, attributePath(path))
		}
	}
	return results
}

// apply applies the plan that gave some results, and adds its errors to them.
func apply[I instance](t *testing.T, s *testprovider.Session, results map[I]*result) map[I]*result {
	t.Helper()
	if len(results) > 0 {
		failures := errorsOf(t, s, "apply", "-json", "plan")
		for i, r := range results {
			r.applyErrors = failures[i.address()]
		}
	}
	return results
}

// planTrials plans one configuration of each trial.
func planTrials(t *testing.T, s *testprovider.Session, trials []*trial, configOf func(*trial) map[string]any, later bool) map[*trial]*result {
	t.Helper()
	results := planAll(t, s, trials, func(some []*trial) { s.Write("main.tf.json", configuration(t, some, configOf, later)) })
	for trial, r := range results {
		r.config = configOf(trial)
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

// errorsOf runs a command, and returns its errors by the address of their resource.
func errorsOf(t *testing.T, s *testprovider.Session, args ...string) map[string][]failure {
	t.Helper()
	status, output := s.Run(args...)
	failures := map[string][]failure{}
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
		f := failure{title: d.Summary, detail: d.Detail}
		if m := blamedPath.FindStringSubmatch(d.Detail); m != nil {
			f.attributes = []string{strings.Trim(index.ReplaceAllString(m[1], ""), ".")}
		}
		failures[address] = append(failures[address], f)
	}
	if status != 0 && len(failures) == 0 {
		t.Fatalf("tofu %s: %s", args[0], output)
	}
	return failures
}

var (
	instanceAddress = regexp.MustCompile(`example_r\d+\.t\d+`)
	blamedPath      = regexp.MustCompile(`(?:unknown value for example_r\d+\.t\d+|new value(?::| for) )((?:\.\w+|\[[^]]*\])+)`)
	index           = regexp.MustCompile(`\[[^]]*\]`)
)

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

// attributeName tells the names that the generator gives to attributes from the keys of a map.
var attributeName = regexp.MustCompile(`^([a-c]\d.*|` + key + `|` + touch + `)$`)

func attributePath(path any) string {
	var names []string
	steps, _ := path.([]any)
	for _, step := range steps {
		if name, ok := step.(string); ok && attributeName.MatchString(name) {
			names = append(names, name)
		}
	}
	return strings.Join(names, ".")
}
