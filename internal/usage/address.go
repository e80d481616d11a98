package usage

import (
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

var address = regexp.MustCompile(`^(?:module\.[^.]+\.)*(?:(data|ephemeral)\.)?([\w-]+)\.`)

// addressed returns the type of the resource or data source with an address, or the zero typeKey.
func (x *Index) addressed(f *workspace.File, t text) typeKey {
	var written strings.Builder
	for _, p := range x.completed(f, t, maxDepth) {
		if p.isHole {
			written.WriteString(x.madeFrom(f, p))
		}
		written.WriteString(p.literal)
	}
	match := address.FindStringSubmatch(written.String())
	if match == nil {
		return typeKey{}
	}
	return typeKey{kinds[match[1]], match[2]}
}

// madeFrom guesses that a helper which is given the name of one resource type returns the address of such a resource.
// Where a data source has that name too, the file must declare the one and not the other.
func (x *Index) madeFrom(f *workspace.File, p piece) string {
	named := slices.DeleteFunc(slices.Clone(p.given), func(word string) bool { return !x.names[word] || !strings.Contains(word, "_") })
	if len(named) != 1 || slices.Contains(p.given, "data") || x.types[typeKey{schemaindex.Resource, named[0]}] == nil {
		return placeholder
	}
	declares := func(keyword string) bool { return strings.Contains(f.Text, keyword+` "`+named[0]+`"`) }
	if x.types[typeKey{schemaindex.DataSource, named[0]}] != nil && (declares("data") || !declares("resource")) {
		return placeholder
	}
	return named[0] + "." + placeholder
}

// maxDepth is through how many files a name is followed.
const maxDepth = 3

// completed fills the holes that name something in another file of the package.
func (x *Index) completed(f *workspace.File, t text, depth int) (result text) {
	for _, p := range t {
		var value text
		if p.name != "" && depth > 0 {
			value = x.suite(filepath.Dir(f.Path)).valueOf(p.name)
		}
		if len(value) == 0 || len(value) == 1 && value[0].isHole && len(p.given) > 0 {
			result = append(result, p)
		} else {
			result = append(result, x.completed(f, value, depth-1)...)
		}
	}
	return result
}

// packageStrings are the short strings that a file's package-level names stand for.
type packageStrings map[string]text

// maxAddress is the number of pieces above which a string is taken to be no address.
const maxAddress = 8

func readStrings(f *workspace.File) packageStrings {
	values := packageStrings{}
	if scopes := scopesOf(f); len(scopes) > 0 {
		for name, g := range scopes[0].globals {
			t := slices.DeleteFunc(g.scope.text(g.value), func(p piece) bool { return !p.isHole && p.literal == "" })
			if len(t) <= maxAddress {
				values[name] = t
			}
		}
	}
	return values
}
