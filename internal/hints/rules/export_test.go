package rules

// HelperFiles returns every generated helper for a version of the framework, by its path in a module.
func HelperFiles(version string) map[string]string {
	files := map[string]string{}
	for _, h := range []helper{unknownIfChangedHelper, planCheckHelper} {
		files[DefaultHelpers+"/"+h.file] = h.source("planmodifiers", version)
	}
	return files
}
