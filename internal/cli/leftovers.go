package cli

import (
	"go/parser"
	"go/token"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"
)

const (
	// temporaryPrefix starts the name of a file that holds fixed text until it is renamed. A number ends the name.
	temporaryPrefix = ".tfpf-ls-"
	// leftoverAge is far longer than a run keeps such a file, which is only while it writes.
	leftoverAge = time.Hour
)

// removeLeftovers deletes the temporary files that killed runs left in some folders. One that cannot be deleted
// does no harm, and stays.
func removeLeftovers(folders []string) {
	for _, folder := range slices.Compact(slices.Sorted(slices.Values(folders))) {
		entries, _ := os.ReadDir(folder)
		for _, entry := range entries {
			if path := filepath.Join(folder, entry.Name()); isLeftover(path) {
				_ = os.Remove(path)
			}
		}
	}
}

// isLeftover must never take a user's file for a temporary one, so the name is not enough: the file is also old,
// and empty or Go source.
func isLeftover(path string) bool {
	number, ok := strings.CutPrefix(filepath.Base(path), temporaryPrefix)
	if _, err := strconv.ParseUint(number, 10, 32); !ok || err != nil {
		return false
	}
	info, err := os.Lstat(path)
	if err != nil || !info.Mode().IsRegular() || time.Since(info.ModTime()) < leftoverAge {
		return false
	}
	_, err = parser.ParseFile(token.NewFileSet(), path, nil, parser.PackageClauseOnly)
	return info.Size() == 0 || err == nil
}

// packageFolders returns the folders where an earlier run may have fixed files.
func packageFolders(modules []*module) (folders []string) {
	for _, m := range modules {
		for _, p := range m.snapshot.Packages() {
			folders = append(folders, p.Dir)
		}
	}
	return folders
}
