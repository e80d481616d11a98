// Package revision reads a module as it was in a git commit, without touching the work tree or the index.
package revision

import (
	"context"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A Revision is a module as it was in a commit.
type Revision struct {
	// Snapshot is nil when the commit has no module in that folder.
	Snapshot *workspace.Snapshot
	// Exported says that the snapshot is of a temporary folder. Otherwise it shares its unchanged files with the
	// current snapshot, and so may what was computed from them.
	Exported bool
	// Approximate says why the snapshot has today's dependencies in the place of its own, or is nil.
	Approximate error

	temporary string
}

// Close removes the temporary folder, after which the snapshot cannot read further dependencies.
func (r *Revision) Close() {
	if r.temporary != "" {
		_ = os.RemoveAll(r.temporary)
	}
}

// A Commit is a revision that a repository is known to have.
type Commit struct {
	repository
	id     string // "" for the HEAD of a branch that has no commit yet, which holds no files
	prefix string // the module's folder in the repository: "" or ending with a slash
}

// Resolve finds a revision in the repository that holds the module at root. Its errors name the remedy.
func Resolve(ctx context.Context, root, rev string) (*Commit, error) {
	r := repository{root}
	out, err := r.run(ctx, "rev-parse", "--is-shallow-repository", "--show-prefix")
	if err != nil {
		return nil, err
	}
	shallow, prefix, _ := strings.Cut(strings.TrimSuffix(out, "\n"), "\n")
	id, err := r.run(ctx, "rev-parse", "--verify", "--quiet", "--end-of-options", rev+"^{commit}")
	id = strings.TrimSpace(id)
	switch {
	case ctx.Err() != nil:
		return nil, ctx.Err()
	case err == nil && id != "" && !strings.Contains(id, "^"): // a range is printed with a ^
		return &Commit{r, id, prefix}, nil
	case (rev == "HEAD" || rev == "@") && r.beforeFirstCommit(ctx):
		return &Commit{r, "", prefix}, nil
	case shallow == "true":
		return nil, fmt.Errorf("this shallow clone lacks revision %q: run git fetch --unshallow --tags, or give actions/checkout fetch-depth: 0", rev)
	}
	return nil, fmt.Errorf("unknown revision %q: name one commit, branch or tag, and run git fetch --tags if it is on a remote", rev)
}

// A reader compares the current snapshot with a commit. Its maps are by path in the repository.
type reader struct {
	*Commit
	current *workspace.Snapshot
	commit  map[string]entry
	ignored map[string]bool
}

// Read returns the module of the current snapshot as it was in the commit. Examine the current snapshot first:
// the dependencies which that consults are the ones whose old versions are fetched.
func (c *Commit) Read(ctx context.Context, current *workspace.Snapshot) (*Revision, error) {
	return c.load(ctx, current, true)
}

// ReadAlone is like Read for a current snapshot that was not examined, and so shares nothing with it if it can.
// The result can be the current snapshot of a Read.
func (c *Commit) ReadAlone(ctx context.Context, current *workspace.Snapshot) (*Revision, error) {
	return c.load(ctx, current, false)
}

func (c *Commit) load(ctx context.Context, current *workspace.Snapshot, share bool) (_ *Revision, err error) {
	if c.id == "" {
		return &Revision{}, nil
	}
	r := &reader{Commit: c, current: current}
	r.commit, err = c.tree(ctx, c.id)
	if err != nil {
		return nil, err
	}
	r.ignored, err = c.ignored(ctx)
	if err != nil {
		return nil, err
	}
	revision := &Revision{}
	if !r.commit[r.prefix+"go.mod"].isFile() {
		return revision, nil
	}
	same, err := r.sameDependencies(ctx)
	if err != nil {
		return nil, err
	}
	if !same || !share {
		revision.Approximate = r.export(ctx, revision)
		if revision.Approximate == nil {
			return revision, nil
		}
		revision.Close()
	}
	revision.Snapshot, err = r.overlay(ctx)
	return revision, err
}

// files returns the current snapshot's files, by path in the repository.
func (r *reader) files() map[string]*workspace.File {
	files := map[string]*workspace.File{}
	all := r.current.Companions()
	for _, p := range r.current.Packages() {
		all = append(all, p.Files...)
	}
	for _, f := range all {
		if rel, err := filepath.Rel(r.current.Root, f.Path); err == nil {
			files[r.prefix+filepath.ToSlash(rel)] = f
		}
	}
	return files
}

// unversioned reports whether the commit has no say about the text of a current file: git ignores it, as it may
// generated code, or it is a link, or it lies in a submodule. The file then stands for its old self.
func (r *reader) unversioned(name string) bool {
	for at := name; at != "."; at = path.Dir(at) {
		if e, ok := r.commit[at]; ok {
			return !e.isFile()
		}
	}
	return r.ignored[name]
}

// overlay turns the current snapshot into the old one by editing the files that differ.
func (r *reader) overlay(ctx context.Context) (*workspace.Snapshot, error) {
	onDisk := func(name string) string {
		return filepath.Join(r.current.Root, filepath.FromSlash(strings.TrimPrefix(name, r.prefix)))
	}
	files := r.files()
	var removed []string
	for name, f := range files {
		if !r.commit[name].isFile() && !r.unversioned(name) {
			removed = append(removed, f.Path)
		}
	}
	differing := map[string]entry{}
	for name, e := range r.commit {
		if !e.isFile() || !r.inModule(name) {
			continue
		}
		if f := files[name]; f == nil || !e.holds(f.Text) {
			differing[name] = e
		}
	}
	texts := map[string]string{}
	err := r.read(ctx, differing, func(name, text string) error {
		texts[onDisk(name)] = text
		return nil
	})
	if err != nil {
		return nil, err
	}
	return r.current.EditAll(ctx, texts, removed)
}

// inModule reports whether a file of the commit is source or a companion of the module, and not of one that it vendors or nests.
func (r *reader) inModule(name string) bool {
	rel, below := strings.CutPrefix(name, r.prefix)
	if !below || !workspace.IsSource(rel) && !workspace.IsCompanion(rel) || strings.HasPrefix(rel, "vendor/") {
		return false
	}
	for dir := path.Dir(rel); dir != "."; dir = path.Dir(dir) {
		if r.commit[r.prefix+dir+"/go.mod"].isFile() {
			return false
		}
	}
	return true
}
