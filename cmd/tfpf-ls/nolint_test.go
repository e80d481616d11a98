package main

import (
	"strings"
	"testing"

	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
)

func TestNolintCountsWhereItNamesTheLinter(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, "//nolint:tfpf // it is a test\n"+safeError+"//nolint:all\n"+unsafeError)
	before := testprovider.Read(t, dir)
	execute(t, dir, "check", "--format", "concise", "--fix").exits(1).printsLines(1).prints("[invalid-flags]")
	expectFiles(t, dir, before)

	write(t, dir, testprovider.File, strings.Replace(before[testprovider.File], "nolint:all", "nolint:errcheck,tfpf", 1))
	execute(t, dir, "check", "--format", "concise").exits(0).printsLines(0)
}

func TestThePlaceholderSuppressesButIsNoReason(t *testing.T) {
	t.Parallel()
	dir := testprovider.New(t, "//tfpf:ignore invalid-flags TODO: say why\n"+unsafeError)
	execute(t, dir, "check", "--format", "concise").exits(0).printsLines(1).prints("gives no reason", "[unused-ignore]")
}
