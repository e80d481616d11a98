package trigger_test

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/interp/cond"
	"github.com/tfpf-ls/tfpf-ls/internal/lifecycle"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

// bodies returns the steps of a resource's trigger on one line, less the resource's own header.
func bodies(typeName string, found *trigger.Trigger) string {
	if found == nil {
		return "none"
	}
	return strings.ReplaceAll(oneLine(strings.Join(found.Steps, " then ")), fmt.Sprintf("resource %q \"example\" ", typeName), "")
}

func TestTheSimplestCase(t *testing.T) {
	p := load(t)
	for _, test := range []struct{ typ, facts, want string }{
		// Values satisfy the validators, and are not the default.
		{"plain", "not set text", `{ }`},
		{"plain", "set text; set flag; set number; set any", `{ any = "a" flag = true number = 1 text = "a" }`},
		{"plain", "set port; set ratio; set code; set tier; set json", `{ code = "AA-0" json = "{\"a\":1}" port = 1024 ratio = 0.25 tier = "high" }`},
		{"plain", "compares port > 1500; not compares flag == true; set flag", `{ flag = false port = 2048 }`},
		{"plain", "compares text == ${x}", `{ text = "$${x}" }`},
		{"plain", "compares port > 5000", `none`},
		{"plain", "set id", `none`},
		// Collections have their least size.
		{"plain", "set list; set pair; set bits; set labels", `{ bits = [true, false, true] labels = { "aaa" = 1 } list = ["a"] pair = ["a", "b"] }`},
		{"plain", "set grid; set point; set tuples", `{ grid = [{ a = ["a"] }] point = { on = true x = 1 } tuples = [["a", true]] }`},
		{"plain", "empty list", `{ list = [] }`},
		{"plain", "empty pair", `none`},
		{"plain", "elementNull list", `{ list = [null] }`},
		{"plain", "elementPending list", `resource "terraform_data" "list_value" { input = "a" } { list = [terraform_data.list_value.output] }`},
		{"nested", "set object.for; set map", `{ map = { "a" = { name = "a" } } object = { "for" = "a" } }`},
		{"nested", "set pair", `{ pair = [{ note = "a" }, { note = "b" }] }`},
		{"nested", "set rule.match", `{ rule { name = "a" match { name = "a" } match { name = "b" } } }`},
		{"nested", "pending rule.match", `resource "terraform_data" "rule_match_value" { input = [true] } { rule { name = "a" dynamic "match" { for_each = terraform_data.rule_match_value.output content { name = "a" } } match { name = "b" } } }`},
		{"nested", "pending list; pending list.name", `resource "terraform_data" "list_value" { input = [{ name = "a" }] } { list = terraform_data.list_value.output }`},
		{"nested", "elementNull set", `{ set = [null] }`},
		{"nested", "elementNull list", `none`},
		{"nested", "elementPending rule", `none`},
		{"nested", "empty rule", `none`},
		{"blocks", "not set disk.note", `{ disk { } owner { name = "a" } }`},
		// Relations hold in each step.
		{"related", "not set size", `{ file = "a" image = "a" }`},
		{"related", "set token", `{ image = "a" token = "a" url = "a" }`},
		{"related", "set token; set file", `none`},
		// An edit is a change, and is made in place if it can be.
		{"related", "updates; edited", `{ file = "a" image = "a" size = 1 } then { file = "a" image = "a" size = 2 }`},
		{"related", "updates; edited image", `{ file = "a" image = "a" } then { file = "a" image = "b" }`},
		{"related", "updates; edited; not edited size", `{ image = "a" url = "a" } then { image = "a" token = "a" url = "a" }`},
		{"plain", "updates; edited pair", `{ pair = ["a", "b"] } then { pair = ["b", "c"] }`},
		{"plain", "updates; edited text; not set text", `{ text = "a" } then { }`},
		{"plain", "updates; edited; was set text; set text; was compares text == a; compares text == a", `{ any = "a" text = "a" } then { any = "b" text = "a" }`},
		{"plain", "updates; edited secret", `none`},
		{"nested", "updates; edited pair", `{ pair = [{ note = "a" }, { note = "b" }] } then { pair = [{ note = "b" }, { note = "c" }] }`},
		{"nested", "updates; added object", `{ } then { object = {} }`},
		{"nested", "updates; added list", `{ list = [{ name = "a" }] } then { list = [{ name = "a" }, { name = "b" }] }`},
		{"nested", "updates; added set", `{ set = [{ note = "a" }] } then { set = [{ note = "a" }, { note = "b" }] }`},
		{"nested", "updates; added deep", `{ deep = [{ inner = { note = "a" } }] } then { deep = [{ inner = { note = "a" } }, { inner = { note = "b" } }] }`},
		{"nested", "set pair; not set pair.note", `none`},
		{"nested", "updates; added set; not set set.note", `none`},
		{"blocks", "updates; added disk", `none`},
		{"stocked", "updates; edited; set disks", `{ disks = [{}] size = 1 } then { disks = [{}] size = 2 }`},
	} {
		typ := p.typ(t, test.typ)
		if got := bodies(typ.Name, simplest(typ, test.facts, trigger.Apply)); got != test.want {
			t.Errorf("%s: %s:\n got %s\nwant %s", test.typ, test.facts, got, test.want)
		}
	}
}

