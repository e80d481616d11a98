package main

import (
	"fmt"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// forgetful is a resource whose Update leaves url unknown, with the factories of a provider that has tests.
var forgetful = `"name": schema.StringAttribute{Required: true},
"url": schema.StringAttribute{Computed: true},
` + createAndUpdate(`plan.URL = types.StringValue("a")`, "") + `
-- internal/provider/provider_test.go --
package provider

import (
	"github.com/hashicorp/terraform-plugin-framework/providerserver"
	"github.com/hashicorp/terraform-plugin-go/tfprotov6"
)

var factories = map[string]func() (tfprotov6.ProviderServer, error){"example": providerserver.NewProtocol6WithError(New())}
`

// lineWith returns FILE:LINE for the first line of a fixture's resource that has a text.
func lineWith(t *testing.T, dir, text string) string {
	lines := strings.Split(testprovider.Read(t, dir)[testprovider.File], "\n")
	return fmt.Sprintf("%s:%d", testprovider.File, 1+slices.IndexFunc(lines, func(line string) bool { return strings.Contains(line, text) }))
}

// onlyFinding returns the place and the steps of the one finding that check has.
func onlyFinding(t *testing.T, dir string) (place string, steps []string) {
	t.Helper()
	var doc struct {
		Findings []struct {
			File         string
			Line, Column int
			Trigger      struct{ Steps []string }
		}
	}
	r := execute(t, dir, "check", "--format", "json")
	r.decode(&doc)
	if len(doc.Findings) != 1 {
		r.fail("%d findings", len(doc.Findings))
	}
	f := doc.Findings[0]
	return fmt.Sprintf("%s:%d:%d", f.File, f.Line, f.Column), f.Trigger.Steps
}

func TestReproduce(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, forgetful)
	place, steps := onlyFinding(t, dir)
	if len(steps) != 2 {
		t.Fatalf("a mistake in Update has the steps %q", steps)
	}
	for _, arg := range []string{place, place + ":", place[:strings.LastIndex(place, ":")], lineWith(t, dir, `"url":`)} {
		execute(t, dir, "reproduce", arg).exits(0).prints("[unknown-after-apply]", "# Step 1 of 2\n"+steps[0], "# Step 2 of 2\n"+steps[1])
	}
	execute(t, dir, "check").prints("\n  happens ")
	execute(t, dir, "reproduce", "internal/provider/provider_test.go:1").refuses("it is a test")
}

func TestReproduceSaysWhatATestNeedsToRun(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, strings.Replace(forgetful, "package provider\n", "//go:build acceptance\n\npackage provider\n", 1))
	place, _ := onlyFinding(t, dir)
	execute(t, dir, "reproduce", "--format", "go", place).exits(0).says(`build constraint is "acceptance"`).says("run go mod tidy")
}

func TestReproduceWithoutATrigger(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, unsafeError+justHint)
	execute(t, dir, "reproduce", lineWith(t, dir, `"name":`)).refuses("the invalid-flags error at " + lineWith(t, dir, `"name":`) + " has no trigger")
	execute(t, dir, "reproduce", "--format", "go", lineWith(t, dir, `"rules":`)).refuses("has no trigger: a hint is advice")
}

func TestAnAcceptanceTestFailsUntilTheFix(t *testing.T) {
	if testing.Short() {
		t.Skip("it links a provider's tests twice")
	}
	t.Parallel()
	testprovider.Need(t, "tofu")
	dir := testprovider.Expand(t, forgetful).WithTestingLibrary().Write(t)
	place, _ := onlyFinding(t, dir)
	r := execute(t, dir, "reproduce", "--format", "go", place).exits(0).prints("ProtoV6ProviderFactories: factories,").says("save it as ")
	if strings.Count(r.stderr, "\n") != 1 {
		r.fail("the test needs nothing more")
	}
	write(t, dir, regexp.MustCompile(`save it as (\S+),`).FindStringSubmatch(r.stderr)[1], r.stdout)

	const name = "TestAccThing_UnknownAfterApply"
	before := testprovider.RunAcceptanceTests(t, dir)
	if !strings.Contains(before, "--- FAIL: "+name) || !strings.Contains(before, "Provider returned invalid result object after apply") {
		t.Fatalf("before the fix:\n%s", before)
	}
	execute(t, dir, "check", "--fix", "--unsafe-fixes").exits(0).says("applied 1 fix")
	if after := testprovider.RunAcceptanceTests(t, dir); !strings.Contains(after, "--- PASS: "+name) {
		t.Fatalf("after the fix:\n%s", after)
	}
}
