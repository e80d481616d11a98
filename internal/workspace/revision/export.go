package revision

import (
	"context"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"

	"golang.org/x/mod/modfile"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// moduleFiles are the files besides source that the go command needs to find a package.
var moduleFiles = []string{"go.mod", "go.sum", "go.work", "go.work.sum", "modules.txt"}

// sameDependencies reports whether the commit's code imports what it would under today's go.mod. A dependency
// matters because schemas take helpers and constants from it, and rules depend on the framework's version.
func (r *reader) sameDependencies(ctx context.Context) (bool, error) {
	for dir := r.prefix; dir != "."; {
		dir = path.Dir(dir)
		if r.commit[path.Join(dir, "go.work")].isFile() {
			return false, nil // its other members have changed as well
		}
	}
	data, err := workspace.ReadFile(filepath.Join(r.current.Root, "go.mod"))
	if err != nil {
		return false, err
	}
	same := false
	err = r.read(ctx, map[string]entry{"go.mod": r.commit[r.prefix+"go.mod"]}, func(name, text string) error {
		old, oldErr := modfile.Parse(name, []byte(text), nil)
		now, nowErr := modfile.Parse(name, data, nil)
		same = oldErr == nil && nowErr == nil && r.provides(now, old)
		return nil
	})
	return same, err
}

// provides reports whether now serves for every import that old was written for. Another version of a module
// serves if nothing was read from it, as nothing usually is from a cloud's API client.
func (r *reader) provides(now, old *modfile.File) bool {
	if old.Module == nil || now.Module == nil || old.Module.Mod.Path != now.Module.Mod.Path {
		return false
	}
	for _, need := range old.Require {
		matters := strings.HasPrefix(need.Mod.Path, workspace.FrameworkModule) || r.current.Consulted(need.Mod.Path)
		serves := func(have *modfile.Require) bool {
			return have.Mod == need.Mod || have.Mod.Path == need.Mod.Path && !matters
		}
		if !need.Indirect && !slices.ContainsFunc(now.Require, serves) {
			return false
		}
	}
	return slices.EqualFunc(old.Replace, now.Replace, func(a, b *modfile.Replace) bool {
		return a.Old == b.Old && a.New == b.New && a.New.Version != "" // a folder has no version, and may have changed
	})
}

// export loads the module from a temporary copy of the whole commit, so that go.work and replaced folders resolve.
func (r *reader) export(ctx context.Context, revision *Revision) (err error) {
	revision.temporary, err = os.MkdirTemp("", "tfpf-ls-")
	if err != nil {
		return err
	}
	top := revision.temporary
	write := func(name, text string) error {
		file := filepath.Join(top, filepath.FromSlash(name))
		if err := os.MkdirAll(filepath.Dir(file), 0o700); err != nil {
			return err
		}
		return os.WriteFile(file, []byte(text), 0o600)
	}
	wanted := map[string]entry{}
	for name, e := range r.commit {
		if e.isFile() && (workspace.IsSource(name) || r.inModule(name) || slices.Contains(moduleFiles, path.Base(name))) {
			wanted[name] = e
		}
	}
	if err := r.read(ctx, wanted, write); err != nil {
		return err
	}
	for name, f := range r.files() {
		if r.unversioned(name) {
			if err := write(name, f.Text); err != nil {
				return err
			}
		}
	}
	revision.Snapshot, err = workspace.Load(ctx, filepath.Join(top, filepath.FromSlash(r.prefix)), r.current.Options)
	revision.Exported = err == nil
	return err
}
