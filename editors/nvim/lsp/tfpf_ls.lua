---@type vim.lsp.Config
return {
  cmd = { 'tfpf-ls', 'serve' },
  filetypes = { 'go' },
  root_dir = function(buffer, attach)
    local root = require('tfpf_ls').provider_root(buffer)
    if root then
      attach(root)
    end
  end,
}
