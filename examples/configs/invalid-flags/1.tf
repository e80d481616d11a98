# before: plan-error cannot set both Computed and Required
resource "example_volume" "data" {
  name    = "data"
  size_gb = 10
}
