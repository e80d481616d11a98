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

// parsers have the statement that reads a string, the argument of the constructor, and what the string has to be.
var parsers = map[schemaindex.TypeKind]struct{ call, value, noun string }{
	schemaindex.Bool:    {"value, err := strconv.ParseBool(%s)", "value", "true or false"},
	schemaindex.Int64:   {"value, err := strconv.ParseInt(%s, 10, 64)", "value", "a whole number"},
	schemaindex.Int32:   {"value, err := strconv.ParseInt(%s, 10, 32)", "int32(value)", "a whole number of 32 bits"},
	schemaindex.Float64: {"value, err := strconv.ParseFloat(%s, 64)", "value", "a number"},
	schemaindex.Float32: {"value, err := strconv.ParseFloat(%s, 32)", "float32(value)", "a number"},
	schemaindex.Number:  {"value, _, err := big.ParseFloat(%s, 10, 512, big.ToNearestEven)", "value", "a number"},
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
	if err != nil {
		%[4]s
		return types.%[2]sNull()
	}
	return types.%[2]sValue(%[5]s)
}`

func (w *writer) parse(now slot) conversion {
	parser := parsers[now.typ.Kind]
	c := conversion{from: w.code("types.String"), to: w.valueType(now), function: w.functionFor(now), fails: true, merges: true}
	detail := strconv.Quote("The stored value is not "+parser.noun+": ") + " + err.Error()"
	if now.sensitive {
		detail = strconv.Quote("The stored value is not " + parser.noun + ".")
	}
	w.declare(func() string {
		return w.code(parseFormat, w.signature(c), now.typ.Kind, w.code(parser.call, "prior.ValueString()"), fail(now, detail), parser.value)
	})
	return c
}
