package lsp

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestStatusSaysWhatIsNotExamined(t *testing.T) {
	const beta = "internal/provider/beta.go"
	e := connect(t, testprovider.New(t, shared+"-- "+beta+" --\nvar _ schema.Schema\n"), nil)
	e.write(beta, "//go:build beta\n\n"+e.text(beta))
	awaitStatus := func(incomplete bool, fragment string) {
		t.Helper()
		e.await("the status says "+fragment, true, func() any {
			return len(e.statuses) == 1 && e.statuses[0].State == ready && e.statuses[0].Incomplete == incomplete && strings.Contains(e.statuses[0].Message, fragment)
		})
	}
	e.initialize(nil).open(thing)
	awaitStatus(false, "types indexed")

	const call = "common.Attributes()"
	for spoiled, want := range map[string]string{
		"common.Attributes(((":                     "syntax error",
		"common.Missing()":                         ".go has code that does not compile",
		"<-make(chan map[string]schema.Attribute)": "the schema of example_thing is undetermined",
	} {
		e.replace(thing, call, spoiled)
		awaitStatus(true, want)
		e.replace(thing, spoiled, call)
		awaitStatus(false, "types indexed")
	}

	e.open(beta)
	awaitStatus(true, "; "+filepath.FromSlash(beta)+" is not part of the build")
	e.replace(thing, call, "common.Missing()")
	awaitStatus(true, "more)")
	e.await("the list has what the message only counts", true, func() any {
		return strings.Contains(strings.Join(e.statuses[0].Unexamined, "\n"), "beta.go is not part of the build")
	})
	e.replace(thing, "common.Missing()", call)
	e.close(beta)
	awaitStatus(false, "types indexed")
	e.wantMessages()
}

func TestReadingADependencyLeavesTheStatusAlone(t *testing.T) {
	t.Setenv("GOFLAGS", "-mod=mod") // the vendor folder is not a whole one
	const beta, vendored = "zeta/beta.go", "vendor/example.com/lib/lib.go"
	const text = "package lib\n\nimport _ \"github.com/hashicorp/terraform-plugin-framework/types\"\n"
	e := connect(t, testprovider.New(t, sound), nil)
	e.write(vendored, text)
	e.write(beta, "//go:build beta\n\n"+text)
	e.initialize(nil).open(vendored).open(beta)
	e.await("the status names the provider's own file alone", true, func() any {
		return len(e.statuses) == 1 && strings.HasSuffix(e.statuses[0].Message, "beta.go is not part of the build, and was not examined")
	})
}
