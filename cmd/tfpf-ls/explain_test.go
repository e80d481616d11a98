package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"golang.org/x/text/encoding/unicode"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// stillUnknown is the error of the forgetful resource, for any address.
func stillUnknown(address string) string {
	return "╷\n│ Error: Provider returned invalid result object after apply\n│ \n" +
		"│ After the apply operation, the provider still indicated an unknown value for\n│ " + address + ". All values must be known after apply.\n╵\n"
}

const clientError = "Error: Client Error\n\n  with example_thing.a,\n\nThe API is down.\n\n"

func explain(t *testing.T, dir string, stdin io.Reader, args ...string) result {
	t.Helper()
	return executeIn(t.Context(), t, dir, stdin, append([]string{"explain"}, args...))
}

type explained struct {
	Version  int
	Problems []struct {
		Error, Address, Type, Attribute string
		Causes, Trail                   []struct {
			File, Message, Rule, Method string
			Line, Column                int
		}
	}
}

func TestExplainInJSON(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, forgetful)
	text := stillUnknown("other_thing.a.url") + stillUnknown(`module.m.example_thing.a["x"].url`) + clientError + stillUnknown("example_thing.b.url")
	r := explain(t, dir, strings.NewReader(text), "--format", "json").exits(0).says("other_thing is not").says(`"Client Error" is not an error that explain knows`)
	var doc explained
	r.decode(&doc)
	if doc.Version != 1 || len(doc.Problems) != 2 {
		r.fail("want version 1 and two problems")
	}
	p := doc.Problems[0]
	got := fmt.Sprintln(p.Error, p.Address, p.Type, p.Attribute, p.Causes[0].File, p.Causes[0].Rule)
	want := fmt.Sprintln(`Provider returned invalid result object after apply module.m.example_thing.a["x"] example_thing url`, testprovider.File, "unknown-after-apply")
	if got != want || fmt.Sprintf("%s:%d", p.Trail[0].File, p.Trail[0].Line) != lineWith(t, dir, `"url":`) {
		r.fail("got %swant %sand a trail from the schema", got, want)
	}

	explain(t, dir, nil, "--format", "json", "example_thing.url").exits(0).prints(`"error": ""`, `"attribute": "url"`, `"causes": []`, `"method": "Create"`)
}

func TestExplainSaysOnceWhatErrorsShare(t *testing.T) {
	t.Parallel()
	var text strings.Builder
	for i := range 14 {
		text.WriteString(stillUnknown(fmt.Sprintf("example_thing.a[%d].url", i%7)))
	}
	r := explain(t, testprovider.New(t, forgetful), strings.NewReader(text.String())).exits(0)
	r.prints("  example_thing.a[4].url: is still unknown\n  and 2 more\n", "[unknown-after-apply]", "Usual cures", "Trail of example_thing.url")
	if strings.Count(r.stdout, "Causes") != 1 {
		r.fail("the causes are repeated")
	}
}

func TestExplainReadsFilesStdinAndAddresses(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, forgetful)
	text := stillUnknown("example_thing.a.url")
	want := explain(t, dir, strings.NewReader(text)).exits(0).stdout
	redirectedByPowerShell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)
	if err != nil {
		t.Fatal(err)
	}
	write(t, dir, "apply_log.txt", redirectedByPowerShell)
	explain(t, dir, nil, "apply_log.txt").exits(0).prints(want)
	explain(t, dir, strings.NewReader("\uFEFF"+text), "-").exits(0).prints(want)

	trail := explain(t, dir, nil, "example_thing.url").exits(0).omits("Causes").stdout
	if !strings.HasPrefix(trail, "Trail of example_thing.url\n") || !strings.HasSuffix(want, trail) {
		t.Errorf("the trail alone is\n%s", trail)
	}
	explain(t, dir, strings.NewReader("example_thing.url\n")).exits(0).prints(trail)
}

// An endless input never ends, and so must be refused before its end.
type endless struct{}

func (endless) Read(p []byte) (int, error) { return len(p), nil }

func TestExplainRefuses(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, forgetful)
	for text, cause := range map[string]string{
		" \n":                                  "the text is empty",
		"It does not work.":                    "the text has no error that explain knows. It knows",
		clientError:                            `the text has no error that explain knows, only "Client Error"`,
		stillUnknown("other_thing.a.url"):      "other_thing is not",
		stillUnknown("data.example_thing.a.x"): "data.example_thing is not",
	} {
		explain(t, dir, strings.NewReader(text)).refuses(cause)
	}
	for arg, cause := range map[string]string{
		"example_thing.uri": `example_thing has no attribute "uri"`,
		"missing.txt":       "there is no file missing.txt, and",
		"logs/missing.txt":  "is neither a file nor an address",
		"":                  "is neither a file nor an address",
	} {
		explain(t, dir, nil, arg).refuses(cause)
	}
	explain(t, t.TempDir(), endless{}).refuses("larger than 16 MiB")
	explain(t, t.TempDir(), nil, "example_thing.url").refuses("no go.mod")
	plain := testprovider.Files{"go.mod": "module example.com/plain\n", "main.go": "package main\n"}.Write(t)
	explain(t, plain, nil, "example_thing.url").refuses("does not use terraform-plugin-framework")
}

func TestExplainIsInterruptedWhileItWaits(t *testing.T) {
	t.Parallel()
	silent, writer := io.Pipe()
	defer func() { _ = writer.Close() }()
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	executeIn(ctx, t, t.TempDir(), silent, []string{"explain"}).refuses("interrupted")
}

// A page may leave lines out, and marks each such place with a line of three dots.
func TestTheManualShowsWhatExplainPrints(t *testing.T) {
	t.Parallel()
	root, err := filepath.Abs("../..")
	if err != nil {
		t.Fatal(err)
	}
	session := regexp.MustCompile("(?s)```console\n\\$ tfpf-ls explain (\\S+)\n(.*?)```")
	for _, page := range []string{"README.md", "docs/explain.md"} {
		text, err := os.ReadFile(filepath.Join(root, page))
		shown := session.FindAllStringSubmatch(string(text), -1)
		if err != nil || len(shown) == 0 {
			t.Fatalf("%s shows no run of explain: %v", page, err)
		}
		for _, s := range shown {
			r := explain(t, filepath.Join(root, "examples"), nil, s[1]).exits(0)
			pattern := regexp.MustCompile(`(?m)^ *(\\\.){3}\n`).ReplaceAllString(regexp.QuoteMeta(s[2]), `(?s:.*)`)
			if !regexp.MustCompile(`^` + pattern + `$`).MatchString(r.stdout) {
				r.fail("%s shows\n%s", page, s[2])
			}
		}
	}
}
