package reproduce

import (
	"fmt"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/analysis"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
)

// Configurations writes the triggers of findings as HCL, with comments that say how to use it. Each must have one.
func Configurations(r *analysis.Report, findings []*hints.Finding) string {
	var parts []string
	for i, f := range findings {
		text := configurations(r, f)
		if len(findings) > 1 {
			text = comment("#", fmt.Sprintf("======== Finding %d of %d, to be run in a folder of its own ========", i+1, len(findings))) + text
		}
		parts = append(parts, text)
	}
	return strings.Join(parts, "\n")
}

func configurations(r *analysis.Report, f *hints.Finding) string {
	var b strings.Builder
	b.WriteString(comment("#", preface(r, f)...))
	b.WriteString(comment("#", "",
		"Each step is a whole configuration, less your terraform block. Apply each in turn, then plan again and destroy."))
	if !f.Trigger.Silent {
		b.WriteString(comment("#", "One of those fails, or that plan is not empty."))
	}
	if f.Trigger.State != "" {
		// JSON has */ only in strings, where \/ means the same.
		state := strings.ReplaceAll(strings.TrimSpace(f.Trigger.State), "*/", `*\/`)
		fmt.Fprintf(&b, "\n# Before step 1: save this as terraform.tfstate.\n/*\n%s\n*/\n", state)
	}
	for i, step := range f.Trigger.Steps {
		fmt.Fprintf(&b, "\n# Step %d of %d\n%s\n", i+1, len(f.Trigger.Steps), strings.TrimSpace(step))
	}
	return b.String()
}
