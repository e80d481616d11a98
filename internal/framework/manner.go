package framework

import (
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/interp"
)

const (
	logModule  = "github.com/hashicorp/terraform-plugin-log/"
	tftypesPkg = "github.com/hashicorp/terraform-plugin-go/tftypes"
)

// manner says what is known of a call that is not followed, and goes to the framework or to code that uses it.
func manner(c *interp.Call) interp.Manner {
	library := c.Library()
	ours := strings.HasPrefix(library, Framework)
	switch {
	case strings.HasPrefix(c.Pkg, logModule):
		return interp.Logs
	case (ours || library == tftypesPkg) && c.Name == "Equal":
		return interp.StaysLocal | interp.ReadsOnly | interp.Respells
	case strings.HasPrefix(c.Pkg, Framework), c.Decl != nil && c.Decl.File().UsesFramework(): // a conversion
		return interp.StaysLocal
	}
	return 0
}

// isSchema reports whether t is one of the framework's schema structs, which are large and hold no user data.
func isSchema(t *interp.Type) bool {
	return strings.HasSuffix(t.Pkg, "schema") && strings.HasPrefix(t.Pkg, Framework)
}

// inFramework reports whether a package is of the framework itself, and not of a companion module.
func inFramework(pkg string) bool { return strings.HasPrefix(pkg, Framework+"/") }
