local user = require('user')

local said
vim.notify = function(message)
  said = message
end
vim.cmd.runtime('plugin/tfpf_ls.lua')

local function git(...)
  local result = vim.system({ 'git', '-c', 'user.name=test', '-c', 'user.email=test@example.com', '-c', 'commit.gpgsign=false', ... }):wait()
  assert(result.code == 0, result.stderr)
end
git('init')
git('add', '--all')
git('commit', '--message', 'Start')
git('branch', 'stable')

user.edit('team.go')
user.move(') Schema(')
vim.cmd.TfpfNewVersion()
user.await('the lack of a tag', function()
  return said and said:find('no tag like v1.2.0', 1, true)
end)
vim.cmd.TfpfNewVersion('stable')
user.await_text('func upgradeTeamFromV0(')

user.edit('site.go')
user.move(') Schema(')
vim.ui.select = function(items, _, choose)
  choose(vim.iter(items):find(function(item)
    return item.action.title == 'Start a new schema version from HEAD'
  end))
end
vim.lsp.buf.code_action()
user.await_text('func upgradeSiteFromV0(')
