local user = require('user')

local output = vim.fn.readfile('error.txt')
local clipboard = {}
vim.g.clipboard = {
  copy = { ['+'] = function() end, ['*'] = function() end },
  paste = {
    ['+'] = function()
      return clipboard
    end,
    ['*'] = function()
      return {}
    end,
  },
}
local said
vim.notify = function(message)
  said = message
end
vim.cmd.runtime('plugin/tfpf_ls.lua')

local function await_message(fragment)
  user.await(fragment, function()
    return said and said:find(fragment, 1, true)
  end)
end

local function await_page(...)
  user.await('site.go', function()
    return vim.fn.expand('%:t') == 'site.go'
  end)
  user.expect(user.text(vim.fn.getqflist({ qfbufnr = 0 }).qfbufnr), ...)
end

vim.cmd.TfpfExplain()
await_message('is not running')

user.edit('volume.go')
clipboard = { 'It does not work.' }
vim.cmd.TfpfExplain()
await_message('no error that explain knows')

clipboard = output
vim.cmd.TfpfExplain()
await_page('Provider produced inconsistent result after apply\n  example_site.blog.url', 'stale-computed')
local cause = vim.fn.line('.')
user.expect(vim.fn.getline('.'), 'plan.URL = ')

-- A range, in a buffer that the server is not attached to.
clipboard = {}
vim.cmd.edit('error.txt')
vim.cmd('%TfpfExplain')
await_page('stale-computed')
assert(vim.fn.line('.') == cause)

vim.cmd.enew()
vim.cmd.TfpfExplain('example_site.name')
await_page('Trail of example_site.name')
user.expect(vim.fn.getline('.'), '"name":')
