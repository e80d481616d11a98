local user = require('user')
vim.cmd.runtime('plugin/tfpf_ls.lua')

local function close_page(rule)
  user.await_text('# ' .. rule .. '\n')
  assert(vim.bo.filetype == 'markdown' and vim.bo.readonly and #vim.api.nvim_list_wins() == 2)
  assert(vim.wo.linebreak, 'a long line is broken within a word')
  vim.cmd.normal('q')
  assert(#vim.api.nvim_list_wins() == 1 and not vim.wo.linebreak)
end

user.edit('site.go')
local found = user.await_diagnostic('stale-computed')
vim.fn.cursor(found.lnum + 1, 1)
vim.cmd.TfpfRule()
close_page('stale-computed')

vim.cmd.TfpfRule('bad-path')
close_page('bad-path')

vim.ui.select = function(items, _, choose)
  choose(items[#items])
end
vim.lsp.buf.code_action()
close_page('stale-computed')

local said
vim.notify = function(message)
  said = message
end
vim.cmd.TfpfRule('bad-pth')
user.expect(user.await('a refusal', function()
  return said
end), 'did you mean bad-path?')

vim.fn.cursor(1, 1)
vim.cmd.TfpfRule()
user.expect(said, 'no finding')
