# The hooks take no file names: an edit to a schema can break a model in a file that is not staged.
- id: tfpf-ls
  name: tfpf-ls check
  description: Report mistakes in a terraform-plugin-framework provider.
  entry: tfpf-ls check --format concise
  language: golang
  files: (\.go|\.tf|\.md|\.markdown|\.tmpl|go\.mod|\.tfpf-ls\.yaml)$
  pass_filenames: false

- id: tfpf-ls-fix
  name: tfpf-ls check --fix
  description: Apply the safe fixes, and report what remains.
  entry: tfpf-ls check --fix --format concise
  language: golang
  files: (\.go|\.tf|\.md|\.markdown|\.tmpl|go\.mod|\.tfpf-ls\.yaml)$
  pass_filenames: false
