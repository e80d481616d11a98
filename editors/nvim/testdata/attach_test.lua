local user = require('user')

local function health()
  vim.cmd.checkhealth('tfpf_ls')
  user.await_text('Providers')
  local report = user.text(0)
  vim.cmd.bwipeout()
  return report
end

vim.fn.mkdir('tools')
vim.fn.writefile({ 'module example.com/tools' }, 'tools/go.mod')
vim.cmd.edit('tools/tools.go')
local plain = vim.api.nvim_get_current_buf()
user.expect(health(), 'None yet', 'go version')

user.edit('volume.go')
user.await_diagnostic('invalid-flags')
assert(#vim.lsp.get_clients() == 1 and #vim.lsp.get_clients({ bufnr = plain }) == 0)

-- Neovim does not report changes on disk.
vim.fn.writefile({ 'rules: {invalid-flags: "off"}' }, '.tfpf-ls.yaml')
user.await('the rule to be off', function()
  return not user.diagnostic('invalid-flags')
end)
user.await('the index', function()
  return health():find('%(ready%): %d+ types indexed')
end)

vim.fn.append('$', 'func half( {')
user.await('a warning', function()
  return health():find('WARNING[^\n]*%(incomplete%)[^\n]*volume.go')
end)

user.edit('team.go')
vim.fn.append('$', 'func half( {')
user.await('each reason', function()
  return health():find('team.go has a syntax error.*more%).*volume.go has a syntax error')
end)

vim.lsp.config('tfpf_ls', { cmd = { 'no-such-program' } })
user.expect(health(), 'no-such-program was not found')
