package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const (
	example    = "examples/thing/resource.tf"
	badExample = "resource \"example_thing\" \"a\" {\r\n  titel = \"a\"\r\n}\r\n"
)

func TestFindingInAnExample(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, clean)
	write(t, dir, example, badExample)
	for format, place := range map[string]string{
		"full": `titel = "a"`, "concise": "resource.tf:2:3", "json": `"line": 2`, "github": "file=" + example + ",line=2", "sarif": `"uri": "` + example,
	} {
		execute(t, dir, "check", "--format", format).exits(0).prints("bad-example", place)
	}
	execute(t, dir, "check", "--fail-on", "warning", "examples").exits(1)
	execute(t, dir, "check", "--fail-on", "warning", example).exits(1)
	execute(t, dir, "check", "--fail-on", "warning", "./internal/api").exits(0)

	write(t, dir, ".tfpf-ls.yaml", "exclude: [examples]\n")
	execute(t, dir, "check").omits("bad-example")
	write(t, dir, ".tfpf-ls.yaml", "")

	execute(t, dir, "check", "--fix", "--unsafe-fixes").exits(0).omits("bad-example")
	if got, _ := os.ReadFile(filepath.Join(dir, example)); string(got) != strings.Replace(badExample, "titel", "title", 1) {
		t.Errorf("the example is now %q", got)
	}
	write(t, dir, "docs/index.md", "<!-- tfpf:ignore-file bad-example it is a draft -->\n```hcl\n"+badExample+"```\n")
	write(t, dir, example, "# tfpf:ignore bad-example it is a draft\nlocals {}\n")
	execute(t, dir, "check", "--format", "concise").printsLines(1).prints("resource.tf:1:1", "there is no bad-example finding here")
}

func TestNewFindingsInExamples(t *testing.T) {
	t.Parallel()
	r := newRepository(t, clean+"-- "+example+" --\n"+badExample)
	r.news("HEAD").printsLines(0)

	write(t, r.dir, "examples/another/resource.tf", badExample)
	write(t, r.dir, example, "# It has moved down.\n"+badExample)
	r.news("HEAD").printsLines(1).prints("another")

	r.become(clean + "-- " + example + " --\n" + strings.Replace(badExample, "titel", "title", 1))
	r.commit()
	r.become(strings.Replace(clean, "title", "heading", 1) + "-- " + example + " --\n" + strings.Replace(badExample, "titel", "title", 1))
	r.news("HEAD").printsLines(1).prints(`no argument "title"`)
}
