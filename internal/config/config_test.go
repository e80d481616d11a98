package config

import (
	"errors"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

const plain = `rules:
  invalid-flags: warning
  bad-path: off
exclude:
  - internal/legacy/**
tags:
  - beta
  - v2
helpers: internal/mods
`

func write(t *testing.T, root, name, text string) {
	t.Helper()
	path := filepath.Join(root, name)
	if err := errors.Join(os.MkdirAll(filepath.Dir(path), 0o777), os.WriteFile(path, []byte(text), 0o666)); err != nil {
		t.Fatal(err)
	}
}

func load(t *testing.T, text string) (Config, error) {
	t.Helper()
	root := t.TempDir()
	write(t, root, FileName, text)
	write(t, root, "tools/go.mod", "module tools\n")
	return Load(root)
}

func littleEndian(text string) string {
	var data []byte
	for _, unit := range utf16.Encode([]rune("\uFEFF" + text)) {
		data = append(data, byte(unit), byte(unit>>8))
	}
	return string(data)
}

var spellings = map[string]string{
	"block":            plain,
	"byte-order mark":  "\uFEFF" + plain,
	"CRLF":             strings.ReplaceAll(plain, "\n", "\r\n"),
	"UTF-16":           littleEndian(plain),
	"no final newline": strings.TrimSpace(plain),
	"document markers": "# settings\n---\n" + plain + "...\n---\n",
	"JSON":             `{"rules": {"invalid-flags": "warning", "bad-path": "off"}, "exclude": ["internal/legacy/**"], "tags": ["beta", "v2"], "helpers": "internal/mods"}`,
	"loose":            "rules: {invalid-flags: Warning, bad-path: false}\nexclude: ./internal/legacy/**\ntags: beta,v2\nhelpers: .\\internal\\mods\\ # here\n",
	"anchors":          "rules: {<<: {invalid-flags: &w warning, bad-path: *w}, bad-path: OFF}\nexclude: [/internal/legacy/**]\ntags: [beta, ~, v2]\nhelpers: >\n  internal/mods\n",
}

func TestSpellings(t *testing.T) {
	want := Config{
		Rules:   map[string]hints.Severity{"invalid-flags": hints.Warning, "bad-path": hints.Off},
		Exclude: []string{"internal/legacy/**"}, Tags: []string{"beta", "v2"}, Helpers: "internal/mods",
	}
	for name, text := range spellings {
		got, err := load(t, text)
		if diff := cmp.Diff(want, got); err != nil || diff != "" {
			t.Errorf("%s: %v\n%s", name, err, diff)
		}
	}
}

func TestDefaults(t *testing.T) {
	for _, text := range []string{"", "# nothing\n", "---\n", "{}", "rules:\nexclude:\ntags:\nhelpers:\n"} {
		if got, err := load(t, text); err != nil || !cmp.Equal(got, Config{}) {
			t.Errorf("%q gives %+v, %v", text, got, err)
		}
	}
	if got, err := Load(t.TempDir()); err != nil || !cmp.Equal(got, Config{}) {
		t.Errorf("no file gives %+v, %v", got, err)
	}
}

var mistakes = []struct {
	text string
	line int
	want string
}{
	{"tags: [a]\nrule:\n  bad-path: off\n", 2, `unknown key "rule"`},
	{"rules:\n  bad-path: off\n  invalid-flag: off\n", 3, "did you mean invalid-flags?"},
	{"rules:\n  zzz: off\n", 2, "`tfpf-ls rule` lists them"},
	{"rules:\n  bad-path: fatal\n", 2, `severity of bad-path is "fatal"`},
	{"rules:\n  bad-path:\n", 2, "severity of bad-path is missing"},
	{"rules:\n  bad-path: off\n  bad-path: hint\n", 3, "already defined at line 2"},
	{"\nrules: [bad-path]\n", 2, "not a list"},
	{"- rules\n", 1, "not a list"},
	{"exclude:\n  - a\n  - 'b/[x'\n", 3, "malformed"},
	{"exclude:\n  - a\\b\n", 2, "backslash"},
	{"exclude: ['!a']\n", 1, "negated"},
	{"exclude: [../x]\n", 1, "nothing below"},
	{"exclude: {a: b}\n", 1, "list of strings"},
	{"tags: [a]\nexclude:\n  - **/gen.go\n", 3, "quotes"},
	{"tags: ['!beta']\n", 1, "not a build tag"},
	{"\nhelpers: ../shared\n", 2, "not below the module's root"},
	{"helpers: /tmp/x\n", 1, "not below the module's root"},
	{"helpers: .\n", 1, "not below the module's root"},
	{"helpers: my mods\n", 1, "import path"},
	{"helpers: tools/mods\n", 1, "does not enter tools"},
	{"helpers: vendor/mods\n", 1, "does not enter vendor"},
	{"helpers: [a]\n", 1, "one folder"},
	{"rules:\n\tbad-path: off\n", 2, "not tabs"},
	{"rules:\n  bad-path:\u00a0off\n  invalid-flags: off\n", 2, "no-break space"},
	{"tags: [a\n", 1, "not valid YAML"},
	{"tags: [a]\n---\ntags: [b]\n", 2, "second YAML document"},
}

func TestMistakes(t *testing.T) {
	for _, m := range mistakes {
		_, err := load(t, m.text)
		got, ok := errors.AsType[*Error](err)
		if !ok || got.Line != m.line || !strings.Contains(got.Message, m.want) || filepath.Base(got.Path) != FileName {
			t.Errorf("%q gives %v; want line %d and %q", m.text, err, m.line, m.want)
		}
	}
}

func TestOtherExtensionIsNotPassedOver(t *testing.T) {
	root := t.TempDir()
	write(t, root, misspeltName, plain)
	if _, err := Load(root); err == nil || !strings.Contains(err.Error(), "rename it") {
		t.Errorf("got %v", err)
	}
}

func FuzzParse(f *testing.F) {
	for _, text := range spellings {
		f.Add(text)
	}
	for _, m := range mistakes {
		f.Add(m.text)
	}
	root := f.TempDir()
	f.Fuzz(func(t *testing.T, text string) {
		c, err := parse(root, []byte(text))
		if err != nil {
			if err.Line < 1 || err.Message == "" || strings.Contains(err.Message, "\n") {
				t.Errorf("the error is not one line with a position: %q", err)
			}
			return
		}
		if c.Helpers != "" && !filepath.IsLocal(c.Helpers) {
			t.Errorf("helpers %q is outside the module", c.Helpers)
		}
		for _, pattern := range c.Options().Exclude {
			if !doublestar.ValidatePattern(pattern) {
				t.Errorf("pattern %q is malformed", pattern)
			}
		}
	})
}
