package schemaindex

import (
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func argsOf(values ...any) []Arg {
	args := []Arg{}
	for _, v := range values {
		switch v := v.(type) {
		case *Call:
			args = append(args, Arg{Call: v})
		case int:
			args = append(args, Arg{Value: int64(v)})
		default:
			args = append(args, Arg{Value: v})
		}
	}
	return args
}

func stock(name string, args ...any) *Call {
	return &Call{Package: workspace.FrameworkModule + "-validators/stringvalidator", Name: name, Args: argsOf(args...)}
}

func TestConstraintsJudgeValues(t *testing.T) {
	own := &Call{Package: "example.com/p", Name: "OneOf", Args: argsOf("a")}
	open := stock("OneOf", "a")
	open.Open = true
	for i, c := range []struct {
		validator *Call
		value     any
		want      Fact
	}{
		{stock("Between", 1, 5), int64(5), True},
		{stock("Between", 1, 5), 5.5, False},
		{stock("Between", 1, nil), int64(0), False},
		{stock("Between", 1, nil), int64(2), Undetermined},
		{stock("Between"), int64(2), Undetermined},
		{stock("AtLeast", 1), Null{}, True},
		{stock("LengthAtMost", 1), "é", False},
		{stock("UTF8LengthAtMost", 1), "é", True},
		{stock("SizeAtLeast", 1), argsOf(), False},
		{stock("OneOf", "a"), "A", False},
		{stock("OneOfCaseInsensitive", "a"), "A", True},
		{stock("OneOf", 1.0), int64(1), True},
		{stock("OneOf", "a", nil), "b", Undetermined},
		{open, "b", Undetermined},
		{own, "b", Undetermined},
		{stock("NoneOf", "a", nil), "a", False},
		{stock("Equals", true), false, False},
		{stock("RegexMatches", Regexp("^a"), ""), "ba", False},
		{stock("RegexMatches", nil, ""), "ba", Undetermined},
		{stock("Any", stock("OneOf", "a"), stock("LengthAtLeast", 2)), "b", False},
		{stock("Any", stock("OneOf", "a"), own), "b", Undetermined},
		{stock("All", own, stock("OneOf", "a")), "b", False},
		{stock("ValueStringsAre", stock("OneOf", "a")), argsOf("a", "b"), False},
		{stock("KeysAre", stock("OneOf", "a")), map[string]Arg{"b": {Value: "a"}}, False},
		{stock("UniqueValues"), argsOf("a", "b", "a"), False},
		{stock("UniqueValues"), argsOf("a", "b"), True},
		{stock("NoNullValues"), argsOf("a", Null{}), False},
		{stock("IsRequired"), Null{}, False},
		{stock("ConflictsWith"), "a", True},
		{stock("AtLeastSumOf"), int64(1), Undetermined},
	} {
		if got := c.validator.Constraint().Accepts(c.value); got != c.want {
			t.Errorf("case %d: %s on %v gives %v, want %v", i, c.validator, c.value, got, c.want)
		}
	}
}

func TestQuestionsOnAnAttribute(t *testing.T) {
	with := func(kind TypeKind, validators ...*Call) *Attribute {
		return &Attribute{Type: &DataType{Kind: kind}, Validators: Calls{List: validators}}
	}
	for claim, holds := range map[string]bool{
		"a plain string may be empty":    with(String).MayBeEmpty().IsTrue(),
		"a listed string may not":        with(String, stock("OneOf", "a")).MayBeEmpty().IsFalse(),
		"a size from 0 may be empty":     with(List, stock("SizeBetween", 0, 1)).MayBeEmpty().IsTrue(),
		"All is looked into":             with(List, stock("All", stock("IsRequired"))).MustBeSet(),
		"Any demands none of its parts":  !with(List, stock("Any", stock("IsRequired"), stock("SizeAtMost", 1))).MustBeSet(),
		"at most one":                    with(List, stock("SizeBetween", 0, 1)).AtMostOneElement(),
		"the widest alternative counts":  !with(List, stock("Any", stock("SizeAtMost", 1), stock("SizeAtMost", 2))).AtMostOneElement(),
		"one listed value":               with(String, stock("OneOf", "a")).HasOneValue(),
		"one value between equal limits": with(Int64, stock("Between", 1, 1)).HasOneValue(),
		"two listed values":              !with(String, stock("OneOf", "a", "b")).HasOneValue(),
	} {
		if !holds {
			t.Error(claim)
		}
	}
}

func TestSamplesLieOnBothSides(t *testing.T) {
	pattern := func(source Regexp) *Call { return stock("RegexMatches", source, "") }
	for i, c := range []struct {
		kind       TypeKind
		validators []*Call
	}{
		{String, []*Call{stock("OneOf", "a", "b"), stock("NoneOf", "a")}},
		{String, []*Call{stock("LengthBetween", 40, 50), pattern("^[A-Z]+$")}},
		{String, []*Call{pattern(`^arn:(aws|gov):\d{12}:[^:]+$`)}},
		{String, []*Call{stock("Any", stock("OneOf", "x"), stock("LengthAtLeast", 9))}},
		{Int64, []*Call{stock("Between", 1024, 65535), stock("NoneOf", 1024)}},
		{Float64, []*Call{stock("Between", 0.25, 0.5)}},
		{Bool, []*Call{stock("Equals", false)}},
		{List, []*Call{stock("SizeBetween", 2, 3)}},
	} {
		constraints, seen := Calls{List: c.validators}.Constraints(), map[Fact]bool{}
		for _, sample := range constraints.Samples(c.kind) {
			seen[constraints.Accepts(sample)] = true
		}
		if !seen[True] || !seen[False] {
			t.Errorf("case %d: accepted some: %v, refused some: %v", i, seen[True], seen[False])
		}
	}
}
