local user = require('user')

user.edit('volume.go')
local found = user.await_diagnostic('invalid-flags')
assert(found.source == 'tfpf-ls' and found.severity == vim.diagnostic.severity.ERROR, vim.inspect(found))

user.edit('site.go')
user.move('"\\zsurl":')
user.expect(user.hover(), 'example_site', 'url', 'Required', 'Optional', 'Computed', '|')

vim.cmd.runtime('plugin/tfpf_ls.lua')
vim.cmd.TfpfSchema()
user.await('the schema', function()
  return vim.bo.filetype == 'markdown'
end)
user.expect(user.text(0), 'example_site', 'name', 'url')
