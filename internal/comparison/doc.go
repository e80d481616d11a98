// Package comparison has only tests. They generate small resources from a seed, run them under OpenTofu, and compare
// what happens with what package lifecycle and hover predict. See docs/lifecycle.md.
package comparison