func TestCasesComeSimplestFirstAndMeetTheDemands(t *testing.T) {
	typ := load(t).typ(t, "plain")
	s := newSearch(typ)
	wanted := s.Or(goal(s, typ, "set text; set flag"), s.Or(goal(s, typ, "set list"), goal(s, typ, "set port")))
	demands := []cond.Cond{goal(s, typ, "not set port")}
	var got []string
	for c := range s.Cases(wanted, demands) {
		got = append(got, bodies(typ.Name, new(s.Write(c, wanted, trigger.Apply))))
	}
	if want := []string{`{ list = ["a"] }`, `{ flag = true text = "a" }`}; !slices.Equal(got, want) {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAnUpdateInPlaceSetsWhatWouldBeUnknownInADefault(t *testing.T) {
	typ := load(t).typ(t, "defaulted")
	s := newSearch(typ)
	wanted, got := goal(s, typ, "updates; edited size"), "none"
	for c := range s.Cases(wanted, s.InPlace()) {
		got = bodies(typ.Name, new(s.Write(c, wanted, trigger.Apply)))
		break
	}
	if want := `{ place = { zone = "a" } size = 1 } then { place = { zone = "a" } size = 2 }`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
}

func TestASituationLeavesOutWhatTheCaseDoes(t *testing.T) {
	typ := load(t).typ(t, "plain")
	s, root := newSearch(typ), typ.Schema.Root
	var given map[string]lifecycle.Given
	for c := range s.Cases(goal(s, typ, "updates; edited text"), nil) {
		situation := c.Situation()
		given = map[string]lifecycle.Given{"text": situation.Given[root.Child("text")], "tier": situation.Given[root.Child("tier")]}
		break
	}
	if given["text"] != lifecycle.Edit || given["tier"] != (lifecycle.Given{Config: lifecycle.Unset}) {
		t.Errorf("got %v", given)
	}
}

func TestWrite(t *testing.T) {
	p := load(t)
	for _, test := range []struct {
		typ, facts           string
		course               trigger.Course
		summary, when, steps string
	}{
		{"plain", "not set text", trigger.Apply, "create it without text", "when `text` is left out",
			`resource "example_plain" "example" { }`},
		{"plain", "pending text", trigger.Apply, "create it with text known only at apply", "when `text` is known only at apply",
			`resource "terraform_data" "text_value" { input = "a" } resource "example_plain" "example" { text = terraform_data.text_value.output }`},
		{"plain", "pending text", trigger.Validate, "validate it with text from a variable", "when `text` comes from a variable",
			`variable "text_value" { default = "a" } resource "example_plain" "example" { text = var.text_value }`},
		{"plain", "empty list; compares port >= 2000", trigger.Apply, "create it with list empty and with port = 2048", "when `list` is empty and `port` is 2048",
			`resource "example_plain" "example" { list = [] port = 2048 }`},
		{"plain", "updates; edited text; not set flag", trigger.Apply, "create it without flag, then change text", "when `text` changes and `flag` is left out",
			`resource "example_plain" "example" { text = "a" } then resource "example_plain" "example" { text = "b" }`},
		{"plain", "updates; not edited", trigger.Refresh, "create it, then plan again", "when it is planned again",
			`resource "example_plain" "example" { }`},
		{"plain", "destroys", trigger.Apply, "create it, then destroy it", "when it is destroyed",
			`resource "example_plain" "example" { }`},
		{"plain", "set text", trigger.Import, "import it with text set", "when it is imported and `text` is set",
			`import { to = example_plain.example id = "example" } resource "example_plain" "example" { text = "a" }`},
		{"plain", "upgrades", trigger.Apply, "plan it on a state of version 0", "when a state of version 0 is upgraded",
			`resource "example_plain" "example" { }`},
		{"nested", "pending single", trigger.Validate, "validate it with single from a variable", "when `single` comes from a variable",
			`variable "single_value" { default = [true] } resource "example_nested" "example" { dynamic "single" { for_each = var.single_value content { } } }`},
		{"nested", "updates; added rule", trigger.Apply, "create it, then add an element to rule", "when `rule` gains an element",
			`resource "example_nested" "example" { rule { name = "a" } } then resource "example_nested" "example" { rule { name = "a" } rule { name = "b" } }`},
		{"lookup", "set name", trigger.Apply, "read it", "when it is read",
			`data "example_lookup" "example" { name = "a" }`},
		{"lease", "set name", trigger.Apply, "use it", "when it is used",
			`ephemeral "example_lease" "example" { name = "a" }`},
		{"restart", "set name", trigger.Apply, "use it", "when it is used",
			`resource "terraform_data" "example" { lifecycle { action_trigger { events = [after_create] actions = [action.example_restart.example] } } } action "example_restart" "example" { config { name = "a" } }`},
		{"exampleProvider", "set region", trigger.Validate, "validate it with region set", "when `region` is set",
			`provider "example" { region = "a" }`},
	} {
		found := simplest(p.typ(t, test.typ), test.facts, test.course)
		if steps := oneLine(strings.Join(found.Steps, " then ")); found.Summary != test.summary || found.When != test.when || steps != test.steps {
			t.Errorf("%s: %s:\n got %q, %q, %s\nwant %q, %q, %s", test.typ, test.facts, found.Summary, found.When, steps, test.summary, test.when, test.steps)
		}
	}
}

func TestAStateFileHasTheEarlierValues(t *testing.T) {
	typ := load(t).typ(t, "plain")
	found := simplest(typ, "upgrades; was set any; was set labels; was set secret", trigger.Apply).Completed(typ, nil)
	const want = `{"lineage":"example","resources":[{"instances":[{"attributes":{"any":{"type":"string","value":"a"},"id":"a","labels":{"aaa":1},"tier":"low"},"schema_version":0}],` +
		`"mode":"managed","name":"example","provider":"provider[\"example.com/test/example\"]","type":"example_plain"}],"serial":1,"version":4}`
	if got := strings.Join(strings.Fields(found.State), ""); got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestAProviderIsUsedByADataSource(t *testing.T) {
	p := load(t)
	block := p.typ(t, "exampleProvider")
	got := simplest(block, "set region", trigger.Apply).Completed(block, p.types)
	if want := `provider "example" { region = "a" } data "example_lookup" "example" { name = "a" }`; oneLine(got.Steps[0]) != want {
		t.Errorf("got %s", got.Steps[0])
	}
}
