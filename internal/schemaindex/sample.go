package schemaindex

import (
	"math"
	"regexp/syntax"
	"slices"
	"strings"
)

// The bounds on samples: the longest string or collection, and how many strings a part of a pattern gives.
const (
	maxSampleSize    = 1 << 17
	maxPatternSample = 200
)

// Samples returns values of a kind, in the form of [Arg.Value], that lie on either side of what the constraints demand:
// the listed values, those at and around each limit, and matches of each pattern. [Constraints.Accepts] tells them apart.
// The elements of a collection are mostly undetermined. If none of the samples is accepted, another value may still be.
func (cs Constraints) Samples(kind TypeKind) (samples []any) {
	var limits []float64
	cs.eachOnValue(func(c Constraint) {
		least, most, _ := c.Limits()
		limits = append(limits, least, most)
		for _, arg := range c.Values {
			switch v := arg.Value.(type) {
			case Regexp:
				samples = appendAll(samples, matchesOf(v)...)
			case string:
				samples = appendAll(samples, v, strings.ToUpper(v), strings.ToLower(v), v+"x")
			case int64, float64:
				n, _ := NumberOf(v)
				samples, limits = append(samples, v), append(limits, n)
			}
		}
	})
	if kind == Bool {
		return []any{true, false}
	}
	for _, limit := range append(limits, 1) {
		for _, n := range [...]float64{limit, limit + 1, limit - 1} {
			samples = append(samples, measuring(kind, n)...)
		}
	}
	return samples
}

func (cs Constraints) eachOnValue(visit func(Constraint)) {
	for _, c := range cs {
		visit(c)
		if c.Kind == All || c.Kind == Any {
			c.Inner.eachOnValue(visit)
		}
	}
}

func appendAll(samples []any, texts ...string) []any {
	for _, text := range texts {
		samples = append(samples, text)
	}
	return samples
}

// measuring returns values of a kind that are the number n, or have it as their length or size.
func measuring(kind TypeKind, n float64) (values []any) {
	switch {
	case math.Abs(n) >= math.MaxInt64:
	case kind == Int64 || kind == Int32:
		return []any{int64(n)}
	case kind.IsNumber():
		return []any{n, n + 0.5}
	case n < 0 || n > maxSampleSize:
	case kind == String:
		for _, character := range "aA0-_ é" {
			values = append(values, strings.Repeat(string(character), int(n)))
		}
	case kind.IsCollection():
		values = append(values, make([]Arg, int(n)))
		if n == 1 || kind != Set { // in a set, equal elements are one
			values = append(values, slices.Repeat([]Arg{{Value: Null{}}}, int(n)))
		}
	}
	return values
}

// matchesOf returns strings that a pattern is likely to match, which between them take each of its choices.
func matchesOf(pattern Regexp) []string {
	tree, err := syntax.Parse(string(pattern), syntax.Perl)
	if err != nil {
		return nil
	}
	return spell(tree)
}

// spell returns at least one string, the plainest first.
func spell(re *syntax.Regexp) (texts []string) {
	switch re.Op {
	case syntax.OpLiteral:
		texts = []string{string(re.Rune)}
	case syntax.OpCharClass:
		for _, r := range slices.Concat([]rune("aA0"), re.Rune) {
			if inClass(re.Rune, r) && ' ' <= r && r <= '~' {
				texts = append(texts, string(r))
			}
		}
	case syntax.OpAnyChar, syntax.OpAnyCharNotNL:
		texts = strings.Split("aA0- ", "")
	case syntax.OpCapture, syntax.OpAlternate:
		for _, sub := range re.Sub {
			texts = append(texts, spell(sub)...)
		}
	case syntax.OpConcat:
		texts = spellSequence(re.Sub)
	case syntax.OpStar:
		texts = spellRepeat(re.Sub[0], 0, -1)
	case syntax.OpPlus:
		texts = spellRepeat(re.Sub[0], 1, -1)
	case syntax.OpQuest:
		texts = spellRepeat(re.Sub[0], 0, 1)
	case syntax.OpRepeat:
		texts = spellRepeat(re.Sub[0], re.Min, re.Max)
	}
	texts = slices.DeleteFunc(texts, func(text string) bool { return len(text) > maxSampleSize })
	if len(texts) == 0 {
		return []string{""}
	}
	return texts[:min(len(texts), maxPatternSample)]
}

func inClass(ranges []rune, r rune) bool {
	for pair := range slices.Chunk(ranges, 2) {
		if pair[0] <= r && r <= pair[1] {
			return true
		}
	}
	return false
}

// spellSequence varies one part at a time.
func spellSequence(parts []*syntax.Regexp) []string {
	plainest, variants := make([]string, len(parts)), make([][]string, len(parts))
	for i, part := range parts {
		texts := spell(part)
		plainest[i], variants[i] = texts[0], texts[1:]
	}
	texts := []string{strings.Join(plainest, "")}
	for i := range parts {
		for _, variant := range variants[i] {
			texts = append(texts, strings.Join(plainest[:i], "")+variant+strings.Join(plainest[i+1:], ""))
		}
	}
	return texts
}

// spellRepeat repeats a part from least to most times. A negative most is no limit.
func spellRepeat(part *syntax.Regexp, least, most int) []string {
	once := spell(part)
	if most < 0 {
		most = least + 2
	}
	texts := []string{strings.Repeat(once[0], least), strings.Repeat(once[0], most)}
	for _, text := range once {
		texts = append(texts, strings.Repeat(text, min(max(least, 1), most)))
	}
	return texts
}
