package hover

import (
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestPlainHasNoMarkup(t *testing.T) {
	var p page
	p.add(code("example_site.url") + " · **required argument**")
	p.add(text("*Not* <b>bold</b> &amp; [no](link)"))
	p.add(item("On create", unknown), item("Validators", "\n  - must match "+code(`^\*$`)+"\n  - at [site.go:7](file:///site.go#L7)"))
	p.add("```text", "- {    ~ `a`", "  },", "```")
	p.add(table(spaced([][]string{{"", "Flags", "When unset"}, {"→", "**Required**", code("a|b")}}))...)

	const want = `example_site.url · required argument

*Not* <b>bold</b> &amp; [no](link)

- On create: known after apply
- Validators:
  - must match ^\*$
  - at site.go:7

- {    ~ ` + "`a`" + `
  },

   Flags     When unset
→  Required  a|b
`
	if diff := cmp.Diff(want, Plain(p.String())); diff != "" {
		t.Errorf("(-want +got):\n%s", diff)
	}
}
