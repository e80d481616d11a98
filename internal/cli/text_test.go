package cli

import (
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

func TestExcerpt(t *testing.T) {
	long := strings.Repeat("x", 200)
	for text, want := range map[string][2]string{
		"\t\ta := «b»\r\n":     {"a := b", "     ^"},
		"\uFEFF«package» p":    {"package p", "^^^^^^^"},
		"f(\"é日本\",\t«x{\n}»)": {`f("é日本", x{`, "           ^^"},
		"a«»\x1b[2J":           {`a\x1b[2J`, " ^"},
		long + "«here»" + long: {"..." + long[:70] + "here" + long[:60] + "...", strings.Repeat(" ", 73) + "^^^^"},
	} {
		start, end := strings.Index(text, "«"), strings.Index(text, "»")-len("«")
		file := &workspace.File{Text: strings.NewReplacer("«", "", "»", "").Replace(text)}
		if source, underline := excerpt(file.Range(start, end)); [2]string{source, underline} != want {
			t.Errorf("%q gives\n%s\n%s", text, source, underline)
		}
	}
}

func TestProgress(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var quick, long strings.Builder
		drawProgress(&quick, "checking").stop()

		p := drawProgress(&long, "checking")
		p.set(3, 10)
		time.Sleep(progressDelay + progressInterval/2)
		p.stop()
		const line = "checking: 3 of 10 types"
		if want := "\r" + line + "\r" + strings.Repeat(" ", len(line)) + "\r"; long.String() != want || quick.String() != "" {
			t.Errorf("a long run draws %q, and a quick one %q", long.String(), quick.String())
		}
	})
}
