package main

import (
	"os"
	"path/filepath"
	"strings"
	"testing"
	"unicode"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestControlCharactersInFileNames(t *testing.T) {
	t.Parallel()
	const (
		name    = "internal/provider/a \"b\"\n::error::\x1b[2J\t\u009b.go"
		escaped = `internal/provider/a "b"\n::error::\x1b[2J\t\u009b.go`
	)
	r := newRepository(t, clean)
	r.become(safeError + `"secret": schema.StringAttribute{Optional: true, Sensitive: os.Getenv("X") == ""},`)
	if err := os.Rename(filepath.Join(r.dir, testprovider.File), filepath.Join(r.dir, name)); err != nil {
		t.Skip(err)
	}
	tame := func(args ...string) result {
		t.Helper()
		got := execute(t, r.dir, args...)
		if strings.ContainsFunc(got.stdout+got.stderr, func(r rune) bool { return r != '\n' && unicode.IsControl(r) }) {
			got.fail("it prints a control character")
		}
		return got
	}
	tame("check").prints(escaped+":", "\n  "+escaped+":")
	tame("check", "--format", "concise").printsLines(1).prints(escaped)
	tame("check", "--format", "github").printsLines(1).prints(`"b"%0A%3A%3Aerror`, "::"+escaped, "%0A"+escaped)
	tame("check", "--format", "sarif").prints("%0A")
	tame("check", name+"/x.go").says(escaped)
	tame("schema").prints(escaped)
	tame("schema", "--format", "json").prints(`\u009b.go`)
	tame("diff", "HEAD").prints(escaped)
	tame("diff", "--format", "markdown", "HEAD").prints(escaped)
	var report struct{ Findings, Changes []struct{ File string } }
	tame("check", "--format", "json").decode(&report)
	tame("diff", "--format", "json", "HEAD").decode(&report)
	if report.Findings[0].File != name || report.Changes[0].File != name {
		t.Errorf("the JSON names %q", report)
	}

	patch := execute(t, r.dir, "check", "--diff").prints(`--- "a/internal/provider/a \"b\"\012::error::\033[2J\011\302\233.go"` + "\n")
	write(t, r.top, "fix.patch", patch.stdout)
	git(t, r.top, "apply", "--directory", filepath.Base(r.dir), "fix.patch")
	execute(t, r.dir, "check").exits(0)
}
