local M = {}

--- Returns the server of the current buffer, or else any: the text may be in a log or a terminal.
---@return vim.lsp.Client?
local function find_client()
  return vim.lsp.get_clients({ name = 'tfpf_ls', bufnr = 0 })[1] or vim.lsp.get_clients({ name = 'tfpf_ls' })[1]
end

--- Puts the lines of an explanation in the quickfix list as they are, and goes to the first that has a place.
local function show(lines, encoding)
  local items, cause = {}, nil
  for i, line in ipairs(lines) do
    items[i] = line.location and vim.lsp.util.locations_to_items({ line.location }, encoding)[1] or {}
    items[i].text = line.text
    cause = cause or (line.location and i)
  end
  vim.fn.setqflist({}, ' ', {
    title = 'tfpf-ls explain',
    items = items,
    quickfixtextfunc = function(range)
      return vim.tbl_map(function(line)
        return line.text == '' and ' ' or line.text -- Neovim formats an empty one itself
      end, vim.list_slice(lines, range.start_idx, range.end_idx))
    end,
  })
  vim.cmd('botright copen ' .. math.min(#lines, math.floor(vim.o.lines / 2)))
  if cause then
    vim.cmd.cc(cause)
  end
end

--- Explains Terraform's output, or the address of an attribute.
---@param text string
function M.explain(text)
  local client = find_client()
  if not client then
    return vim.notify('tfpf-ls is not running: open a Go file of the provider first', vim.log.levels.WARN)
  end
  local params = { text = text, textDocument = vim.lsp.util.make_text_document_params(0) }
  client:request('workspace/executeCommand', { command = 'tfpf-ls.explain', arguments = { params } }, function(err, page)
    if err then
      return vim.notify(err.message, vim.log.levels.WARN)
    end
    show(page.lines, client.offset_encoding)
  end)
end

--- Carries out :TfpfExplain. Without a system clipboard, the text that was last yanked stands in for it.
---@param command vim.api.keyset.create_user_command.command_args
function M.run(command)
  if command.args ~= '' then
    M.explain(command.args)
  elseif command.range > 0 then
    M.explain(table.concat(vim.api.nvim_buf_get_lines(0, command.line1 - 1, command.line2, false), '\n'))
  else
    M.explain(vim.fn.getreg(vim.fn.has('clipboard') == 1 and '+' or '"'))
  end
end

return M
