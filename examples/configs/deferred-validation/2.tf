resource "example_backup" "nightly" {
  every_hours = 24
}
