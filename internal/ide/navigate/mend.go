package navigate

import (
	"go/parser"
	"go/token"
	"slices"
	"strings"
)

// placeholder stands in for the name being typed, so that the analysis can say where it leads.
const placeholder = "tfpf_name_being_typed"

// mend returns the file's text with the placeholder in the slot, and with the slot's line finished so that its
// declaration parses. Where no ending does that, it drops the line. Text before the line keeps its offsets.
func (s *slot) mend() string {
	f := s.name.File
	start, end := int(s.name.Start), int(s.name.End)
	lineStart := strings.LastIndexByte(f.Text[:start], '\n') + 1
	lineEnd := int(f.Range(end, len(f.Text)).FirstLine().End)
	head, tail := f.Text[lineStart:start]+s.before+placeholder+`"`, f.Text[end:lineEnd]
	if s.after == "" {
		tail = tail[1:]
	}
	if s.tag && !strings.Contains(tail, "`") {
		head += "`"
	}
	lines := append(endings(head, tail), "")
	if decl := f.DeclAt(lineStart); decl != nil {
		above, below := f.Text[decl.Span.Start:lineStart], f.Text[lineEnd:max(lineEnd, int(decl.Span.End))]
		if i := slices.IndexFunc(lines, func(line string) bool { return parses(above + line + below) }); i >= 0 {
			lines = lines[i:]
		}
	}
	return f.Text[:lineStart] + lines[0] + f.Text[lineEnd:]
}

// endings returns the ways to finish a line that is cut in two at the cursor, those that add least first.
func endings(head, tail string) (lines []string) {
	closers := ""
	for _, t := range scan(head) {
		switch t {
		case "(", "[", "{":
			closers = string(")]}"[strings.Index("([{", t)]) + closers
		case ")", "]", "}":
			closers = strings.TrimPrefix(closers, t)
		}
	}
	for n := range len(closers) + 1 {
		for _, last := range []string{"", ",", " {}"} {
			lines = append(lines, head+closers[:n]+tail+last)
		}
		lines = append(lines, head+closers[:n]+","+tail)
	}
	return lines
}

func parses(decl string) bool {
	_, err := parser.ParseFile(token.NewFileSet(), "", "package p;"+decl, parser.SkipObjectResolution)
	return err == nil
}
