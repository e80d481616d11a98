package usage

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A purpose is what some code is there for.
type purpose uint8

const (
	unclear  purpose = iota // it may be meant to fail, or never be given to Terraform
	working                 // it is meant to work with the provider as it is
	outdated                // it is for an older release
)

// A place is a snippet or a check.
type place struct {
	span    workspace.Span
	isCheck bool
	config  *config // of a snippet
	purpose purpose // of a snippet, as far as its page tells
}

// of narrows a snippet to one name in it, since each of the strings that make it up may serve other steps.
func (at place) of(name workspace.Span) place {
	if !at.isCheck {
		at.span = name
	}
	return at
}

func (x *Index) purposeOf(at place) purpose {
	f := at.span.File
	switch tests, name, isData := x.splitTestdata(f); {
	case f.IsGo():
		return x.suite(filepath.Dir(f.Path)).purposeOfCode(at)
	case isData:
		return x.suite(tests).purposeOfData(name)
	case at.purpose != working:
		return at.purpose
	case x.isCapped(at):
		return outdated
	}
	return purposeOfPath(x.relative(f))
}

// isCapped reports whether a fence, or the folder of a configuration, requires a release of the provider below some version.
func (x *Index) isCapped(at place) bool {
	caps := func(c *config) bool {
		return slices.ContainsFunc(c.capped, func(name string) bool { return slices.Contains(x.prefixes, name) })
	}
	if workspace.IsMarkdown(at.span.File.Path) {
		return caps(at.config)
	}
	return slices.ContainsFunc(x.filesIn(filepath.Dir(at.span.File.Path)), func(f *workspace.File) bool {
		return workspace.IsConfiguration(f.Path) && strings.Contains(f.Text, "required_providers") && caps(derived(f, readConfiguration).snippets[0].config())
	})
}

// mayBeMeantToWork tells from a file's path alone whether it is worth parsing for mistakes.
func (x *Index) mayBeMeantToWork(f *workspace.File) bool {
	_, _, isData := x.splitTestdata(f)
	return f.IsGo() || isData || purposeOfPath(x.relative(f)) == working
}

// relative returns a file's path within the module, with slashes and one in front.
func (x *Index) relative(f *workspace.File) string {
	return filepath.ToSlash(strings.TrimPrefix(f.Path, x.snapshot.Root))
}

// splitTestdata returns the folder of the tests that a file serves, and the file's name within their test data.
func (x *Index) splitTestdata(f *workspace.File) (tests, name string, isData bool) {
	tests, name, isData = strings.Cut(x.relative(f), "/testdata/")
	return filepath.Join(x.snapshot.Root, tests), name, isData
}

// typeFolders hold a page or a folder for each type, which is named after it.
var typeFolders = []string{"resources", "data-sources", "ephemeral-resources", "actions", "list-resources", "r", "d"}

func purposeOfPath(path string) purpose {
	parts := strings.Split(path, "/")
	for i := 1; i < len(parts); i++ {
		if isAboutReleases(parts[i]) && !slices.Contains(typeFolders, parts[i-1]) {
			return outdated
		}
	}
	if workspace.IsMarkdown(path) || slices.ContainsFunc(parts, func(part string) bool { return part == "examples" || part == "example" }) {
		return working
	}
	return unclear
}

var (
	releaseWords = regexp.MustCompile(`(?i)upgrad|migrat|changelog|breaking.change`)
	// quotedType matches the name of a type in a heading, which may have any word in it.
	quotedType = regexp.MustCompile(`\w+(\\?_\w+)+`)
)

// isAboutReleases guesses from the name of a file or folder that it shows code from before a change beside today's.
func isAboutReleases(title string) bool { return releaseWords.MatchString(title) }

// headsChange is isAboutReleases for a heading.
func headsChange(heading string) bool {
	return heading != "" && isAboutReleases(quotedType.ReplaceAllString(heading, ""))
}
