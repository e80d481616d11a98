local M = {}
local health = vim.health

---@param program string
---@param advice string
local function check_program(program, advice)
  if vim.fn.executable(program) == 0 then
    return health.error(program .. ' was not found', advice)
  end
  local result = vim.system({ program, 'version' }, { text = true }):wait(10000)
  if result.code ~= 0 then
    return health.error(('%s version failed: %s'):format(program, vim.trim(result.stderr or '')), advice)
  end
  health.ok(('%s (%s)'):format(vim.trim(result.stdout), vim.fn.exepath(program)))
end

---@param client vim.lsp.Client
local function check_server(client)
  local reply = client:request_sync('workspace/executeCommand', { command = 'tfpf-ls.status' }, 5000)
  if not reply or reply.err then
    return health.error(client.root_dir .. ': the server does not answer', 'See ' .. vim.lsp.log.get_filename())
  end
  local reporters = { ready = health.ok, incomplete = health.warn, error = health.error }
  for _, status in ipairs(reply.result) do
    local state = status.incomplete and 'incomplete' or status.state
    local report = reporters[state] or health.info
    local line = ('%s (%s): %s'):format(status.root ~= '' and status.root or client.root_dir, state, status.message)
    report(table.concat({ line, unpack(status.unexamined or {}, 2) }, '\n')) -- the message has the first
  end
end

function M.check()
  health.start('Set-up')
  if vim.fn.has('nvim-0.11') == 0 then
    return health.error('Neovim 0.11 or later is needed')
  end
  local cmd = vim.lsp.config.tfpf_ls.cmd
  if type(cmd) == 'table' then
    check_program(cmd[1], 'Run `go install ./cmd/tfpf-ls` in a clone of tfpf-ls, and put `$(go env GOPATH)/bin` on PATH')
  end
  check_program('go', 'Install Go: tfpf-ls asks it where dependencies are')
  if vim.lsp.is_enabled and not vim.lsp.is_enabled('tfpf_ls') then
    health.warn('the server is not enabled', "Add `vim.lsp.enable('tfpf_ls')` to init.lua")
  end

  health.start('Providers')
  local clients = vim.lsp.get_clients({ name = 'tfpf_ls' })
  if #clients == 0 then
    health.info('None yet: the server starts with a Go file whose go.mod requires terraform-plugin-framework')
  end
  for _, client in ipairs(clients) do
    check_server(client)
  end
end

return M
