# before: apply-error Provider returned invalid result object after apply
# after: apply-error Creating\.\.\. Error: The server did not boot .* timed out$
resource "example_server" "web" {
  name = "slow"
}
