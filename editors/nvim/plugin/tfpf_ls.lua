vim.api.nvim_create_user_command('TfpfSchema', function()
  require('tfpf_ls').show_schema()
end, { desc = 'Show the Terraform schema of the resource at the cursor' })

vim.api.nvim_create_user_command('TfpfExplain', function(command)
  require('tfpf_ls.explain').run(command)
end, { range = true, nargs = '?', desc = "Go to the cause of the Terraform error in the range or the clipboard, or list an attribute's trail" })

vim.api.nvim_create_user_command('TfpfNewVersion', function(command)
  require('tfpf_ls').new_version(command.args)
end, { nargs = '?', desc = 'Start a new schema version of the resource at the cursor, from a git revision' })

vim.api.nvim_create_user_command('TfpfRule', function(command)
  require('tfpf_ls').show_rule(command.args)
end, { nargs = '?', desc = 'Open the page of a rule, by default that of the finding at the cursor' })
