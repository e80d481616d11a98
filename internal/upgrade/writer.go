package upgrade

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A writer gathers the declarations of one step, which go at the end of one file.
type writer struct {
	step
	Result
	change *edit.Change
	file   *workspace.File

	stored                int64  // the prior version
	resource              string // as in dnsRecord
	schema, model, runner string // the names of the prior schema, its model and the upgrader
	taken                 map[string]bool
	declarations          []string
}

func newWriter(c *edit.Change, s step, file *workspace.File) *writer {
	w := &writer{step: s, change: c, file: file, stored: s.prior.Type.Schema.Version, taken: map[string]bool{}}
	_, short, _ := strings.Cut(s.now.Type.Name, "_")
	if !schemaindex.ValidName(short) || !unicode.IsLetter(rune(short[0])) {
		short = "resource"
	}
	first, rest, _ := strings.Cut(short, "_")
	w.resource = first + edit.FieldName(rest)
	w.schema, w.model = w.name(w.resource+"Schema"), w.name(w.resource+"Model")
	w.runner = w.name("upgrade" + edit.FieldName(short) + "From")
	return w
}

// name returns a name for a new declaration, which ends with the prior version.
func (w *writer) name(base string) string {
	name := fmt.Sprintf("%sV%d", base, w.stored)
	for n := 1; w.taken[name] || w.now.View.Lookup(w.file.PkgPath, "", name) != nil; n++ {
		name = fmt.Sprintf("prior%sV%d", edit.FieldName(base), w.stored)
		if n > 1 {
			name += fmt.Sprint("_", n)
		}
	}
	w.taken[name] = true
	return name
}

// packages has the import paths of the qualifiers that a format may have.
var packages = map[string]string{
	"context": "context", "fmt": "fmt", "maps": "maps", "math": "math", "big": "math/big", "reflect": "reflect", "slices": "slices", "strconv": "strconv",
	"attr":     workspace.FrameworkModule + "/attr",
	"diag":     workspace.FrameworkModule + "/diag",
	"path":     workspace.FrameworkModule + "/path",
	"resource": workspace.FrameworkModule + "/resource",
	"schema":   workspace.FrameworkModule + "/resource/schema",
	"tfsdk":    workspace.FrameworkModule + "/tfsdk",
	"types":    workspace.FrameworkModule + "/types",
	"tftypes":  "github.com/hashicorp/terraform-plugin-go/tftypes",
}

var qualifier = regexp.MustCompile(`\b[a-z]+\.[A-Z%]`)

// code is like fmt.Sprintf, and imports the packages that the format names.
func (w *writer) code(format string, args ...any) string {
	return fmt.Sprintf(qualifier.ReplaceAllStringFunc(format, func(match string) string {
		name, initial, _ := strings.Cut(match, ".")
		if importPath := packages[name]; importPath != "" {
			name = w.change.Import(w.file, importPath)
		}
		return name + "." + initial
	}), args...)
}

// declare adds a declaration before those that were added while it was made, so that a caller precedes what it calls.
func (w *writer) declare(spell func() string) {
	i := len(w.declarations)
	w.declarations = append(w.declarations, "")
	text := spell()
	w.declarations[i] = text
}

func (w *writer) flush() {
	text := strings.Join(slices.DeleteFunc(w.declarations, func(d string) bool { return d == "" }), "\n\n")
	w.change.Insert(w.file, len(strings.TrimRight(w.file.Text, "\r\n")), "\n\n"+text)
}

// decide notes something that only the author can decide, and returns it as a comment.
func (w *writer) decide(format string, args ...any) string {
	decision := fmt.Sprintf(format, args...)
	w.Decisions = appendNew(w.Decisions, decision)
	return comment("TODO: " + decision)
}

// comment wraps text into lines of a comment.
func comment(text string) string {
	const width = 100
	lines := []string{"//"}
	for word := range strings.FieldsSeq(text) {
		if last := lines[len(lines)-1]; len(last)+len(word) >= width {
			lines = append(lines, "//")
		}
		lines[len(lines)-1] += " " + word
	}
	return strings.Join(lines, "\n") + "\n"
}

// fieldNames names the fields of a struct for an object's members: as a model of the resource does, where it has one.
func fieldNames(t *schemaindex.Type, members []slot) map[string]string {
	names, used := map[string]string{}, map[string]bool{}
	for _, m := range members {
		name := cmp.Or(m.fieldIn(t), edit.FieldName(m.name))
		if name == "" || !unicode.IsUpper([]rune(name)[0]) {
			name = "Field" + name
		}
		for used[name] {
			name += "_"
		}
		names[m.name], used[name] = name, true
	}
	return names
}
