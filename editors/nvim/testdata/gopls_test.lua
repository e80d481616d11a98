local user = require('user')

vim.lsp.config('gopls', { cmd = { 'gopls' }, filetypes = { 'go' }, root_markers = { 'go.mod' } })
vim.lsp.enable('gopls')
user.edit('server.go')
user.await_client('gopls')

-- Two answers would open a list instead of moving the cursor.
user.move('tfsdk:"\\zsaddress')
vim.lsp.buf.definition()
user.await_line('"address": schema.StringAttribute')
user.move('plan\\.\\zsAddress')
vim.lsp.buf.definition()
user.await_line('Address types.String')
assert(#vim.fn.getqflist() == 0)

user.expect(user.hover(), 'field Address', 'example_server')

-- Each server renames what is its own, and the user is asked once.
assert(vim.deep_equal(user.rename('Host'), { 'Address' }))
user.expect(user.text(0), 'plan.Host =', 'tfsdk:"address"')
user.move('"\\zsaddress":')
assert(vim.deep_equal(user.rename('ip_address'), { 'address' }))
user.expect(user.text(0), 'plan.Host =', 'tfsdk:"ip_address"', '"ip_address": schema')
