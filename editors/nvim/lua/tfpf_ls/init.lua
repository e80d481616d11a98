local M = {}

--- Returns the current buffer's client, or tells the user that it has none.
---@return vim.lsp.Client?
local function attached_client()
  local client = vim.lsp.get_clients({ name = 'tfpf_ls', bufnr = 0 })[1]
  if not client then
    vim.notify('tfpf-ls is not attached to this buffer; see :checkhealth tfpf_ls', vim.log.levels.WARN)
  end
  return client
end

--- Handles the answer to a command that has no result to show.
---@param err lsp.ResponseError?
local function warn_of_error(err)
  if err then
    vim.notify(err.message, vim.log.levels.WARN)
  end
end

--- Returns the root of a buffer's Go module if that requires terraform-plugin-framework.
--- A dependency in the module cache, where go-to-definition often leads, does not count.
---@param buffer integer
---@return string?
function M.provider_root(buffer)
  local root = vim.fs.root(buffer, 'go.mod')
  if not root or root:find('@v%d+%.%d+%.%d+') then
    return nil
  end
  local readable, lines = pcall(vim.fn.readfile, vim.fs.joinpath(root, 'go.mod'))
  if readable and table.concat(lines, '\n'):find('github%.com/hashicorp/terraform%-plugin%-framework"?%s+v') then
    return root
  end
end

--- Opens a window with the schema of the resource at the cursor.
function M.show_schema()
  local client = attached_client()
  if not client then
    return
  end
  local place = vim.lsp.util.make_position_params(0, client.offset_encoding)
  client:request('workspace/executeCommand', { command = 'tfpf-ls.schema', arguments = { place } }, function(err, page)
    if err or not page then
      return vim.notify(err and err.message or 'No resource or data source uses this file', vim.log.levels.WARN)
    end
    vim.cmd.new()
    vim.api.nvim_buf_set_lines(0, 0, -1, false, vim.split(page, '\n', { trimempty = true }))
    vim.cmd.setlocal('buftype=nofile bufhidden=wipe noswapfile nomodifiable nowrap conceallevel=2 filetype=markdown')
  end)
end

--- Opens a window with the page of a rule.
---@param rule string if empty, that of the finding at the cursor, or else of another on its line
function M.show_rule(rule)
  local client = attached_client()
  if not client then
    return
  end
  if rule == '' then
    local line, column = vim.fn.line('.') - 1, vim.fn.col('.') - 1
    local findings = vim.diagnostic.get(0, { lnum = line, namespace = vim.lsp.diagnostic.get_namespace(client.id) })
    local finding = vim.iter(findings):find(function(d)
      return d.col <= column and column < d.end_col
    end) or findings[1]
    if not finding then
      return vim.notify('This line has no finding of tfpf-ls', vim.log.levels.WARN)
    end
    rule = finding.code
  end
  client:request('workspace/executeCommand', { command = 'tfpf-ls.showRule', arguments = { rule } }, warn_of_error)
end

--- Starts a new schema version of the resource at the cursor.
---@param revision string has the prior schema; the last release tag if empty
function M.new_version(revision)
  local client = attached_client()
  if not client then
    return
  end
  local params = vim.tbl_extend('error', vim.lsp.util.make_position_params(0, client.offset_encoding), { revision = revision })
  client:request('workspace/executeCommand', { command = 'tfpf-ls.newSchemaVersion', arguments = { params } }, warn_of_error)
end

return M
