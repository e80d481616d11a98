package lsp

import (
	"slices"
	"strings"
	"unicode/utf16"

	"go.lsp.dev/protocol"
)

// A mapper converts between byte offsets in a text and the protocol's positions, which count UTF-16 code units and
// end a line at \n, \r\n or \r.
type mapper struct {
	text   string
	starts []int // of lines
}

// newMapper indexes a text. An editor drops the byte-order mark of a file that it reads from disk, so there the mark
// takes no column.
func newMapper(text string, onDisk bool) *mapper {
	const byteOrderMark = "\ufeff"
	m := &mapper{text, make([]int, 1, strings.Count(text, "\n")+1)}
	if onDisk && strings.HasPrefix(text, byteOrderMark) {
		m.starts[0] = len(byteOrderMark)
	}
	for i := range len(text) {
		if c := text[i]; c == '\n' || c == '\r' && !strings.HasPrefix(text[i+1:], "\n") {
			m.starts = append(m.starts, i+1)
		}
	}
	return m
}

// offset clamps a position to its line and to the text, and moves one inside a character to its start.
func (m *mapper) offset(p protocol.Position) int {
	if int64(p.Line) >= int64(len(m.starts)) {
		return len(m.text)
	}
	start, left := m.starts[p.Line], int64(p.Character)
	for i, c := range m.text[start:] {
		left -= int64(utf16.RuneLen(c))
		if left < 0 || c == '\n' || c == '\r' {
			return start + i
		}
	}
	return len(m.text)
}

func (m *mapper) offsets(r protocol.Range) (start, end int) {
	start = m.offset(r.Start)
	return start, max(start, m.offset(r.End))
}

func (m *mapper) position(offset int) protocol.Position {
	offset = min(max(offset, m.starts[0]), len(m.text))
	after, _ := slices.BinarySearch(m.starts, offset+1)
	units := 0
	for _, c := range m.text[m.starts[after-1]:offset] {
		units += utf16.RuneLen(c)
	}
	return protocol.Position{Line: uint32(after - 1), Character: uint32(units)}
}

func (m *mapper) rangeOf(start, end int) protocol.Range {
	return protocol.Range{Start: m.position(start), End: m.position(end)}
}
