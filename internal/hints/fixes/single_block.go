package fixes

import (
	"fmt"

	"github.com/tfpf-ls/tfpf-ls/internal/edit"
	"github.com/tfpf-ls/tfpf-ls/internal/hints"
	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// RequireWithBlock makes the Required attributes of a single block Optional, and has the block demand them.
func (k Kit) RequireWithBlock(block *schemaindex.Attribute, required []*schemaindex.Attribute) hints.Offer {
	return unsafe("Demand them only with the block", func() *edit.Change {
		c, file := new(edit.Change), block.Literal.File
		const validators = workspace.FrameworkModule + "-validators/objectvalidator"
		if k.View.Package(validators) == nil {
			c.Refuse("the module does not require terraform-plugin-framework-validators")
		}
		var paths []string
		for _, attr := range required {
			if !block.Literal.Contains(attr.Literal) {
				c.Refuse("%q is declared apart from the block, and may serve others", attr.Path())
			}
			c.Include(setFlags(attr, "Optional"))
			paths = append(paths, fmt.Sprintf("%s().AtName(%q)", c.Framework(file, "path", "MatchRelative"), attr.Name))
		}
		return appendToList(c, block, "Validators", "schema/validator", c.Import(file, validators)+".AlsoRequires("+argumentList(paths)+")")
	})
}
