package lifecycle

import "golang.org/x/mod/semver"

// DemandsIdentitySince is the version of the framework from which Create, Read and Update may not leave an identity null.
const DemandsIdentitySince = "v1.16.1"

// DemandsIdentity reports whether a version of the framework is at least that. One that is undetermined is taken to be.
func DemandsIdentity(framework string) bool {
	return !semver.IsValid(framework) || semver.Compare(framework, DemandsIdentitySince) >= 0
}
