---@type vim.lsp.Config
return {
  cmd = { 'tfpf-ls', 'serve', '--log-level=warn' }, -- Neovim logs all of stderr as errors
  filetypes = { 'go', 'terraform', 'markdown' },
  root_dir = function(buffer, attach)
    local root = require('tfpf_ls').provider_root(buffer)
    if root then
      attach(root)
    end
  end,
  handlers = {
    -- The server shows only rules' pages, which belong beside the code and not in its place.
    ['window/showDocument'] = function(_, params)
      vim.cmd('sview ' .. vim.fn.fnameescape(vim.uri_to_fname(params.uri)))
      vim.cmd.setlocal('bufhidden=wipe nobuflisted linebreak conceallevel=2')
      vim.keymap.set('n', 'q', '<C-w>q', { buffer = true, desc = 'Close the page' })
      return { success = true }
    end,
  },
}
