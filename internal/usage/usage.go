// Package usage finds where a provider's repository uses the provider: in configurations, in the fences of its manual,
// and in its tests. It tells which attribute each name there stands for, and which names fit no schema.
//
// A file is parsed when it is first needed, and the result knows no schema. Of a file that proves to have no mistakes,
// only that fact is kept, until a type that it names is edited.
package usage

import (
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"unique"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A UseKind says how a Use names its attribute.
type UseKind uint8

// The kinds of Use.
const (
	Argument  UseKind = iota // before an equals sign
	Block                    // a block's type, or the label of a dynamic block
	Reference                // in an expression, or in ignore_changes
	TestPath                 // in a path that a test checks
)

// A Use is a place that names an attribute. A constant that serves several types has one Use for each.
type Use struct {
	Kind      UseKind
	Span      workspace.Span // the name alone, without quotes
	Name      string
	Type      *schemaindex.Type
	Attribute *schemaindex.Attribute
	Object    *schemaindex.DataType // nil, unless it names a member of this object within the attribute's type
	Outdated  bool                  // it is about an older release, as in an upgrade guide or a step that runs one
}

// An Index answers for one snapshot and its types.
type Index struct {
	snapshot *workspace.Snapshot
	types    map[typeKey][]*schemaindex.Type
	names    map[string]bool // those of the types
	prefixes []string        // their first words

	typeKeys func() unique.Handle[string]        // the same for two indexes whose types have the same kinds and names
	folders  func() map[string][]*workspace.File // the companions
	suites   sync.Map                            // by folder
	fitting  sync.Map                            // by the code of a snippet that has no mistakes, the types that it names
}

type typeKey struct {
	kind schemaindex.Kind
	name string
}

// New returns an index, and reads nothing yet.
func New(s *workspace.Snapshot, types []*schemaindex.Type) *Index {
	x := &Index{snapshot: s, types: map[typeKey][]*schemaindex.Type{}, names: map[string]bool{}}
	for _, t := range types {
		if t.Name == "" {
			continue
		}
		key := typeKey{t.Kind, t.Name}
		x.types[key], x.names[t.Name] = append(x.types[key], t), true
		if prefix, _, _ := strings.Cut(t.Name, "_"); !slices.Contains(x.prefixes, prefix) {
			x.prefixes = append(x.prefixes, prefix)
		}
	}
	x.typeKeys = sync.OnceValue(func() unique.Handle[string] {
		var keys []byte
		for _, t := range types {
			keys = append(append(keys, byte(t.Kind)), t.Name...)
		}
		return unique.Make(string(keys))
	})
	x.folders = sync.OnceValue(func() map[string][]*workspace.File {
		folders := map[string][]*workspace.File{}
		for _, f := range s.Companions() {
			folders[filepath.Dir(f.Path)] = append(folders[filepath.Dir(f.Path)], f)
		}
		return folders
	})
	return x
}

// Uses returns the places that name an attribute with a given name, of any type, sorted by position.
func (x *Index) Uses(name string) []Use {
	files := slices.DeleteFunc(x.snapshot.Companions(), func(f *workspace.File) bool { return !strings.Contains(f.Text, name) })
	return fromEach(files, func(f *workspace.File) []Use {
		return slices.DeleteFunc(x.UsesIn(f), func(u Use) bool { return u.Name != name })
	})
}

// UsesIn returns the places of one file that name an attribute, sorted by position.
func (x *Index) UsesIn(f *workspace.File) (uses []Use) {
	seen := map[Use]bool{}
	collect := func(m *matcher) {
		for _, use := range m.uses {
			use.Outdated = x.purposeOf(m.place.of(use.Span)) == outdated
			if !seen[use] {
				seen[use], uses = true, append(uses, use)
			}
		}
	}
	found := x.parse(f)
	for _, s := range found.snippets {
		x.matchSnippet(s, collect)
	}
	x.matchChecks(f, found.checks, collect)
	slices.SortStableFunc(uses, func(a, b Use) int { return a.Span.Compare(b.Span) })
	return uses
}

// Mistakes returns what fits no schema in some companions, leaving out code that is not meant to work as it stands.
func (x *Index) Mistakes(files []*workspace.File) []Mistake { return fromEach(files, x.mistakesIn) }

func (x *Index) mistakesIn(f *workspace.File) (mistakes []Mistake) {
	if x.isCleared(f) {
		return nil
	}
	var found contents
	if !f.Generated && x.mayBeMeantToWork(f) {
		found = x.parse(f)
	}
	var named []namedType
	judge := func(m *matcher) {
		named = append(named, asNamed(m.typ))
		for _, mistake := range m.mistakes {
			if x.isOnlyOfItsName(m.typ) && x.purposeOf(m.place.of(mistake.Span)) == working {
				mistakes = append(mistakes, mistake)
			}
		}
	}
	for _, s := range found.snippets {
		fitting := x.matchOnce(s, judge)
		named = append(named, fitting...)
	}
	x.matchChecks(f, found.checks, judge)
	if len(mistakes) == 0 {
		x.clear(f, named)
	} else {
		revokeClearance(f)
	}
	return mistakes
}

// matchOnce is matchSnippet, but code that has proved to fit in another place is not parsed again, and only the types
// that it names are returned. Generated docs repeat each example.
func (x *Index) matchOnce(s *snippet, done func(*matcher)) []namedType {
	code := strings.TrimSpace(s.text)
	if known, ok := x.fitting.Load(code); ok {
		return known.([]namedType)
	}
	var named []namedType
	fits := s.text == s.span.Text() // else a mistake may have been dropped for want of a place
	x.matchSnippet(s, func(m *matcher) {
		named = append(named, asNamed(m.typ))
		fits = fits && len(m.mistakes) == 0 && !m.excerpt && !m.place.config.hasStub
		done(m)
	})
	if fits && len(named) > 0 {
		x.fitting.Store(code, named)
	}
	return nil
}

// isOnlyOfItsName reports whether a type is what Terraform finds under its name. Where the provider does not list
// it, or not always, that may be one written for SDKv2.
func (x *Index) isOnlyOfItsName(t *schemaindex.Type) bool {
	return t.Registered.IsTrue() && !slices.ContainsFunc(x.types[typeKey{t.Kind, t.Name}], func(other *schemaindex.Type) bool {
		return other != t && !other.Registered.IsFalse()
	})
}

// matchSnippet holds each block and reference of a snippet against its type's schema, and hands over the result.
func (x *Index) matchSnippet(s *snippet, done func(*matcher)) {
	if !x.mentionsType(s.text) {
		return
	}
	config := s.config()
	at := place{span: s.span, config: config, purpose: s.purpose}
	for _, b := range config.blocks {
		x.match(b.typeKey, at, func(m *matcher) { m.value(b.body, cursorAt(m.typ.Schema.Root)) }, done)
	}
	for _, r := range config.references {
		x.match(r.typeKey, at, func(m *matcher) { m.path(r.path) }, done)
	}
}

// matchChecks is like matchSnippet for the checks of a test.
func (x *Index) matchChecks(f *workspace.File, checks []check, done func(*matcher)) {
	for _, c := range checks {
		x.match(x.addressed(f, c.address), place{span: c.span, isCheck: true}, func(m *matcher) { m.path(c.path) }, done)
	}
}

func (x *Index) match(key typeKey, at place, work, done func(*matcher)) {
	for _, t := range x.types[key] {
		m := &matcher{typ: t, place: at}
		work(m)
		done(m)
	}
}

// filesIn returns the companions in a folder.
func (x *Index) filesIn(dir string) []*workspace.File { return x.folders()[dir] }

// mentionsType reports whether a text has the name of a type in it, which is far quicker than parsing.
func (x *Index) mentionsType(text string) bool {
	for _, prefix := range x.prefixes {
		for rest := text; ; {
			i := strings.Index(rest, prefix)
			if i < 0 || prefix == "" {
				break
			}
			word := leadingWord(rest[i:])
			if x.names[word] && (word != prefix || i > 0 && rest[i-1] == '"') {
				return true
			}
			rest = rest[i+max(len(word), 1):]
		}
	}
	return false
}

func leadingWord(text string) string {
	end := 0
	for end < len(text) && isWordByte(text[end]) {
		end++
	}
	return text[:end]
}

func isWordByte(c byte) bool {
	return 'a' <= c && c <= 'z' || 'A' <= c && c <= 'Z' || '0' <= c && c <= '9' || c == '_' || c == '-'
}
