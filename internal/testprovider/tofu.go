package testprovider

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"
)

// An Outcome is how applying a configuration ends.
type Outcome string

// The outcomes.
const (
	Passes     Outcome = "passes"      // the apply succeeds, and the next plan is empty
	PlanError  Outcome = "plan-error"  // which includes a schema that does not load
	ApplyError Outcome = "apply-error" // the plan passed
	Unstable   Outcome = "unstable"    // the apply succeeds, but the next plan is not empty or fails
)

// A Step is a configuration, and what should come of applying it.
type Step struct {
	Config  string
	Outcome Outcome
	// Output is a regular expression for what OpenTofu prints, with each run of white space made one blank.
	Output string
}

// ParseStep reads a configuration whose comments say what to expect, as in `# before: apply-error inconsistent result`,
// where the rest of the line is [Step.Output]. Only comments with one of the labels count. Without any, it passes.
func ParseStep(config string, labels ...string) Step {
	expectation := regexp.MustCompile(`(?m)^# (?:` + strings.Join(labels, "|") + `): (\S+) ?(.*?)\r?$`)
	if m := expectation.FindStringSubmatch(config); m != nil {
		return Step{config, Outcome(m[1]), m[2]}
	}
	return Step{Config: config, Outcome: Passes}
}

// A Session is OpenTofu in a folder of its own, with one provider and no access to a registry.
type Session struct {
	t    testing.TB
	tofu string
	dir  string
	env  []string
}

// Start begins a session with one of the modules that the binary was built from.
func (b *Binary) Start(t testing.TB, module Files) *Session {
	t.Helper()
	tofu := Need(t, "tofu")
	dir := Files{
		"cli.tfrc":    fmt.Sprintf("provider_installation {\n  dev_overrides {\n    %q = %q\n  }\n}\n", Address, filepath.ToSlash(b.dir)),
		"versions.tf": fmt.Sprintf("terraform {\n  required_providers {\n    example = { source = %q }\n  }\n}\n", Address),
	}.Write(t)
	env := append(os.Environ(), "TF_CLI_CONFIG_FILE="+filepath.Join(dir, "cli.tfrc"), selector+"="+module.id(),
		"CHECKPOINT_DISABLE=1", "TF_IN_AUTOMATION=1", "TF_INPUT=0", "TF_CLI_ARGS=-no-color",
		"TF_LOG_SDK=off", "TF_LOG_SDK_FRAMEWORK=off", "TF_LOG_SDK_PROTO=off", // or the provider sends logs that nothing keeps
		"TF_DISABLE_PLUGIN_TLS=1") // making certificates takes longer than a plan
	return &Session{t, tofu, dir, env}
}

// Switch goes on with another of the binary's modules, as a user does who installs a new release.
func (s *Session) Switch(module Files) { s.env = append(s.env, selector+"="+module.id()) }

// Write puts a file into the session's folder.
func (s *Session) Write(name, text string) {
	s.t.Helper()
	if err := os.WriteFile(filepath.Join(s.dir, name), []byte(text), 0o644); err != nil {
		s.t.Fatal(err)
	}
}

// Run runs one OpenTofu command, and returns its exit status and all that it printed.
func (s *Session) Run(args ...string) (status int, output string) {
	s.t.Helper()
	cmd := exec.Command(s.tofu, args...)
	cmd.Dir, cmd.Env = s.dir, s.env
	out, err := cmd.CombinedOutput()
	if _, exited := errors.AsType[*exec.ExitError](err); err != nil && !exited {
		s.t.Fatal(err)
	}
	return cmd.ProcessState.ExitCode(), string(out)
}

// Apply applies configurations in order, each to the state that the last one left, and ends the test at the first
// that does not go as expected. It returns what OpenTofu printed for the last.
func (s *Session) Apply(steps ...Step) (output string) {
	s.t.Helper()
	for i, step := range steps {
		var outcome Outcome
		outcome, output = s.apply(step.Config)
		matched, err := regexp.MatchString(step.Output, strings.Join(strings.Fields(output), " "))
		if err != nil {
			s.t.Fatal(err)
		}
		if outcome != step.Outcome || !matched {
			s.t.Fatalf("step %d: got %s, want %s %s\n%s", i+1, outcome, step.Outcome, step.Output, output)
		}
	}
	return output
}

func (s *Session) apply(config string) (outcome Outcome, output string) {
	s.t.Helper()
	s.Write("main.tf", config)
	for _, stage := range []struct {
		failure Outcome
		args    []string
	}{
		{PlanError, []string{"plan", "-out=plan"}},
		{ApplyError, []string{"apply", "plan"}},
		{Unstable, []string{"plan", "-detailed-exitcode"}},
	} {
		status, printed := s.Run(stage.args...)
		output += printed
		if status != 0 {
			return stage.failure, output
		}
	}
	return Passes, output
}
