package workspace

import (
	"bufio"
	"bytes"
	"cmp"
	"hash/maphash"
	"os"
	"path/filepath"
	"slices"
	"sync"
	"unicode"
	"weak"
)

// An index tells which files of a package seem to declare a name. An API client may have tens of megabytes, of which
// a provider needs few, so a file is outlined only once something is looked for in it, and kept only while that is in use.
type index struct {
	files   []func() *File // sorted by path
	entries []indexEntry   // sorted by key, and then by file
}

type indexEntry struct{ key, file uint32 }

var indexSeed = maphash.MakeSeed()

func keyOf(recv, name []byte) uint32 {
	return uint32(maphash.Bytes(indexSeed, recv)>>32 ^ maphash.Bytes(indexSeed, name))
}

// declared finds a declaration in any package, without reading all of one that is opaque and cannot change.
func (s *Snapshot) declared(importPath, recv, name string) *Decl {
	m := s.modules
	load, ok := m.indexes.Load(importPath)
	if !ok {
		d, dir := m.lookup(importPath)
		if s.local.get(importPath) != nil || d == nil || !d.plain || d.mutable {
			return s.Package(importPath).Lookup(recv, name)
		}
		load, _ = m.indexes.LoadOrStore(importPath, sync.OnceValue(func() *index { return m.index(importPath, dir) }))
	}
	return load.(func() *index)().lookup(recv, name)
}

func (x *index) lookup(recv, name string) *Decl {
	key := keyOf([]byte(recv), []byte(name))
	i, _ := slices.BinarySearchFunc(x.entries, key, func(e indexEntry, key uint32) int { return cmp.Compare(e.key, key) })
	for ; i < len(x.entries) && x.entries[i].key == key; i++ {
		for _, d := range x.files[x.entries[i].file]().Decls {
			if d.Recv == recv && slices.Contains(d.Names, name) {
				return d
			}
		}
	}
	return nil
}

func (m *modules) index(importPath, dir string) *index {
	x, buffer := &index{}, make([]byte, 64<<10)
	entries, _ := os.ReadDir(dir) // a package that is missing declares nothing
	for _, entry := range entries {
		if !IsSource(entry.Name()) {
			continue
		}
		path, file := filepath.Join(dir, entry.Name()), uint32(len(x.files))
		f, err := openRegular(path)
		if err != nil {
			continue
		}
		lines := bufio.NewScanner(f) // what cannot be read stays opaque
		lines.Buffer(buffer, MaxFileSize)
		scanNames(lines, func(recv, name []byte) { x.entries = append(x.entries, indexEntry{keyOf(recv, name), file}) })
		_ = f.Close()
		x.files = append(x.files, whileInUse(func() *File { return m.readFrozen(importPath, path) }))
	}
	slices.SortFunc(x.entries, func(a, b indexEntry) int { return cmp.Or(cmp.Compare(a.key, b.key), cmp.Compare(a.file, b.file)) })
	return x
}

// whileInUse is like [sync.OnceValue], but reads the file again if nobody has kept it.
func whileInUse(read func() *File) func() *File {
	var mu sync.Mutex
	var last weak.Pointer[File]
	return func() *File {
		mu.Lock()
		defer mu.Unlock()
		f := last.Value()
		if f == nil {
			f = read()
			last = weak.Make(f)
		}
		return f
	}
}

// scanNames finds the names of the declarations that start at the margin. It may find more than there are.
func scanNames(lines *bufio.Scanner, found func(recv, name []byte)) {
	grouped := false
	for lines.Scan() {
		line := lines.Bytes()
		if len(line) > 0 && line[0] >= 'a' && line[0] <= 'z' {
			switch keyword, rest := cutWord(line); string(keyword) {
			case "func":
				grouped = false
				found(functionName(rest))
			case "type", "var", "const":
				rest, grouped = bytes.CutPrefix(rest, []byte("("))
				scanList(rest, found)
				continue
			}
		}
		if grouped {
			scanList(line, found)
		}
	}
}

// scanList finds the names that a text starts with, as in: a, b = 1, 2.
func scanList(text []byte, found func(recv, name []byte)) {
	for more := true; more; {
		name, rest := cutWord(text)
		if len(name) > 0 {
			found(nil, name)
		}
		text, more = bytes.CutPrefix(rest, []byte(","))
	}
}

// functionName reads what follows the keyword func.
func functionName(header []byte) (recv, name []byte) {
	if method, ok := bytes.CutPrefix(header, []byte("(")); ok {
		recv, header, _ = bytes.Cut(method, []byte(")"))
		recv, _, _ = bytes.Cut(recv, []byte("["))
		recv = bytes.TrimSpace(recv)
		recv = recv[bytes.LastIndexAny(recv, " \t*")+1:]
	}
	name, _ = cutWord(header)
	return recv, name
}

// cutWord returns the identifier that a text starts with and what follows it, both without leading space.
func cutWord(text []byte) (word, rest []byte) {
	text = bytes.TrimSpace(text)
	end := bytes.IndexFunc(text, func(r rune) bool { return r != '_' && !unicode.IsLetter(r) && !unicode.IsDigit(r) })
	if end < 0 {
		return text, nil
	}
	return text[:end], bytes.TrimSpace(text[end:])
}
