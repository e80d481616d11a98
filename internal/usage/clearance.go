package usage

import (
	"path/filepath"
	"slices"
	"unique"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A clearance says that a file has no mistakes, as most have not, and has all that this rests on besides its text.
// It is far smaller than what was parsed, and spares the file a new look until a type that it names is edited.
type clearance struct {
	typeKeys   unique.Handle[string]
	neighbours []*workspace.File
	named      []namedType
}

// A namedType is what counts of a type that a file names.
type namedType struct {
	typeKey
	schema     *schemaindex.Schema
	registered schemaindex.Fact
}

func asNamed(t *schemaindex.Type) namedType {
	return namedType{typeKey{t.Kind, t.Name}, t.Schema, t.Registered}
}

// isCleared reports whether a file has a clearance that still holds.
func (x *Index) isCleared(f *workspace.File) bool {
	stored, _ := f.Derived.Load(keyOf[clearance]{})
	c, ok := stored.(*clearance)
	if !ok || c.typeKeys != x.typeKeys() || !slices.Equal(c.neighbours, x.neighbours(f)) {
		return false
	}
	return !slices.ContainsFunc(c.named, func(old namedType) bool {
		return !slices.ContainsFunc(x.types[old.typeKey], func(t *schemaindex.Type) bool { return asNamed(t) == old })
	})
}

// clear gives a file a clearance, and drops what was parsed. But a file that has had one before names a type that is
// being edited, and will be needed again at the next key.
func (x *Index) clear(f *workspace.File, named []namedType) {
	c := &clearance{typeKeys: x.typeKeys(), neighbours: x.neighbours(f)}
	for _, t := range named {
		if !slices.Contains(c.named, t) {
			c.named = append(c.named, t)
		}
	}
	_, again := f.Derived.Swap(keyOf[clearance]{}, c)
	if !again {
		f.Derived.Delete(keyOf[contents]{})
	}
}

// revokeClearance drops a clearance that no longer holds. It would keep the old versions of the file's neighbours, and
// through their clearances the later ones.
func revokeClearance(f *workspace.File) { f.Derived.Delete(keyOf[clearance]{}) }

// neighbours returns the files that have a say in what a file names, and in what it is for.
func (x *Index) neighbours(f *workspace.File) []*workspace.File {
	switch tests, _, isData := x.splitTestdata(f); {
	case isData:
		return x.filesIn(tests)
	case workspace.IsMarkdown(f.Path):
		return nil
	}
	return x.filesIn(filepath.Dir(f.Path))
}
