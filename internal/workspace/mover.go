package workspace

import (
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
)

// A Mover follows spans from other versions of files to those of one snapshot. It is not safe for concurrent use.
type Mover struct {
	to    *Snapshot
	edits map[*File][]udiff.Edit
}

// NewMover returns a mover to the snapshot's files.
func (s *Snapshot) NewMover() *Mover { return &Mover{s, map[*File][]udiff.Edit{}} }

// Move returns where the text of a span is now, or nowhere if all of it has been replaced.
func (m *Mover) Move(s Span) Span {
	if !s.IsValid() || !s.File.Local {
		return s
	}
	now := m.to.AnyFile(s.File.Path)
	if now == nil {
		return Span{}
	}
	if _, known := m.edits[s.File]; !known {
		m.edits[s.File] = editsBetween(s.File.Text, now.Text)
	}
	start, end := int(s.Start), int(s.End)
	for _, e := range slices.Backward(m.edits[s.File]) {
		growth := len(e.New) - (e.End - e.Start)
		switch {
		case e.Start >= end:
		case e.End <= start:
			start, end = start+growth, end+growth
		case e.Start <= start && end <= e.End:
			return Span{}
		default:
			start, end = min(start, e.Start), max(end, e.End)+growth
		}
	}
	// Text that was added beside the span may begin or end as the span does, and so seem to be inside it.
	length := len(s.Text())
	for _, intact := range []Span{now.Range(end-length, end), now.Range(start, start+length)} {
		if intact.Text() == s.Text() {
			return intact
		}
	}
	return now.Range(start, end)
}

// editsBetween compares only the lines from the first change to the last, since most edits are a few keys in a long file.
func editsBetween(before, after string) []udiff.Edit {
	start := 0
	for line := range strings.Lines(before) {
		if !strings.HasPrefix(after[start:], line) {
			break
		}
		start += len(line)
	}
	before, after = before[start:], after[start:]
	for before != "" {
		line := before[strings.LastIndexByte(before[:len(before)-1], '\n')+1:]
		if !strings.HasSuffix(after, line) {
			break
		}
		before, after = before[:len(before)-len(line)], after[:len(after)-len(line)]
	}
	edits := udiff.Strings(before, after)
	for i := range edits {
		edits[i].Start += start
		edits[i].End += start
	}
	return edits
}
