vim.api.nvim_create_user_command('TfpfSchema', function()
  require('tfpf_ls').show_schema()
end, { desc = 'Show the Terraform schema of the resource at the cursor' })
