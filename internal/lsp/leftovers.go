package lsp

import (
	"fmt"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"go.lsp.dev/protocol"
	"go.lsp.dev/uri"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/ide/navigate"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const (
	// leftoverCode is the code of the diagnostics that list what a rename leaves to check by hand.
	leftoverCode = "after-rename"
	// dismissCommand withdraws them.
	dismissCommand = name + ".dismissLeftovers"
	// maxAnnounced is how many places the message after a rename names.
	maxAnnounced = 8
)

// leftovers are the notes of the last rename. They are diagnostics, since every editor lists those and jumps to them.
// Each shows from when the client applies the rename until its line is edited.
type leftovers struct {
	byPath map[string]*fileLeftovers
}

type fileLeftovers struct {
	text    string   // after the rename
	renamed []string // lines that it has only then
	notes   []leftover
}

type leftover struct {
	line          int // in that text
	word, message string
	severity      protocol.DiagnosticSeverity
}

// listLeftovers replaces the notes of the last rename, and tells the user of the new ones.
func (s *server) listLeftovers(t *target, renaming *navigate.Renaming, newName string, files []edit.FileChange) {
	l := &leftovers{byPath: map[string]*fileLeftovers{}}
	shifts := map[string]lineShift{}
	for _, file := range files {
		l.byPath[file.Path] = &fileLeftovers{text: file.New, renamed: renamedLines(file, newName)}
	}
	var places, losses, lines []string
	for _, note := range renaming.Notes {
		f := note.Span.File
		if l.byPath[f.Path] == nil {
			l.byPath[f.Path] = &fileLeftovers{text: f.Text}
		}
		file := l.byPath[f.Path]
		if len(file.notes) == 0 {
			shifts[f.Path] = shiftBetween(f.Text, file.text)
		}
		line, _ := f.Position(int(note.Span.Start))
		line, _ = shifts[f.Path].follow(line)
		places = append(places, fmt.Sprintf("%s:%d", navigate.FileName(t.report, f), line))
		severity := protocol.DiagnosticSeverityInformation
		if note.Loss {
			severity, losses = protocol.DiagnosticSeverityWarning, append(losses, places[len(places)-1])
		}
		file.notes = append(file.notes, leftover{line, note.Span.Text(), fmt.Sprintf("%q is now %q: %s", renaming.Old, newName, note.Message), severity})
		lines = append(lines, places[len(places)-1]+": "+note.Message)
	}
	s.leftovers.Store(l)
	if len(places) == 0 {
		return
	}
	if len(losses) > 0 {
		s.show(protocol.MessageTypeWarning, fmt.Sprintf("renaming %q also changes a prior schema, so stored states lose its value in the upgrade at %s",
			renaming.Old, announced(losses)))
	}
	title := fmt.Sprintf("renaming %q to %q leaves these to check by hand", renaming.Old, newName)
	s.show(protocol.MessageTypeWarning, title+", which are listed with the diagnostics: "+announced(places))
	s.sent(s.client.LogMessage(s.ctx, &protocol.LogMessageParams{Type: protocol.MessageTypeInfo, Message: title + ":\n" + strings.Join(lines, "\n")}))
}

func announced(places []string) string {
	if more := len(places) - maxAnnounced; more > 0 {
		return fmt.Sprintf("%s, and %d more", strings.Join(places[:maxAnnounced], ", "), more)
	}
	return strings.Join(places, ", ")
}

// renamedLines returns the lines with the new name that a file gets from the rename, without their indentation.
func renamedLines(file edit.FileChange, newName string) (lines []string) {
	for _, e := range udiff.Lines(file.Old.Text, file.New) {
		for line := range strings.Lines(e.New) {
			line = strings.TrimSpace(line)
			if strings.Contains(line, newName) && !strings.Contains(file.Old.Text, line) {
				lines = append(lines, line)
			}
		}
	}
	return lines
}

// addTo adds the notes in one document or, for nil, in every file, to the diagnostics of a view.
func (l *leftovers) addTo(files map[uri.URI]publication, v *view, only *document) map[uri.URI]publication {
	if l == nil || !l.applied(v.snapshot) {
		return files
	}
	c := v.converter()
	for path, file := range l.byPath {
		f := v.snapshot.AnyFile(path)
		if f == nil || len(file.notes) == 0 || only != nil && only.path != path {
			continue
		}
		u, shift := v.docs.uri(path), shiftBetween(file.text, f.Text)
		for _, note := range file.notes {
			if line, kept := shift.follow(note.line); kept {
				files[u] = publication{doc: v.docs.byPath[path], diagnostics: append(files[u].diagnostics, protocol.Diagnostic{
					Range: c.rangeOf(f.Line(line).Find("", note.word, "").Or(f.Line(line))), Severity: note.severity,
					Message: protocol.String(note.message), Source: protocol.NewOptional(name), Code: protocol.String(leftoverCode),
				})}
			}
		}
	}
	return files
}

// applied reports whether a snapshot has the rename, which the user may have cancelled or undone.
func (l *leftovers) applied(s *workspace.Snapshot) bool {
	for path, file := range l.byPath {
		now := s.AnyFile(path)
		if now != nil && slices.ContainsFunc(file.renamed, func(line string) bool { return strings.Contains(now.Text, line) }) {
			return true
		}
	}
	return false
}

// dismissal returns the action that withdraws the notes, if the client asks for the quick fixes of one.
func dismissal(asked protocol.CodeActionContext) []protocol.CodeAction {
	isNote := func(d protocol.Diagnostic) bool { return d.Code == protocol.String(leftoverCode) }
	if !isWanted(quickFix, asked.Only) || !slices.ContainsFunc(asked.Diagnostics, isNote) {
		return nil
	}
	const title = "Dismiss all notes of the rename"
	return []protocol.CodeAction{{Title: title, Kind: new(quickFix), Command: protocol.Command{Title: title, Command: dismissCommand}}}
}

func (s *server) dismissLeftovers() {
	s.leftovers.Store(nil)
	s.diagnoseModules()
}

// A lineShift is the runs of lines in which two texts differ.
type lineShift []hunk

type hunk struct{ first, removed, added int }

func shiftBetween(before, after string) (shift lineShift) {
	line, offset := 1, 0
	for _, e := range udiff.Lines(before, after) {
		line, offset = line+strings.Count(before[offset:e.Start], "\n"), e.Start
		shift = append(shift, hunk{line, lineCount(before[e.Start:e.End]), lineCount(e.New)})
	}
	return shift
}

func lineCount(text string) int { return len(slices.Collect(strings.Lines(text))) }

// follow returns where a line of the first text is in the second, and whether it is still the same.
func (shift lineShift) follow(line int) (moved int, kept bool) {
	moved = line
	for _, h := range shift {
		if line < h.first {
			break
		}
		if line < h.first+h.removed {
			return moved, false
		}
		moved += h.added - h.removed
	}
	return moved, true
}
