package suppress

import "testing"

func TestAPageMayQuoteADirective(t *testing.T) {
	const page = "Write `//tfpf:ignore RULE REASON` above it.\n<!-- tfpf:ignore-file bad-example it is a draft -->\n"
	if got := parseTerraform(page, 1, 0); len(got) != 1 || !got[0].wholeFile || page[got[0].start] != '<' {
		t.Errorf("got %+v, want the comment alone", got)
	}
}
