package upgrade

import (
	"strconv"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file converts between strings, and numbers or bools.

// formatters spell a value as a Go string, as Terraform would convert it.
var formatters = map[schemaindex.TypeKind]string{
	schemaindex.String:  "%s.ValueString()",
	schemaindex.Bool:    "strconv.FormatBool(%s.ValueBool())",
	schemaindex.Int64:   "strconv.FormatInt(%s.ValueInt64(), 10)",
	schemaindex.Int32:   "strconv.Itoa(int(%s.ValueInt32()))",
	schemaindex.Float64: "strconv.FormatFloat(%s.ValueFloat64(), 'f', -1, 64)",
	schemaindex.Float32: "strconv.FormatFloat(float64(%s.ValueFloat32()), 'f', -1, 32)",
	schemaindex.Number:  "%s.ValueBigFloat().Text('f', -1)",
}

// Go reads "NaN" and "Inf" without an error. The framework panics on the first, and no state can hold the second.
const (
	failed    = "err != nil"
	notFinite = failed + " || math.IsNaN(value) || math.IsInf(value, 0)"
)

// parsers have the statement that reads a string, the condition under which the result will not do, the argument of
// the constructor, and what the string has to be.
var parsers = map[schemaindex.TypeKind]struct{ call, unfit, value, noun string }{
	schemaindex.Bool:    {"value, err := strconv.ParseBool(%s)", failed, "value", "true or false"},
	schemaindex.Int64:   {"value, err := strconv.ParseInt(%s, 10, 64)", failed, "value", "a whole number of 64 bits"},
	schemaindex.Int32:   {"value, err := strconv.ParseInt(%s, 10, 32)", failed, "int32(value)", "a whole number of 32 bits"},
	schemaindex.Float64: {"value, err := strconv.ParseFloat(%s, 64)", notFinite, "value", "a finite number of 64 bits"},
	schemaindex.Float32: {"value, err := strconv.ParseFloat(%s, 32)", notFinite, "float32(value)", "a finite number of 32 bits"},
	schemaindex.Number:  {"value, _, err := big.ParseFloat(%s, 10, 512, big.ToNearestEven)", failed + " || value.IsInf()", "value", "a finite number"},
}

const formatFormat = `func %s {
	if prior.IsNull() {
		return types.StringNull()
	}
	return types.StringValue(%s)
}`

func (w *writer) format(old, now slot) conversion {
	c := conversion{from: w.valueType(old), to: w.valueType(now), function: w.functionFor(now)}
	w.declare(func() string { return w.code(formatFormat, w.signature(c), w.code(formatters[old.typ.Kind], "prior")) })
	return c
}

const parseFormat = `func %[1]s {
	if prior.ValueString() == "" {
		return types.%[2]sNull()
	}
	%[3]s
	if %[4]s {
		%[5]s
		return types.%[2]sNull()
	}
	return types.%[2]sValue(%[6]s)
}`

func (w *writer) parse(now slot) conversion {
	parser := parsers[now.typ.Kind]
	c := conversion{from: w.code("types.String"), to: w.valueType(now), function: w.functionFor(now), fails: true, merges: true}
	detail := strconv.Quote("The stored value is not "+parser.noun+": ") + " + prior.String()"
	if now.sensitive {
		detail = strconv.Quote("The stored value is not " + parser.noun + ".")
	}
	w.declare(func() string {
		return w.code(parseFormat, w.signature(c), now.typ.Kind, w.code(parser.call, "prior.ValueString()"), w.code(parser.unfit), fail(now, detail), parser.value)
	})
	return c
}
