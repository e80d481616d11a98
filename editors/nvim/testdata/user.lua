-- Sets Neovim up as the README says, and acts as its user.
vim.opt.runtimepath:append(arg[1])
vim.lsp.enable('tfpf_ls')

local M = {}

--- Waits until a function returns something, and returns that.
function M.await(what, get)
  local value
  local arrived = vim.wait(120000, function()
    value = get()
    return value
  end, 10)
  assert(arrived, ('timed out waiting for %s in:\n%s'):format(what, M.text(0)))
  return value
end

function M.text(buffer)
  return table.concat(vim.api.nvim_buf_get_lines(buffer, 0, -1, false), '\n')
end

function M.expect(text, ...)
  for _, fragment in ipairs({ ... }) do
    assert(text:find(fragment, 1, true), ('no %q in:\n%s'):format(fragment, text))
  end
end

function M.await_text(fragment)
  M.await(fragment, function()
    return M.text(0):find(fragment, 1, true)
  end)
end

function M.await_client(name)
  return M.await(name, function()
    return vim.lsp.get_clients({ name = name, bufnr = 0 })[1]
  end)
end

function M.edit(name)
  vim.cmd.edit('internal/provider/' .. name)
  return M.await_client('tfpf_ls')
end

--- Puts the cursor where a Vim pattern first matches.
function M.move(pattern)
  vim.fn.cursor(1, 1)
  assert(vim.fn.search(pattern) > 0, 'no match for ' .. pattern)
end

--- Adds a line to the server's Create method.
function M.add_to_create(line)
  M.move('var plan serverModel')
  vim.fn.append('.', line)
end

function M.hover()
  vim.b.lsp_floating_preview = nil
  vim.lsp.buf.hover()
  local window = M.await('a hover', function()
    return vim.b.lsp_floating_preview
  end)
  local text = M.text(vim.api.nvim_win_get_buf(window))
  vim.api.nvim_win_close(window, true)
  return text
end

function M.diagnostic(rule)
  return vim.iter(vim.diagnostic.get(0)):find(function(d)
    return d.code == rule
  end)
end

function M.await_diagnostic(rule)
  return M.await(rule, function()
    return M.diagnostic(rule)
  end)
end

--- Goes to a finding, picks the first code action with a fragment in its title, and waits for the finding to go.
function M.fix(rule, title)
  local found = M.await_diagnostic(rule)
  vim.fn.cursor(found.lnum + 1, found.col + 1)
  vim.ui.select = function(items, _, choose)
    choose(vim.iter(items):find(function(item)
      return item.action.title:find(title, 1, true)
    end))
  end
  vim.lsp.buf.code_action()
  M.await('the fix of ' .. rule, function()
    return not M.diagnostic(rule)
  end)
end

--- Renames what is at the cursor, and returns the names that the user was prompted with.
function M.rename(new_name)
  local prompts = {}
  vim.ui.input = function(options, answer)
    table.insert(prompts, options.default)
    answer(new_name)
  end
  vim.lsp.buf.rename()
  M.await_text(new_name)
  return prompts
end

function M.await_line(pattern)
  M.await('the cursor to reach ' .. pattern, function()
    return vim.fn.getline('.'):find(pattern, 1, true)
  end)
end

return M
