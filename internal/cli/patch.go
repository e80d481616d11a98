package cli

import (
	"fmt"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/fatih/color"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
)

var patchColors = map[byte]color.Attribute{'+': color.FgGreen, '-': color.FgRed, '@': color.FgCyan}

// patch writes changes in the form that git apply and patch -p1 read.
func (e *Env) patch(changes []edit.FileChange) string {
	var b strings.Builder
	for _, change := range changes {
		name := e.relative(change.Path)
		oldName, oldText := "/dev/null", ""
		if change.Old != nil {
			oldName, oldText = patchName("a/"+name), change.Old.Text
		}
		for line := range strings.Lines(udiff.Unified(oldName, patchName("b/"+name), oldText, change.New)) {
			if attribute, ok := patchColors[line[0]]; ok {
				line = e.paint(strings.TrimSuffix(line, "\n"), attribute) + "\n"
			}
			b.WriteString(line)
		}
	}
	return b.String()
}

// patchName writes a file's name for a patch's header. A name with control characters is quoted as in C,
// with octal escapes: git reads no hexadecimal ones.
func patchName(name string) string {
	escaped := escapeControls(strings.NewReplacer(`\`, `\\`, `"`, `\"`).Replace(name), func(control string) (octal string) {
		for _, b := range []byte(control) {
			octal += fmt.Sprintf(`\%03o`, b)
		}
		return octal
	})
	switch {
	case printable(name) != name:
		return `"` + escaped + `"`
	case strings.Contains(name, " "):
		return name + "\t" // which ends the name for patch
	}
	return name
}
