# before: apply-error Provider produced inconsistent result after apply
resource "example_site" "blog" {
  name = "journal"
}
