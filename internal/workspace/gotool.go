package workspace

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"go/build"
	"go/version"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"
)

// A goTool is the user's go command, as it behaves in one module.
type goTool struct {
	dir      string
	build    build.Context
	workFile string
	readonly bool // GOFLAGS would let go list edit go.mod
}

func newGoTool(ctx context.Context, dir string, tags []string) (*goTool, error) {
	t := &goTool{dir: dir, build: build.Default}
	out, err := t.run(ctx, "env", "-json", "GOOS", "GOARCH", "GOFLAGS", "GOVERSION", "GOWORK")
	if err != nil {
		return nil, err
	}
	var env struct{ GOOS, GOARCH, GOFLAGS, GOVERSION, GOWORK string }
	if err := json.Unmarshal(out, &env); err != nil {
		return nil, fmt.Errorf("reading the output of go env: %w", err)
	}
	t.workFile = env.GOWORK
	t.build.GOOS, t.build.GOARCH, t.build.BuildTags = env.GOOS, env.GOARCH, slices.Clone(tags)
	for _, flag := range strings.Fields(env.GOFLAGS) {
		switch name, value, _ := strings.Cut(strings.TrimLeft(flag, "-"), "="); name {
		case "mod":
			t.readonly = value == "mod"
		case "tags":
			t.build.BuildTags = append(t.build.BuildTags, strings.Split(value, ",")...)
		}
	}
	// The user's Go may be newer than the one that built this program.
	for minor := len(t.build.ReleaseTags) + 1; ; minor++ {
		tag := fmt.Sprintf("go1.%d", minor)
		if version.Compare(tag, version.Lang(env.GOVERSION)) > 0 {
			return t, nil
		}
		t.build.ReleaseTags = append(slices.Clip(t.build.ReleaseTags), tag)
	}
}

// flags returns the build flags under which the go command sees the module as we do, and leaves go.mod alone.
func (t *goTool) flags() (flags []string) {
	if t.readonly {
		flags = append(flags, "-mod=readonly")
	}
	if len(t.build.BuildTags) > 0 {
		flags = append(flags, "-tags="+strings.Join(t.build.BuildTags, ","))
	}
	return flags
}

// listed is what go list says of one import path.
type listed struct {
	ImportPath string
	Dir        string
	Module     *listedModule
	Error      *struct{ Err string }
}

type listedModule struct {
	Path    string
	Version string
	Main    bool
	Replace *listedModule
}

// find locates packages without loading their imports. A package that is missing is no error.
func (t *goTool) find(ctx context.Context, importPaths []string) ([]listed, error) {
	args := []string{"list", "-e", "-find", "-json=ImportPath,Dir,Module,Error"}
	out, err := t.run(ctx, slices.Concat(args, t.flags(), []string{"--"}, importPaths)...)
	if err != nil {
		return nil, err
	}
	var found []listed
	for decoder := json.NewDecoder(bytes.NewReader(out)); decoder.More(); {
		var l listed
		if err := decoder.Decode(&l); err != nil {
			return nil, fmt.Errorf("reading the output of go list: %w", err)
		}
		found = append(found, l)
	}
	return found, nil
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

func (t *goTool) run(ctx context.Context, args ...string) ([]byte, error) {
	if err := refuseSpecial(t.inputs()...); err != nil {
		return nil, err
	}
	cmd := exec.CommandContext(ctx, "go", args...)
	cmd.Dir = t.dir
	out, err := cmd.Output()
	var exit *exec.ExitError
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case errors.Is(err, exec.ErrNotFound):
		return nil, errors.New("the go command is not on PATH: install Go, or add its bin folder to PATH")
	case errors.As(err, &exit):
		return nil, fmt.Errorf("go %s failed in %s: %s", args[0], t.dir, oneLine(string(exit.Stderr)))
	}
	return out, err
}

func oneLine(s string) string { return strings.Join(strings.Fields(s), " ") }
