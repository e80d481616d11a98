package cli

import (
	"context"
	"fmt"
	"path/filepath"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace/revision"
)

// A side is one of the two versions that diff compares. Its snapshot may be of a temporary folder.
type side struct {
	*analysis.Report
	rev string // "" for the work tree
}

// analyzeSides reports on the module at two revisions, of which the newer may be "" for the work tree.
func (m *module) analyzeSides(ctx context.Context, oldRev, newRev string, opts analysis.Options) (old, now side, err error) {
	old.rev, now.rev = oldRev, newRev
	if newRev == "" {
		old.Report, now.Report, err = m.analyzeSince(ctx, oldRev, opts)
		return old, now, err
	}
	oldCommit, err := revision.Resolve(ctx, m.snapshot.Root, oldRev)
	if err != nil {
		return old, now, err
	}
	newer, err := m.readAlone(ctx, newRev)
	if err != nil {
		return old, now, err
	}
	defer newer.Close()
	old.Report, now.Report, err = m.analyzeAgainst(ctx, newer.Snapshot, oldCommit, oldRev, opts)
	return old, now, err
}

// readAlone reads a revision that has to hold the module.
func (m *module) readAlone(ctx context.Context, rev string) (*revision.Revision, error) {
	commit, err := revision.Resolve(ctx, m.snapshot.Root, rev)
	if err != nil {
		return nil, err
	}
	p := m.env.startProgress("reading " + rev)
	read, err := commit.ReadAlone(ctx, m.snapshot)
	p.stop()
	if err != nil {
		return nil, err
	}
	if read.Snapshot == nil {
		return nil, fmt.Errorf("%s has no %s, so there is nothing to compare with; the older revision goes first", rev, m.goMod())
	}
	m.noteApproximate(rev, read)
	return read, nil
}

// problems lists what could not be examined, with the paths that the files have in the work tree at root.
func (s side) problems(root string) []string {
	problems := problemsOf(s.Report)
	for i, problem := range problems {
		if s.rev != "" {
			problems[i] = "at " + s.rev + ": " + strings.ReplaceAll(problem, s.Snapshot.Root, root)
		}
	}
	return problems
}

// pathOf returns the path that one of the side's files has in the work tree at root.
func (s side) pathOf(f *workspace.File, root string) (string, bool) {
	if f == nil || s.Snapshot == nil || s.Snapshot.File(f.Path) != f {
		return "", false
	}
	rel, err := filepath.Rel(s.Snapshot.Root, f.Path)
	return filepath.Join(root, rel), err == nil
}
