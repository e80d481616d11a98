local user = require('user')

user.edit('site.go')
user.fix('stale-computed', 'UnknownIfChanged')
user.expect(user.text(0), 'UnknownIfChanged(path.MatchRoot("name"))')

user.edit('server.go')
user.fix('unknown-after-apply', 'null')
user.expect(user.text(0), 'plan.Address = types.StringNull()')

vim.cmd.wall()
local created = vim.fn.glob('internal/planmodifiers/*.go', false, true)
assert(#created == 1, vim.inspect(created))
user.expect(table.concat(vim.fn.readfile(created[1]), '\n'), 'func UnknownIfChanged')
