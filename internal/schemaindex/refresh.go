package schemaindex

// A Refresh is what Read leaves in an attribute that the prior state lacks, as it lacks one that is new in this release.
type Refresh struct {
	Null  Fact // True when Read never fills it in, and False when it always does
	Value any  // in the form of [Arg.Value], when that is always the same scalar; else nil
}
