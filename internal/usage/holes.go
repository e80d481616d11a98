package usage

import (
	"bytes"
	"strings"
)

// omission stands for a hole that may hold whole arguments or blocks. It is a comment as long as the placeholder.
const omission = "/*hole*/"

// commentOutHoles returns the code with an omission for each placeholder that stands where no name can.
func commentOutHoles(code string) []byte {
	result := []byte(code)
	for done := 0; ; {
		i := strings.Index(code[done:], placeholder)
		if i < 0 {
			return result
		}
		start := done + i
		done = start + len(placeholder)
		if holdsStatements(code[max(start-nearby, 0):start], code[done:min(done+nearby, len(code))]) {
			copy(result[start:], omission)
		}
	}
}

// nearby is how many bytes around a hole are looked at, so that a line with many holes takes linear time.
const nearby = 256

// holdsStatements judges a hole by its neighbours: it begins or ends a line, and is no operand.
func holdsStatements(before, after string) bool {
	before = strings.TrimRight(before[strings.LastIndexByte(before, '\n')+1:], " \t")
	after, _, _ = strings.Cut(strings.ReplaceAll(after, placeholder, ""), "\n")
	next := strings.TrimSpace(after)
	if next == "" || next[0] == '}' || next[0] == '#' || strings.HasPrefix(next, "//") {
		return before == "" || !strings.ContainsAny(before[len(before)-1:], "=([:?.+-*/<>!&|") && !strings.HasSuffix(before, "${")
	}
	beginsLine := strings.TrimSpace(strings.ReplaceAll(before, placeholder, "")) == ""
	_, beginsBlock := kinds[leadingWord(next)]
	return beginsLine && leadingWord(next) != "" && (after[0] == ' ' || after[0] == '\t' || beginsBlock)
}

// leavesOut reports whether the space between two arguments stands for more of them: it has a hole, or a remark
// that is about nothing below it.
func leavesOut(gap []byte) bool {
	if bytes.Contains(gap, []byte(omission)) || bytes.Contains(gap, []byte(placeholder)) || bytes.Contains(gap, []byte("…")) {
		return true
	}
	lines := strings.Split(string(gap), "\n")
	for i := 1; i+1 < len(lines); i++ {
		remark, below := strings.TrimSpace(lines[i]), strings.TrimSpace(lines[i+1])
		isLast := i+2 == len(lines)
		if remark != "" && !strings.ContainsAny(remark, "={}[]") && (below == "}" || below == "" && !isLast) {
			return true
		}
	}
	return false
}
