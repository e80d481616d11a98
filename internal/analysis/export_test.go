package analysis

import "testing"

// TakeEveryModuleForLarge spares a test of [Analyzer.Nearby] the many types that it would need.
func TakeEveryModuleForLarge(t *testing.T) {
	t.Helper()
	usual := manyTypes
	manyTypes = 0
	t.Cleanup(func() { manyTypes = usual })
}

// LeavesOut reports whether an early report cannot see a finding.
var LeavesOut = (*Report).leavesOut
