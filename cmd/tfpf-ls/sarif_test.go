package main

import (
	"os/exec"
	"reflect"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/owenrumney/go-sarif/v3/pkg/report/v210/sarif"
	"github.com/xeipuuv/gojsonschema"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

// publishedSchema returns the OASIS schema that go-sarif carries in a constant. Its own Validate would judge
// its structs' JSON, and not the bytes that were printed.
func publishedSchema(t *testing.T) *gojsonschema.Schema {
	t.Helper()
	dir, err := exec.Command("go", "list", "-f", "{{.Dir}}", reflect.TypeFor[sarif.Report]().PkgPath()).Output()
	if err != nil {
		t.Fatal(err)
	}
	source := testprovider.Read(t, strings.TrimSpace(string(dir)))["schema.go"]
	schema, err := gojsonschema.NewSchema(gojsonschema.NewStringLoader(strings.Split(source, "`")[1]))
	if err != nil {
		t.Fatal(err)
	}
	return schema
}

func readSARIF(t *testing.T, schema *gojsonschema.Schema, dir string) *sarif.Run {
	t.Helper()
	r := execute(t, dir, "check", "--format", "sarif", "--select", "all")
	if verdict, err := schema.Validate(gojsonschema.NewStringLoader(r.stdout)); err != nil {
		t.Fatal(err)
	} else if !verdict.Valid() {
		t.Fatal(verdict.Errors())
	}
	var report sarif.Report
	r.decode(&report)
	return report.Runs[0]
}

func TestSARIF(t *testing.T) {
	t.Parallel()
	schema := publishedSchema(t)
	if run := readSARIF(t, schema, testprovider.New(t, clean)); len(run.Results) != 0 {
		t.Errorf("a clean provider has %d results", len(run.Results))
	}
	dir := testprovider.New(t, safeError+justHint)
	run, source := readSARIF(t, schema, dir), testprovider.Read(t, dir)[testprovider.File]
	if len(run.Results) != 2 || run.Results[0].Level != "error" || run.Results[1].Level != "note" {
		t.Fatalf("want an error and a note, got %d results", len(run.Results))
	}
	first := run.Results[0]
	if rule := run.Tool.Driver.Rules[first.RuleIndex]; *rule.ID != *first.RuleID || *rule.Help.Markdown == "" || len(first.RelatedLocations) != 1 {
		t.Errorf("the result lacks its rule's help or its related location")
	}

	replacement := first.Fixes[0].ArtifactChanges[0].Replacements[0]
	lines := slices.Collect(strings.Lines(source))
	lines = slices.Replace(lines, *replacement.DeletedRegion.StartLine-1, *replacement.DeletedRegion.EndLine-1, *replacement.InsertedContent.Text)
	execute(t, dir, "check", "--fix").exits(0)
	if diff := cmp.Diff(testprovider.Read(t, dir)[testprovider.File], strings.Join(lines, "")); diff != "" {
		t.Errorf("the fix in SARIF is not the one that --fix applies:\n%s", diff)
	}

	moved := readSARIF(t, schema, testprovider.New(t, clean+justHint+safeError)).Results[1]
	if !cmp.Equal(first.PartialFingerprints, moved.PartialFingerprints) || cmp.Equal(first.PartialFingerprints, run.Results[1].PartialFingerprints) {
		t.Errorf("fingerprints %v, %v after a move, and %v for another finding", first.PartialFingerprints, moved.PartialFingerprints, run.Results[1].PartialFingerprints)
	}
}

func TestFingerprintsForCodeScanning(t *testing.T) {
	t.Parallel()
	const released = "53c23950c203c3b38ff0e6934365df27:1" // stored alerts are matched by it, so it must never change
	got := readSARIF(t, publishedSchema(t), testprovider.New(t, safeError)).Results[0].PartialFingerprints
	if diff := cmp.Diff(map[string]string{"tfpf-ls/v1": released, "primaryLocationLineHash": released}, got); diff != "" {
		t.Error(diff)
	}
}

func TestSARIFSpellsOutASharedFixOnce(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, `"a": schema.StringAttribute{Computed: true},
"b": schema.StringAttribute{Computed: true},

func (r *thing) Create(ctx context.Context, req resource.CreateRequest, resp *resource.CreateResponse) {
	var plan thingModel
	resp.Diagnostics.Append(req.Plan.Get(ctx, &plan)...)
	resp.Diagnostics.Append(resp.State.Set(ctx, &plan)...)
}

// With this Read, each finding has a second fix of its own.
func (r *thing) Read(ctx context.Context, _ resource.ReadRequest, resp *resource.ReadResponse) {
	resp.Diagnostics.Append(resp.State.Set(ctx, thingModel{A: types.StringValue("a"), B: types.StringValue("b")})...)
}`)
	var log struct {
		Runs []struct{ Results []struct{ Fixes []any } }
	}
	execute(t, dir, "check", "--format", "sarif").exits(1).decode(&log)
	if results := log.Runs[0].Results; len(results) != 2 || len(results[0].Fixes) != 2 || len(results[1].Fixes) != 0 {
		t.Errorf("got %+v", results)
	}
}
