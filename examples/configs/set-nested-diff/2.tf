# before: passes - login = "first" -> null .* \+ login = "first"
resource "example_team" "ops" {
  name = "ops"
  members = [
    { login = "first", role = "admin" },
  ]
}
