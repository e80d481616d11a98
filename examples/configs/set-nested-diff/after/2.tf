# after: passes ~ role = "viewer" -> "admin"
resource "example_team" "ops" {
  name = "ops"
  members = {
    first = { role = "admin" }
  }
}
