package workspace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"golang.org/x/tools/go/packages"
)

// A goTool is the user's go command, as it behaves in one module.
type goTool struct {
	dir      string
	env      []string // besides that of this process
	build    build.Context
	workFile string // "" when no go.work is in force
	readonly bool   // GOFLAGS would let go list edit go.mod
	opts     Options
}

// StallTime is how long a go command may run before the user should hear of it.
const StallTime = 10 * time.Second

// Stalled words that for a command that [Options.Running] was told of.
func Stalled(command, root string, after time.Duration) string {
	return fmt.Sprintf("%s has not answered for %v in %s: it may be downloading modules, or be stuck", command, after, root)
}

// announce tells whoever listens that a go command begins, and returns what to call when it is over.
func (t *goTool) announce(verb string) (ended func()) {
	if t.opts.Running == nil {
		return func() {}
	}
	return t.opts.Running("go " + verb)
}

// configure asks the go command for its settings, wherever they come from, and adds tags to its own.
func (t *goTool) configure(ctx context.Context, tags []string) error {
	var env struct{ GOFLAGS, GOWORK string }
	if err := t.ask(ctx, &env, "env", "-json", "GOFLAGS", "GOWORK"); err != nil {
		return err
	}
	if env.GOWORK != "off" {
		t.workFile = env.GOWORK
	}
	for flag := range strings.FieldsSeq(env.GOFLAGS) {
		if mode, ok := strings.CutPrefix(strings.Trim(flag, `"'-`), "mod="); ok {
			t.readonly = mode == "mod"
		}
	}
	t.build = build.Context{Compiler: "gc"}
	if err := t.ask(ctx, &t.build, "list", "-m", "-mod=readonly", "-f", contextAsJSON); err != nil {
		return err
	}
	t.build.BuildTags = append(t.build.BuildTags, tags...)
	return nil
}

// contextAsJSON is a template for go list that prints all that decides which files are in the build.
const contextAsJSON = `{{define "list"}}[{{range $i, $tag := .}}{{if $i}},{{end}}{{printf "%q" $tag}}{{end}}]{{end}}
{{with context}}{
	"GOOS": "{{.GOOS}}", "GOARCH": "{{.GOARCH}}", "CgoEnabled": {{.CgoEnabled}},
	"BuildTags": {{template "list" .BuildTags}},
	"ToolTags": {{template "list" .ToolTags}},
	"ReleaseTags": {{template "list" .ReleaseTags}}
}{{end}}`

// packagesConfig returns the settings under which go/packages sees the module as we do, and leaves go.mod alone.
func (t *goTool) packagesConfig(ctx context.Context, mode packages.LoadMode) *packages.Config {
	config := &packages.Config{Context: ctx, Mode: mode, Dir: t.dir, Env: slices.Concat(os.Environ(), t.env, []string{"GOPACKAGESDRIVER=off"})}
	if t.readonly {
		config.BuildFlags = append(config.BuildFlags, "-mod=readonly")
	}
	if len(t.build.BuildTags) > 0 {
		config.BuildFlags = append(config.BuildFlags, "-tags="+strings.Join(t.build.BuildTags, ","))
	}
	return config
}

// find locates packages without loading their imports. A package that is missing is no error.
func (t *goTool) find(ctx context.Context, importPaths []string) ([]*packages.Package, error) {
	if err := refuseSpecial(t.inputs()...); err != nil {
		return nil, err
	}
	type result struct {
		found []*packages.Package
		err   error
	}
	// Once cancelled, go/packages gives the go command time to end before it returns.
	r, err := Await(ctx, func() result {
		defer t.announce("list")()
		if ctx.Err() != nil { // go/packages might start the command all the same, when nobody waits for it any more
			return result{}
		}
		found, err := packages.Load(t.packagesConfig(ctx, packages.NeedName|packages.NeedFiles|packages.NeedModule), importPaths...)
		return result{found, err}
	})
	if err := cmp.Or(err, ctx.Err()); err != nil {
		return nil, err
	}
	if r.err != nil {
		return nil, t.failure("list", strings.TrimPrefix(r.err.Error(), "err: exit status 1: stderr: "))
	}
	return r.found, nil
}

// inputs returns the files that the go command opens before it does anything, and would wait on if one were a pipe.
func (t *goTool) inputs() []string {
	paths := []string{filepath.Join(t.dir, "go.mod"), filepath.Join(t.dir, "go.sum"), filepath.Join(t.dir, "vendor", "modules.txt")}
	work := cmp.Or(t.workFile, os.Getenv("GOWORK"))
	if work == "" || work == "auto" {
		work = filepath.Join(nearest(t.dir, "go.work"), "go.work")
	}
	if filepath.IsAbs(work) {
		paths = append(paths, work, work+".sum")
	}
	return paths
}

// ask runs the go command, and decodes the first JSON value that it prints.
func (t *goTool) ask(ctx context.Context, answer any, args ...string) error {
	if err := refuseSpecial(t.inputs()...); err != nil {
		return err
	}
	defer t.announce(args[0])()
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.WaitDelay = time.Second // once it is cancelled, a child of it may keep its output open
	cmd.Dir = t.dir
	cmd.Env = append(cmd.Environ(), t.env...)
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return errors.New("the go command is not on PATH: install Go, or add its bin folder to PATH")
	case errors.As(err, &exit):
		return t.failure(args[0], string(exit.Stderr))
	case err != nil:
		return err
	}
	if err := json.NewDecoder(bytes.NewReader(out)).Decode(answer); err != nil {
		return fmt.Errorf("reading the output of go %s: %w", args[0], err)
	}
	return nil
}

func (t *goTool) failure(verb, stderr string) error {
	return fmt.Errorf("go %s failed in %s: %s", verb, t.dir, oneLine(stderr))
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
