package workspace

import (
	"maps"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
)

// companions are the files of the main module that are not built into the provider, and may hold Terraform code: Go
// tests, configurations, and pages of the manual. Loading notes which version of each is on disk, and its text is read
// when somebody asks. Snapshots share them until one changes.
type companions struct {
	byPath map[string]source
	files  func() []*File // sorted by path
}

func newCompanions(byPath map[string]source) companions {
	return companions{byPath, sync.OnceValue(func() []*File {
		paths := slices.Sorted(maps.Keys(byPath))
		files, workers := make([]*File, len(paths)), runtime.GOMAXPROCS(0)
		var group sync.WaitGroup
		for first := range workers {
			group.Go(func() {
				for i := first; i < len(paths); i += workers {
					files[i] = byPath[paths[i]].aside.file()
				}
			})
		}
		group.Wait()
		return files
	})}
}

// IsConfiguration reports whether a file name is that of a Terraform configuration, or of a template for one.
func IsConfiguration(path string) bool { return isNamed(path, ".tf", ".tfquery.hcl") }

// IsMarkdown reports whether a file name is that of a Markdown page, or of a template for one.
func IsMarkdown(path string) bool { return isNamed(path, ".md", ".markdown") }

func isNamed(path string, suffixes ...string) bool {
	name := strings.TrimSuffix(filepath.Base(path), ".tmpl")
	return !strings.HasPrefix(name, ".") && slices.ContainsFunc(suffixes, func(suffix string) bool { return strings.HasSuffix(name, suffix) })
}

// IsCompanion reports whether a file name is that of a test, a configuration or a Markdown page.
func IsCompanion(path string) bool { return IsTest(path) || IsConfiguration(path) || IsMarkdown(path) }

// IsGo reports whether the file is Go source. Any other has only a path and a text.
func (f *File) IsGo() bool { return !IsConfiguration(f.Path) && !IsMarkdown(f.Path) }

// Companions reads the module's tests, its configurations, and the pages of its manual, sorted by path.
func (s *Snapshot) Companions() []*File { return slices.Clone(s.companions.files()) }

// AnyFile is like [Snapshot.File], but also finds one of the [Snapshot.Companions].
func (s *Snapshot) AnyFile(path string) *File {
	if src, ok := s.companions.byPath[path]; ok {
		return src.aside.file()
	}
	return s.File(path)
}

// CompanionDirs returns folders that have companions, and their parents. It stops once they hold a number of
// files, since some systems spend a descriptor on each file of a watched folder.
func (s *Snapshot) CompanionDirs(limit int) []string {
	dirs := map[string]bool{}
	paths := slices.Sorted(maps.Keys(s.companions.byPath))
	for _, path := range paths[:min(len(paths), limit)] {
		for dir := filepath.Dir(path); len(dir) > len(s.Root) && !dirs[dir]; dir = filepath.Dir(dir) {
			dirs[dir] = true
		}
	}
	return slices.Sorted(maps.Keys(dirs))
}

// manualFolders are the top-level folders whose pages describe the provider as it is.
var manualFolders = []string{"docs", "templates", "website", "examples"}

// belongs reports whether a file is a companion, given that skipsCompanions passes over no folder above it.
func (s *Snapshot) belongs(path string) bool {
	top, _, _ := strings.Cut(strings.TrimPrefix(path, s.Root+string(filepath.Separator)), string(filepath.Separator))
	return IsConfiguration(path) || IsMarkdown(path) && (top == "README.md" || slices.Contains(manualFolders, top)) ||
		IsTest(path) && !InTestdata(strings.TrimPrefix(path, s.Root))
}

// InTestdata reports whether a path leads through a folder of test data.
func InTestdata(path string) bool { return strings.Contains(filepath.ToSlash(path), "/testdata/") }

// skipsCompanions reports whether a folder's name rules out that the module's companions are in it.
func skipsCompanions(dir string) bool {
	name := filepath.Base(dir)
	return name != "testdata" && skipsName(name)
}

// isSecondName reports whether a configuration or a page is a symbolic link. An edit under both names would be made twice.
func isSecondName(path string, mode os.FileMode) bool {
	return mode&os.ModeSymlink != 0 && !IsTest(path)
}

// isCompanion is like belongs for any path, which need not exist.
func (s *Snapshot) isCompanion(path string) bool {
	if _, inModule := s.ImportPath(filepath.Dir(path)); !inModule || !s.belongs(path) {
		return false
	}
	if info, err := os.Lstat(path); err == nil && isSecondName(path, info.Mode()) {
		return false
	}
	for dir := filepath.Dir(path); len(dir) > len(s.Root); dir = filepath.Dir(dir) {
		if _, err := os.Stat(filepath.Join(dir, "go.mod")); err == nil || skipsCompanions(dir) {
			return false
		}
	}
	return true
}

// companionAt returns old itself if the file has not changed.
func (s *Snapshot) companionAt(path string, old source) (src source, exists bool) {
	var text func() string
	if o, edited := s.overlays[path]; edited {
		if old.aside != nil && old.aside.file().Text == o.text {
			return source{aside: old.aside}, !o.removed
		}
		text, exists = func() string { return o.text }, !o.removed && len(o.text) <= MaxFileSize
	} else {
		now, err := stampOf(path)
		if err == nil && now == old.stamp {
			return old, true
		}
		src.stamp, exists = now, err == nil && now.size <= MaxFileSize
		text = func() string {
			text, _ := readText(path, now) // nothing is said of one that cannot be read
			return text
		}
	}
	importPath, _ := s.ImportPath(filepath.Dir(path))
	src.aside = newAside(importPath, path, text)
	return src, exists
}

// rereadCompanion brings one companion up to date, in a snapshot that nobody has seen yet.
func (s *Snapshot) rereadCompanion(path string) {
	byPath := maps.Clone(s.companions.byPath)
	src, exists := s.companionAt(path, byPath[path])
	delete(byPath, path)
	if exists {
		byPath[path] = src
	}
	s.companions = newCompanions(byPath)
}
