local user = require('user')

user.edit('server.go')
user.add_to_create('\tresp.Diagnostics.AddAttributeWarning( /* é😀 */ path.Root("address"), "a", "Check `address`.")')
user.move('^\\t"context"')
vim.fn.append('.', '\t"github.com/hashicorp/terraform-plugin-framework/path"')

user.move('Root("\\zs')
vim.lsp.buf.definition()
user.await_line('"address": schema.StringAttribute')

user.move('Root("\\zs')
assert(vim.deep_equal(user.rename('ip_address'), { 'address' }))
user.expect(user.text(0), '"ip_address": schema', 'tfsdk:"ip_address"', '/* é😀 */ path.Root("ip_address")')
user.expect(user.await_diagnostic('after-rename').message, 'this text has the old name')

-- The popup menu needs insert mode, which lasts only while keys are being fed.
local offered
vim.keymap.set('i', '<F2>', function()
  vim.lsp.omnifunc(1, '')
  offered = user.await('completions', function()
    local items = vim.fn.complete_info({ 'items' }).items
    return #items > 0 and items
  end)
end)
user.move('var plan serverModel')
vim.api.nvim_feedkeys(vim.keycode('o_, _ = "é😀", path.Root("na<F2><C-y><Esc>'), 'x', false)
assert(offered and #offered == 1, vim.inspect(offered))
user.expect(user.text(0), '"é😀", path.Root("name')
