package extract

import "github.com/tfpf-ls/tfpf-ls/internal/interp"

const sdkSchemaPkg = "github.com/hashicorp/terraform-plugin-sdk/v2/helper/schema"

// sharedBySDK answers SetMeta and Meta of the SDK's provider, through which the two halves of a muxed provider may share
// one registry. A program is taken to have one such provider.
func (d *discovery) sharedBySDK(c *interp.Call) (interp.Value, bool) {
	switch {
	case c.Name != "SetMeta" && c.Name != "Meta" || c.Receiver == nil || !c.Receiver.GoType().Deref().Is(sdkSchemaPkg, "Provider"):
		return nil, false
	case c.Name == "SetMeta":
		d.meta = c.Arg(0)
		return interp.Tuple{}, true
	case d.meta == nil:
		_, isNew := c.Receiver.(interp.Pointer) // any other comes from code that was not run, and may have it
		return interp.Nil{}, isNew
	}
	return d.meta, true
}
