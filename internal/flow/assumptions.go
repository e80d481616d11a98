package flow

// What usually holds of the parts of a provider beside its attributes. docs/guesses.md has the reasons.
var (
	VersionWasReleased = usually("some release stored that version")
	NoIdentityIsStored = usually("no identity is stored, as after an import by ID or with a Terraform before 1.12")
	LookupNeedsIt      = usually("the API does not find the object without it")
	ClientIsNeeded     = usually("a call to the API needs what Configure should have stored")
	APIRespells        = usually("the API spells the value in another way than it was sent")
	TextIsPlain        = usually("the argument is not meant to be JSON")
	ListLacksIt        = usually("the reply no longer lists the object")
	OutlastsRenewal    = usually("the apply lasts until the time of renewal")
)

// What may well not hold of the provider's users.
var (
	SomebodyWritesIt = perhaps("somebody writes a configuration that has hardly any use")
	LineIsMissed     = perhaps("the user needs the line of the configuration to understand a diagnostic")
)
