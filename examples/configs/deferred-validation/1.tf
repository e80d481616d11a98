# before: apply-error terraform_data.schedule: Creation complete .* Invalid Attribute Combination
# after: plan-error Invalid Attribute Combination
resource "terraform_data" "schedule" {
  input = "0 3 * * *"
}

resource "example_backup" "nightly" {
  schedule    = terraform_data.schedule.output
  every_hours = 24
}
