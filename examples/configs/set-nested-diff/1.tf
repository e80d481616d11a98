resource "example_team" "ops" {
  name = "ops"
  members = [
    { login = "first", role = "viewer" },
  ]
}
