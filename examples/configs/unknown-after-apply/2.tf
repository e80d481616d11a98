resource "example_server" "web" {
  name = "quick"
}
