package usage

import (
	pathpkg "path"
	"slices"
	"strings"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A suite is the tests of one folder. It tells which steps a string may end up in.
type suite struct {
	files     []*workspace.File
	declarers func() map[string]*workspace.File // by package-level name
	reached   func() map[holder]reach
}

// A reach has a bit for each kind of step that a holder may feed.
type reach uint8

const (
	passing       reach = 1 << iota // one that is expected to pass
	surelyPassing                   // and no branch or table on the way may keep it out of that
	failing                         // one that expects an error
	older                           // one that runs a released provider
)

func (x *Index) suite(dir string) *suite {
	known, ok := x.suites.Load(dir)
	if !ok {
		s := &suite{files: slices.DeleteFunc(slices.Clone(x.filesIn(dir)), func(f *workspace.File) bool { return !f.IsGo() })}
		s.declarers, s.reached = sync.OnceValue(s.findDeclarers), sync.OnceValue(s.followSteps)
		known, _ = x.suites.LoadOrStore(dir, s)
	}
	return known.(*suite)
}

func (s *suite) findDeclarers() map[string]*workspace.File {
	declarers := map[string]*workspace.File{}
	for _, f := range s.files {
		for _, d := range f.Decls {
			for _, declared := range d.Names {
				if d.Recv == "" {
					declarers[declared] = f
				}
			}
		}
	}
	return declarers
}

// valueOf returns the string that a package-level name stands for, or nil.
func (s *suite) valueOf(name string) text {
	if f := s.declarers()[name]; f != nil {
		return derived(f, readStrings)[name]
	}
	return nil
}

// followSteps follows what each step is made from.
func (s *suite) followSteps() map[holder]reach {
	reached := map[holder]reach{}
	sources, steps := map[holder][]source{}, map[holder]reach{}
	for _, f := range s.files {
		feeds := derived(f, readFeeds)
		for h, from := range feeds.sources {
			sources[h] = append(sources[h], from...)
		}
		for h, r := range feeds.steps {
			steps[h] = r
		}
	}
	var spread func(h holder, r reach)
	spread = func(h holder, r reach) {
		if r&^reached[h] == 0 {
			return
		}
		reached[h] |= r
		for _, from := range sources[h] {
			spread(from.holder, r.through(from))
		}
	}
	for h, r := range steps {
		spread(h, r)
	}
	return reached
}

func (r reach) through(from source) reach {
	if from.conditional {
		return r &^ surelyPassing
	}
	return r
}

func (r reach) purpose() purpose {
	switch {
	case r&surelyPassing != 0 || r == passing:
		return working
	case r&older != 0:
		return outdated
	}
	return unclear
}

// purposeOfCode judges a string or a check. A string that feeds no step may be for anything, while a check is for one.
func (s *suite) purposeOfCode(at place) purpose {
	from := derived(at.span.File, readFeeds).holding(at.span.Start)
	r := s.reached()[from.holder].through(from)
	if r == 0 && at.isCheck {
		return working
	}
	return r.purpose()
}

// purposeOfData judges a file by its name within the test data. A step may name it, or a folder above it.
func (s *suite) purposeOfData(name string) purpose {
	var r reach
	for ; name != "."; name = pathpkg.Dir(name) {
		r |= s.reached()[dataHolder(name)]
	}
	return r.purpose()
}

// dataHolder stands for a file or folder of test data, given any path that leads to it.
func dataHolder(name string) holder {
	if _, below, ok := strings.Cut(name, "testdata/"); ok {
		name = below
	}
	return holder{name: "testdata/" + pathpkg.Clean(name)}
}
