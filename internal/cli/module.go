package cli

import (
	"context"
	"errors"
	"fmt"
	"iter"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/config"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A module is one Go module that the arguments reach. It is examined whole, and its targets choose what is reported.
type module struct {
	env      *Env
	config   config.Config
	snapshot *workspace.Snapshot
	analyzer analysis.Analyzer
	targets  []target
}

// A loader reads each module once, however many arguments reach it.
type loader struct {
	env     *Env
	tags    []string
	modules []*module
}

// load returns the modules that the arguments name, by default the one that holds the current directory.
func (e *Env) load(ctx context.Context, args, tags []string) ([]*module, error) {
	if len(args) == 0 {
		args = []string{"./..."}
	}
	l := &loader{env: e, tags: tags}
	for _, arg := range args {
		t, err := l.resolve(ctx, arg)
		if err != nil {
			return nil, err
		}
		m, err := l.open(ctx, t.base)
		if err != nil {
			return nil, err
		}
		m.targets = append(m.targets, t)
	}
	modules := slices.DeleteFunc(l.modules, func(m *module) bool { return len(m.targets) == 0 })
	for _, m := range modules {
		if err := m.checkTargets(); err != nil {
			return nil, err
		}
	}
	return modules, nil
}

func (l *loader) resolve(ctx context.Context, arg string) (target, error) {
	t, onDisk, err := l.env.pathTarget(arg)
	if onDisk || err != nil {
		return t, err
	}
	if _, err := workspace.FindRoot(l.env.Dir); err != nil {
		return t, fmt.Errorf("%s does not exist, and there is %w", arg, err)
	}
	current, err := l.open(ctx, l.env.Dir)
	if err != nil {
		return t, err
	}
	return importTarget(current.snapshot, arg)
}

func (l *loader) open(ctx context.Context, dir string) (*module, error) {
	root, err := workspace.FindRoot(dir)
	if err != nil {
		return nil, err
	}
	if i := slices.IndexFunc(l.modules, func(m *module) bool { return m.snapshot.Root == root }); i >= 0 {
		return l.modules[i], nil
	}
	m := &module{env: l.env}
	m.config, err = config.Load(root)
	if err != nil {
		return nil, err
	}
	tags, err := config.SplitTags(strings.Join(l.tags, ","))
	if err != nil {
		return nil, fmt.Errorf("--tags: %w", err)
	}
	defer l.env.startProgress("loading").stop()
	m.snapshot, err = workspace.Load(ctx, root, workspace.Options{Tags: slices.Concat(m.config.Tags, tags), Running: l.env.noteStalls(root)})
	if err != nil {
		return nil, err
	}
	l.modules = append(l.modules, m)
	return m, nil
}

// noteStalls returns a [workspace.Options.Running] that names a go command which is slow to end.
func (e *Env) noteStalls(root string) func(command string) (ended func()) {
	return func(command string) func() {
		timer := time.AfterFunc(workspace.StallTime, func() { e.note("%s", workspace.Stalled(command, root, workspace.StallTime)) })
		return func() { timer.Stop() }
	}
}

// checkTargets keeps an argument that covers nothing from passing as clean. A shell's *.go takes in files
// that the build leaves out, so those are an error only when there is nothing else.
func (m *module) checkTargets() error {
	if !m.snapshot.UsesFramework() {
		m.noteIdle()
		return nil
	}
	files := slices.Collect(filesOf(m.snapshot))
	for _, t := range m.targets {
		switch {
		case slices.ContainsFunc(files, t.covers), slices.ContainsFunc(m.snapshot.Companions(), t.covers):
		case t.file == "":
			return fmt.Errorf("%s matches no package of %s", t.arg, m.snapshot.ModulePath)
		case !slices.ContainsFunc(files, m.covers) && !slices.ContainsFunc(m.snapshot.Companions(), m.covers):
			return fmt.Errorf("%s is not part of the provider's build, tests or docs: it lies outside ./..., or needs --tags", t.arg)
		case workspace.IsSource(t.file):
			m.env.note("%s was not examined: it is not part of the provider's build", t.arg)
		}
	}
	return nil
}

// noteIdle explains the silence on a module that is no framework provider, unless a part of it could not be read.
func (m *module) noteIdle() {
	if len(m.snapshot.Problems()) == 0 {
		m.env.note("nothing to check: %s does not use terraform-plugin-framework", m.snapshot.ModulePath)
	}
}

// noteEmpty keeps a provider that was not recognised at all from passing as clean.
func (m *module) noteEmpty(r *analysis.Report) {
	if s := r.Snapshot; len(r.Types) == 0 && s.UsesFramework() {
		m.env.note("found no provider, resource or data source in %s, which uses terraform-plugin-framework %s", s.ModulePath, s.FrameworkVersion)
	}
}

// noteUnfollowed keeps the types that were never found from passing as clean.
func (m *module) noteUnfollowed(r *analysis.Report) {
	for _, gap := range slices.Compact(slices.Clone(r.Unfollowed)) {
		m.env.note("%s: too complex to follow, so the types that it makes or lists may not be checked", m.env.position(gap.Span).place())
	}
}

func filesOf(s *workspace.Snapshot) iter.Seq[*workspace.File] {
	return func(yield func(*workspace.File) bool) {
		for _, p := range s.Packages() {
			for _, f := range p.Files {
				if !yield(f) {
					return
				}
			}
		}
	}
}

func (m *module) analyze(ctx context.Context, label string, s *workspace.Snapshot, opts analysis.Options) (*analysis.Report, error) {
	p := m.env.startProgress(label)
	defer p.stop()
	opts.Progress = p.set
	return m.analyzer.Analyze(ctx, s, opts)
}

// covers reports whether the arguments name a file.
func (m *module) covers(f *workspace.File) bool {
	return f != nil && slices.ContainsFunc(m.targets, func(t target) bool { return t.covers(f) })
}

// coversFinding reports whether the arguments name either half of a mistake.
func (m *module) coversFinding(f *hints.Finding) bool {
	return m.covers(f.Span.File) || slices.ContainsFunc(f.Related, func(r hints.Related) bool { return m.covers(r.Span.File) })
}

// types returns the types that have code in the files which the arguments name, sorted by address.
func (m *module) types(r *analysis.Report) []*schemaindex.Type {
	involved, whole := map[*schemaindex.Type]bool{}, true
	for f := range filesOf(r.Snapshot) {
		if !m.covers(f) {
			whole = false
			continue
		}
		for _, t := range r.Involving(f) {
			involved[t] = true
		}
	}
	return slices.DeleteFunc(slices.Clone(r.Types), func(t *schemaindex.Type) bool {
		return !whole && !involved[t] && !m.covers(t.Decl.File) && !m.covers(t.Schema.Root.Literal.File)
	})
}

// problemsOf lists what a report could not examine.
func problemsOf(r *analysis.Report) []string {
	return slices.Compact(slices.Sorted(slices.Values(r.Problems)))
}

// conclude ends a command whose results have been printed. Whatever they were, it fails if they are incomplete.
func (e *Env) conclude(problems []string, found bool) error {
	for _, problem := range problems {
		e.note("%s", strings.TrimPrefix(problem, e.Dir+string(filepath.Separator)))
	}
	switch {
	case len(problems) > 0:
		return errors.New("the result is incomplete, because not all the code was examined")
	case found:
		return ErrFound
	}
	return nil
}
