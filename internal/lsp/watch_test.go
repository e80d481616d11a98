package lsp

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"testing"

	"github.com/fsnotify/fsnotify"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestFolderIsDeletedAndRestored(t *testing.T) {
	const module = "work/providers/one"
	moveAway := func(dir string) error { return os.Rename(dir, filepath.Join(t.TempDir(), "moved")) }
	for _, test := range []struct {
		name, folder, lost string
		remove             func(string) error
	}{
		{"a package", module, module + "/internal", os.RemoveAll},
		{"the workspace folder", module, module, os.RemoveAll},
		{"the workspace folder, moved", module, module, moveAway},
		{"the folder above it", module, "work", os.RemoveAll},
		{"a module deep in it", "work", module, os.RemoveAll},
		{"the folder above that module, moved", "work", "work/providers", moveAway},
		{"the module above it", module + "/internal", module, os.RemoveAll},
	} {
		t.Run(test.name, func(t *testing.T) {
			t.Parallel()
			const file = module + "/" + thing
			files := below(t, module, faulty)
			e := connect(t, files.Write(t), nil)
			e.initialize(object{"workspaceFolders": []object{e.folder(test.folder)}}).awaitRules(file, flagsRule)
			must(t, test.remove(e.path(test.lost)))
			e.awaitRules(file)

			for name, text := range files {
				e.write(name, text)
			}
			e.awaitRules(file, flagsRule)
			e.write(file, strings.Replace(files[file], mistake, correction, 1))
			e.awaitRules(file)
		})
	}
}

func TestWorkspaceFolderThatIsMadeLater(t *testing.T) {
	e := connect(t, t.TempDir(), nil)
	e.initialize(object{"workspaceFolders": []object{e.folder("later")}}).call("workspace/symbol", anyQuery, nil)
	must(t, os.Rename(testprovider.New(t, faulty), e.path("later")))
	e.awaitRules("later/"+thing, flagsRule)
}

func TestRemovedFolderIsNoLongerWatched(t *testing.T) {
	var s *server
	root := merged(below(t, "a", faulty), below(t, "b", faulty)).Write(t)
	e := connect(t, root, func(prepared *server) { s = prepared })
	removed := []object{e.folder("a"), e.folder("missing")}
	e.initialize(object{"workspaceFolders": append(removed, e.folder("b"))})
	s.registry.currentFolders() // its lock orders this goroutine after the making of the watcher
	watches := func(dir string) bool {
		return slices.ContainsFunc(s.watcher.notify.WatchList(), func(watched string) bool { return within(e.path(dir), watched) })
	}
	e.eventually("the packages are watched", func() bool { return watches("a/internal") && watches("b/internal") })

	e.notify("workspace/didChangeWorkspaceFolders", object{"event": object{"added": []object{}, "removed": removed}})
	e.eventually("the watches are released", func() bool { return !watches("a") })
	e.eventually("the missing folder is no longer looked for", func() bool {
		_, expected := s.watcher.expected.Load(e.path("missing"))
		return !expected
	})
	e.awaitRules("b/"+thing, flagsRule)
	e.write("b/"+thing, strings.Replace(e.text("b/"+thing), mistake, correction, 1))
	e.awaitRules("b/" + thing)
}

func TestExhaustedLimitIsNamed(t *testing.T) {
	for _, test := range []struct {
		system string
		err    error
		want   string
	}{
		{"linux", syscall.ENOSPC, "sysctl fs.inotify.max_user_watches="},
		{"linux", fmt.Errorf("couldn't initialize inotify: %w", syscall.EMFILE), "sysctl fs.inotify.max_user_instances="},
		{"darwin", &fs.PathError{Op: "open", Path: "a.go", Err: syscall.EMFILE}, "ulimit -n"},
		{"darwin", syscall.ENOSPC, syscall.ENOSPC.Error()},
	} {
		if got := whyUnwatched(test.err, test.system); !strings.Contains(got, test.want) {
			t.Errorf("%v on %s: got %q", test.err, test.system, got)
		}
	}
}

func TestSaveStandsInForAWatcherThatFailed(t *testing.T) {
	e := connect(t, testprovider.New(t, faulty), func(s *server) {
		s.openWatcher = func() (*fsnotify.Watcher, error) { return nil, syscall.ENOSPC }
	}).initialize(nil)
	e.awaitRules(thing, flagsRule)
	e.write(thing, strings.Replace(e.text(thing), mistake, correction, 1))
	e.notify("textDocument/didSave", object{"textDocument": e.id(thing)})
	e.awaitRules(thing)
	e.wantMessages("until a file is saved: " + whyUnwatched(syscall.ENOSPC, runtime.GOOS))
}
