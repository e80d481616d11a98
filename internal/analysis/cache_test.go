package analysis_test

import (
	"strings"
	"sync"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// TestOneAnalyzerServesSnapshotsInAnyOrder has files and packages come and go, as they do with undo and with forks.
func TestOneAnalyzerServesSnapshotsInAnyOrder(t *testing.T) {
	m := loadDrives(t)
	base, first, second := m.snapshot, m.path(firstDrive), m.path(secondDrive)
	text := base.File(second).Text
	third := strings.NewReplacer("second", "third", "Second", "Third", `"name"`, `"count"`).Replace(text)
	snapshots := []*workspace.Snapshot{
		base,
		base.Edit(m.path("internal/drives/third.go"), third),
		base.Edit(m.path("internal/spare/third.go"), strings.Replace(third, "package drives", "package spare", 1)),
		base.Edit(first, strings.Replace(base.File(first).Text, "Required: true}", "Required: true, Optional: true}", 1)),
		base.Edit(second, "//go:build never\n\n"+text),
		base.Remove(m.path("internal/service/filler0.go")),
	}
	want := map[*workspace.Snapshot]string{}
	for i, s := range snapshots {
		want[s] = describedInFull((&module{t: t, snapshot: s}).analyze(analysis.Options{}))
		if i > 0 && want[s] == want[base] {
			t.Fatalf("edit %d changes nothing", i)
		}
	}
	check := func(a *analysis.Analyzer, s *workspace.Snapshot) {
		_, _ = a.Glance(t.Context(), s, analysis.Options{Focus: first}) // these fail only when cancelled
		_, _ = a.Nearby(t.Context(), s, analysis.Options{Focus: first})
		report, _ := a.Analyze(t.Context(), s, analysis.Options{})
		if diff := cmp.Diff(want[s], describedInFull(report)); diff != "" {
			t.Errorf("(-fresh +kept):\n%s", diff)
		}
	}
	for _, from := range snapshots {
		check(&m.analyzer, from)
		for _, to := range snapshots {
			check(m.analyzer.Fork(), to)
		}
	}
	var group sync.WaitGroup
	for _, s := range snapshots {
		group.Go(func() {
			check(&m.analyzer, s)
			check(&m.analyzer, base)
		})
	}
	group.Wait()
}
