package main

import (
	"cmp"
	"maps"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"go.yaml.in/yaml/v3"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// An action runs the steps of action.yml as GitHub's runner does.
type action struct {
	Inputs map[string]struct{ Default string }
	Runs   struct{ Steps []actionStep }

	root, temporary string
}

type actionStep struct {
	Run string
	Dir string `yaml:"working-directory"`
	Env map[string]string
}

// values are those of a workflow's expressions, such as inputs.base.
type values map[string]string

var expression = regexp.MustCompile(`\$\{\{ (\S+) \}\}`)

// buildAction runs the action's first step, which installs the program.
func buildAction(t *testing.T) *action {
	t.Helper()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	a := &action{root: root, temporary: t.TempDir()}
	text, err := os.ReadFile(filepath.Join(root, "action.yml"))
	if err := cmp.Or(err, yaml.Unmarshal(text, a)); err != nil {
		t.Fatal(err)
	}
	a.run(t, a.Runs.Steps[0], root, nil).exits(0)
	return a
}

func (a *action) run(t *testing.T, step actionStep, checkout string, given values) result {
	t.Helper()
	all := values{"github.action_path": a.root}
	for name, input := range a.Inputs {
		all["inputs."+name] = input.Default
	}
	maps.Copy(all, given)
	expand := func(text string) string {
		return expression.ReplaceAllStringFunc(text, func(e string) string { return all[expression.FindStringSubmatch(e)[1]] })
	}
	cmd := exec.CommandContext(t.Context(), testprovider.Need(t, "bash"), "--noprofile", "--norc", "-eo", "pipefail", "-c", expand(step.Run))
	cmd.Dir = expand(step.Dir)
	if !filepath.IsAbs(cmd.Dir) {
		cmd.Dir = filepath.Join(checkout, cmd.Dir)
	}
	pathFile := filepath.Join(a.temporary, "path")
	added, _ := os.ReadFile(pathFile)
	cmd.Env = append(cmd.Environ(),
		"PATH="+strings.ReplaceAll(string(added), "\n", string(os.PathListSeparator))+os.Getenv("PATH"),
		"RUNNER_TEMP="+a.temporary, "GITHUB_PATH="+pathFile, "GITHUB_STEP_SUMMARY="+filepath.Join(a.temporary, "summary"),
		"GITHUB_WORKSPACE="+checkout, "GITHUB_BASE_REF="+all["github.base_ref"])
	for name, value := range step.Env {
		cmd.Env = append(cmd.Env, name+"="+expand(value))
	}
	var stdout, stderr strings.Builder
	cmd.Stdout, cmd.Stderr = &stdout, &stderr
	if err := cmd.Run(); cmd.ProcessState == nil {
		t.Fatal(err)
	}
	return result{t, []string{"action"}, cmd.ProcessState.ExitCode(), stdout.String(), stderr.String()}
}

// check runs the action's second step on a repository.
func (a *action) check(r repository, event, inputs values) result {
	r.t.Helper()
	given := values{"inputs.working-directory": filepath.Base(r.dir)}
	maps.Copy(given, event)
	maps.Copy(given, inputs)
	return a.run(r.t, a.Runs.Steps[1], r.top, given)
}

func TestAction(t *testing.T) {
	t.Parallel()
	a := buildAction(t)
	pullRequest := values{"github.base_ref": "release/1"}
	mergeGroup := values{"github.event.merge_group.base_ref": "refs/heads/release/1"}
	branch := func(r repository) { git(r.t, r.top, "update-ref", "refs/remotes/origin/release/1", "HEAD") }

	for name, event := range map[string]values{"pull request": pullRequest, "merge queue": mergeGroup} {
		t.Run(name, func(t *testing.T) {
			r := newRepository(t, safeError+clean)
			a.check(r, event, nil).exits(2).prints("fetch-depth: 0")
			branch(r)
			a.check(r, event, nil).exits(0).omits("::error")
			a.check(r, event, values{"inputs.only-new": "false"}).exits(1).prints("default-without-computed")

			r.become(safeError + unsafeError)
			r.commit()
			git(t, r.top, "commit", "--quiet", "--allow-empty", "-m", "Behind it in the queue")
			a.check(r, event, nil).exits(1).prints("invalid-flags", "### Breaking changes").omits("default-without-computed")
			a.check(r, event, values{"inputs.fail-on": "never", "inputs.breaking": "report"}).exits(0).prints("::warning title=tfpf-ls diff")
			a.check(r, event, values{"inputs.base": "HEAD"}).exits(0)
		})
	}

	t.Run("push", func(t *testing.T) {
		a.check(newRepository(t, safeError), nil, nil).exits(1).prints("default-without-computed").omits("schema changes")
	})

	t.Run("tags", func(t *testing.T) {
		const source = `"title": title(),
-- internal/provider/free.go --
//go:build !paid

package provider

import "github.com/hashicorp/terraform-plugin-framework/resource/schema"

func title() schema.Attribute { return schema.StringAttribute{Optional: true} }
`
		r := newRepository(t, source)
		paid := strings.Replace(testprovider.Read(t, r.dir)["internal/provider/free.go"], "!paid", "paid", 1)
		write(t, r.dir, "internal/provider/paid.go", paid)
		r.commit()
		branch(r)
		write(t, r.dir, "internal/provider/paid.go", strings.Replace(paid, "Optional", "Required", 1))
		r.commit()
		a.check(r, pullRequest, nil).exits(0)
		for _, args := range []string{"--tags paid", "--select all --tags=other,paid ./...", "--tags paid\n--tags other"} {
			a.check(r, pullRequest, values{"inputs.args": args}).exits(1).prints("`example_thing.title` is now required")
		}
	})
}

func TestAnnotationMessageHasPlaceAndRule(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, unsafeError)
	place, _, _ := strings.Cut(execute(t, dir, "check", "--format", "concise").stdout, " ")
	execute(t, dir, "check", "--format", "github").prints("::"+place+` "name" is both`, " [invalid-flags]%0A")
}
