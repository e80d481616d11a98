package analyzer_test

import (
	"os"
	"path/filepath"
	"strings"
	"testing"

	"golang.org/x/tools/go/analysis/analysistest"

	"github.com/tfpf-ls/tfpf-ls/analyzer"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

const lacksComputed = `"size": schema.Int64Attribute{Optional: true, Default: int64default.StaticInt64(10)},`

func write(t *testing.T, path, text string) {
	t.Helper()
	if err := os.WriteFile(path, []byte(text), 0o644); err != nil {
		t.Fatal(err)
	}
}

// The package has a test, so the driver gets the finding and its fix twice.
func TestInAnalysistest(t *testing.T) {
	dir := testprovider.New(t, lacksComputed+` // want "default-without-computed"`)
	path := filepath.Join(dir, testprovider.File)
	write(t, strings.TrimSuffix(path, ".go")+"_test.go", "package provider\n")
	write(t, path+".golden", strings.Replace(read(t, path), "Optional: true,", "Optional: true, Computed: true,", 1))
	analysistest.RunWithSuggestedFixes(t, dir, analyzer.Analyzer, "./internal/provider")
}

func TestALaterRunSeesWhatHasChanged(t *testing.T) {
	const finding = "default-without-computed at thing.go Default: int64default.StaticInt64(10), 1"
	dir := testprovider.New(t, lacksComputed)
	settings := filepath.Join(dir, ".tfpf-ls.yaml")
	analyze(t, dir).want(t, finding)

	write(t, settings, "rules: {default-without-computed: off}\n")
	analyze(t, dir).want(t)

	write(t, settings, "")
	r := analyze(t, dir)
	r.want(t, finding)

	write(t, filepath.Join(dir, testprovider.File), r.fixed(t, dir))
	analyze(t, dir).want(t)
}
