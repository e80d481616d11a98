package reproduce

import (
	"fmt"
	"maps"
	"path"
	"slices"
	"strconv"
	"strings"
)

// Code is Go source whose packages have no names yet, since those depend on the file that it goes into.
type code []piece

// A piece is plain text, or a name that a package declares.
type piece struct {
	text       string
	importPath string
	importName string // what the package had best be called
}

func plain(text string) code { return code{{text: text}} }

func qualified(importPath, name string) code { return code{{name, importPath, path.Base(importPath)}} }

// An importer names the packages that a new file uses.
type importer struct {
	site
	clause string // the file's package
	code   code   // all that it copies, whose own names no import may hide
	names  map[string]string
}

// qualifier returns what goes before a name of a package, dot included.
func (im *importer) qualifier(importPath, usual string) string {
	if importPath == im.home.Path && im.clause == im.home.Name {
		return ""
	}
	if im.names == nil {
		im.names = map[string]string{}
	}
	if im.names[importPath] == "" {
		name := usual
		for n := 2; im.taken(name); n++ {
			name = usual + strconv.Itoa(n)
		}
		im.names[importPath] = name
	}
	return im.names[importPath] + "."
}

func (im *importer) taken(name string) bool {
	f := declaring(filesOf(im.home), name)
	return name == "t" || f != nil && f.PkgName == im.clause || slices.Contains(slices.Collect(maps.Values(im.names)), name) ||
		slices.Contains(im.code, piece{text: name})
}

func (im *importer) spell(c code) string {
	var b strings.Builder
	for _, p := range c {
		if p.importPath != "" {
			b.WriteString(im.qualifier(p.importPath, p.importName))
		}
		b.WriteString(p.text)
	}
	return b.String()
}

// declaration imports the packages that were named: the standard ones, and then the rest.
func (im *importer) declaration() string {
	var standard, others string
	for _, importPath := range slices.Sorted(maps.Keys(im.names)) {
		line := strconv.Quote(importPath) + "\n"
		name, p := im.names[importPath], im.local(importPath)
		if name != path.Base(importPath) || p != nil && name != p.Name {
			line = name + " " + line
		}
		if host, _, _ := strings.Cut(importPath, "/"); p == nil && !strings.Contains(host, ".") {
			standard += line
		} else {
			others += line
		}
	}
	return fmt.Sprintf("import (\n%s\n%s)\n", standard, others)
}
