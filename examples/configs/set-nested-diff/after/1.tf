resource "example_team" "ops" {
  name = "ops"
  members = {
    first = { role = "viewer" }
  }
}
