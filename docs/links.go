package docs

import (
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"regexp"
	"strings"
)

// relativeLink matches a link to a file of the repository, as these pages write one.
var relativeLink = regexp.MustCompile(`\[([^][]+)\]\((\.\./[^)\s]+|[\w/-]+\.md[^)\s]*)\)`)

// Unlinked returns the text of a page, such as rules/NAME.md, for a place from which no link leads to a file.
// Each such link becomes its words and the file's path in the repository.
func Unlinked(page, text string) string {
	return unlink(page, text, func(string) bool { return true })
}

func unlink(page, text string, isDead func(target string) bool) string {
	return relativeLink.ReplaceAllStringFunc(text, func(link string) string {
		parts := relativeLink.FindStringSubmatch(link)
		words, target := parts[1], path.Join("docs", path.Dir(page), parts[2])
		if !isDead(target) {
			return link
		}
		return fmt.Sprintf("%s (`%s`)", words, target)
	})
}

// Copy writes the pages to a folder. A link that would lead out of it is treated as by [Unlinked].
func Copy(dir string) error {
	return fs.WalkDir(pages, ".", func(page string, entry fs.DirEntry, err error) error {
		if err != nil {
			return err
		}
		file := filepath.Join(dir, filepath.FromSlash(page))
		if entry.IsDir() {
			return os.MkdirAll(file, 0o700)
		}
		text, err := pages.ReadFile(page)
		if err != nil {
			return err
		}
		isOutside := func(target string) bool { return !strings.HasPrefix(target, "docs/") }
		return os.WriteFile(file, []byte(unlink(page, string(text), isOutside)), 0o600)
	})
}
