package workspace

import (
	"context"
	"errors"
	"fmt"
	"go/build"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
)

// MaxFileSize is the size in bytes above which a source file is left out, with a problem that names it.
const MaxFileSize = 32 << 20

// A stamp tells one version of a file on disk from the next.
type stamp struct {
	size, modified int64
	special        bool // see [isSpecial]
}

func stampOf(path string) (stamp, error) {
	info, err := os.Stat(path)
	if err != nil {
		return stamp{}, err
	}
	return stamp{info.Size(), info.ModTime().UnixNano(), isSpecial(info)}, nil
}

// A source is what a directory entry was read as.
type source struct {
	stamp   stamp // zero for an overlay
	text    string
	file    *File  // nil when the build leaves it out
	aside   *aside // set in its place
	problem string
}

// An overlay stands in for a file on disk.
type overlay struct {
	text    string
	removed bool
}

// IsSource reports whether a file name is that of Go source which could be part of a provider.
func IsSource(path string) bool {
	name := filepath.Base(path)
	return strings.HasSuffix(name, ".go") && !strings.HasSuffix(name, "_test.go") && !hidden(name)
}

func hidden(name string) bool { return strings.HasPrefix(name, ".") || strings.HasPrefix(name, "_") }

// SkipsDir reports whether the pattern ./... passes over a directory, as it does over testdata and nested modules.
func SkipsDir(dir string) bool {
	if skipsName(filepath.Base(dir)) {
		return true
	}
	_, err := os.Stat(filepath.Join(dir, "go.mod"))
	return err == nil
}

// ignores reports whether an ignore directive of go.mod covers a folder. One that starts with "./" names a folder
// from the module's root, and any other names it at any depth.
func (s *Snapshot) ignores(dir string) bool {
	fromRoot := filepath.ToSlash(strings.TrimPrefix(dir, s.Root)) + "/"
	return slices.ContainsFunc(s.modules.ignored, func(pattern string) bool {
		pattern, anchored := strings.CutPrefix(filepath.ToSlash(pattern), "./")
		pattern = strings.TrimSuffix("/"+strings.TrimPrefix(pattern, "/"), "/") + "/"
		return strings.HasPrefix(fromRoot, pattern) || !anchored && strings.Contains(fromRoot, pattern)
	})
}

// readPackage reads a directory, taking from old each file that has not changed. Once ctx is cancelled the
// result may lack files, and must not be kept.
func (s *Snapshot) readPackage(ctx context.Context, importPath, dir string, old *Package) *Package {
	var known map[string]source
	if old != nil {
		known = old.sources
	}
	names := map[string]bool{}
	entries, _ := os.ReadDir(dir) // a directory may exist only in overlays, and list reports an unreadable one
	for _, entry := range entries {
		names[entry.Name()] = !entry.IsDir()
	}
	for path := range s.overlays {
		if filepath.Dir(path) == dir {
			names[filepath.Base(path)] = true
		}
	}
	sources := map[string]source{}
	for name, isFile := range names {
		if isFile && IsSource(name) && ctx.Err() == nil {
			if src, exists := s.readSource(importPath, filepath.Join(dir, name), known[name]); exists {
				sources[name] = src
			}
		} else if test, ok := s.companions.byPath[filepath.Join(dir, name)]; ok && IsTest(name) {
			sources[name] = test
		}
	}
	return s.packageOf(importPath, dir, sources, old)
}

// packageOf returns old itself when sources are the ones it has.
func (s *Snapshot) packageOf(importPath, dir string, sources map[string]source, old *Package) *Package {
	if old != nil && maps.Equal(old.sources, sources) {
		return old
	}
	var files []*File
	for _, src := range sources {
		if src.file != nil {
			files = append(files, src.file)
		}
	}
	p := NewPackage(importPath, files...)
	p.Dir, p.Local, p.sources = dir, s.isLocal(importPath, dir), sources
	return p
}

func (s *Snapshot) readSource(importPath, path string, old source) (src source, exists bool) {
	if o, ok := s.overlays[path]; ok {
		return s.sourceOf(importPath, path, o.text, stamp{}, old), !o.removed
	}
	now, err := stampOf(path)
	if err == nil && now == old.stamp {
		return old, true
	}
	if now.size > MaxFileSize {
		return tooLarge(path, now), true
	}
	var text string
	if err == nil {
		text, err = readText(path, now)
	}
	if err != nil {
		return source{problem: fmt.Sprintf("a file was not examined: %v", err)}, !errors.Is(err, fs.ErrNotExist)
	}
	return s.sourceOf(importPath, path, text, now, old), true
}

// readText reads a file into a string without the copy that a conversion would make.
func readText(path string, now stamp) (string, error) {
	if now.special {
		return "", notRegular(path)
	}
	f, err := openWithoutWaiting(path)
	if err != nil {
		return "", err
	}
	defer func() { _ = f.Close() }() // it was only read
	buffer := copyBuffers.Get().(*[copyBufferSize]byte)
	defer copyBuffers.Put(buffer)
	var text strings.Builder
	text.Grow(int(now.size))
	_, err = io.CopyBuffer(&text, io.LimitReader(f, MaxFileSize+1), buffer[:])
	return text.String(), err
}

const copyBufferSize = 64 << 10

var copyBuffers = sync.Pool{New: func() any { return new([copyBufferSize]byte) }}

func tooLarge(path string, now stamp) source {
	return source{stamp: now, problem: fmt.Sprintf("%s was not examined: it is larger than %d MiB", path, MaxFileSize>>20)}
}

func (s *Snapshot) sourceOf(importPath, path, text string, now stamp, old source) source {
	if len(text) > MaxFileSize {
		return tooLarge(path, now)
	}
	if (old.file != nil || old.aside != nil) && old.text == text {
		old.stamp = now
		return old
	}
	if file := NewFile(path, importPath, text); inBuild(s.tool.build, file) && (s.tool.build.CgoEnabled || !file.HasImport("C")) {
		file.Local = s.isLocal(importPath, filepath.Dir(path))
		return source{stamp: now, text: text, file: file}
	}
	return source{stamp: now, text: text, aside: newAside(importPath, path, func() string { return text })}
}

// inBuild applies file name suffixes and build constraints. A header that is being typed excludes nothing.
func inBuild(context build.Context, f *File) bool {
	context.OpenFile = func(string) (io.ReadCloser, error) {
		if !strings.Contains(f.Text[:f.headerEnd()], "build") {
			return nil, fs.SkipAll // its name has passed, and nothing else can exclude it
		}
		return io.NopCloser(strings.NewReader(f.Text)), nil
	}
	match, err := context.MatchFile(filepath.Split(f.Path))
	return match || err != nil
}
