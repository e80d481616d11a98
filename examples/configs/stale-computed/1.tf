resource "example_site" "blog" {
  name = "blog"
}
