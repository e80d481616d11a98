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
}
