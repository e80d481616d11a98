package flow

import (
	"regexp"
	"slices"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
)

// This file has every guess about the API that is made from an attribute's name. docs/guesses.md lists them.

var (
	identifierName = regexp.MustCompile(`(^|_)(id|uuid|guid|arn)$`)
	stableName     = regexp.MustCompile(`(^|_)(id|uuid|guid|arn|urn|creat(ed|ion|or|e))(_|$)`)
	volatileName   = regexp.MustCompile(`^((last|time|date)_)*(updated|modified|update_(time|date))(_|$)|^etag$`)
	freeTextName   = regexp.MustCompile(`(^|_)(description|comments?|notes?|message|summary)$`)
	secretName     = regexp.MustCompile(`(^|_)(password|passphrase|secret|token|credentials?|private_key|api_key|access_key)s?$`)
	uploadName     = regexp.MustCompile(`(^|_)(source|file|path|url|content|pem)(_|$)`)
	triggerName    = regexp.MustCompile(`(^|_)(version|trigger)$`)
	addressName    = regexp.MustCompile(`(^|_)(address|dns|domain|endpoint|fqdn|host|hostname|link|path|slug|uri|url)s?(_|$)`)
	namingName     = regexp.MustCompile(`(^|_)(domain|host|hostname|name|slug|subdomain|title)$`)
	labelsName     = regexp.MustCompile(`^(annotations|labels|tags)$`)
	statusName     = regexp.MustCompile(`^((lifecycle|provisioning)_)?(phase|state|status)$`)
	lockName       = regexp.MustCompile(`(^|_)(etag|digest|if_match|lock_version)$`)
	emptyWord      = regexp.MustCompile(`(?i)\bempty\b|\[\]|\{\}|""`)
	defaultWord    = regexp.MustCompile(`(?i)\bdefaults?\b`)
	counterName    = regexp.MustCompile(`^(version|revision)$`)
)

// SeemsIdentifier guesses that the API finds the object by an attribute.
func SeemsIdentifier(attr *schemaindex.Attribute) bool {
	return attr.Parent.IsRoot() && identifierName.MatchString(attr.Name)
}

// SeemsStable guesses that the API never changes an attribute, as with an id or a creation time.
func SeemsStable(attr *schemaindex.Attribute) bool { return stableName.MatchString(attr.Name) }

// SeemsVolatile guesses that the API changes an attribute in every update, as with a modification time or a version.
func SeemsVolatile(attr *schemaindex.Attribute) bool {
	counts := counterName.MatchString(attr.Name) && attr.Type != nil && attr.Type.Kind.IsNumber()
	return attr.Parent.IsRoot() && (volatileName.MatchString(attr.Name) || counts)
}

// SeemsFreeText guesses that the API takes any text for an attribute, and so "" too, as with a description.
func SeemsFreeText(attr *schemaindex.Attribute) bool { return freeTextName.MatchString(attr.Name) }

// SeemsMeantEmpty guesses that users give an argument the empty value: it has text or tags, which a module passes on
// from a variable, or its description speaks of that value.
func SeemsMeantEmpty(attr *schemaindex.Attribute) bool {
	return SeemsFreeText(attr) || labelsName.MatchString(attr.Name) || emptyWord.MatchString(attr.Description.Value+" "+attr.MarkdownDescription.Value)
}

// SeemsDefaulted guesses that the API chooses a string or a number for an argument that is left out: it is one of a
// few choices, it is settled when the object is made, or its description speaks of a default. That decides what is
// offered first, and never whether there is a finding.
func (a *Analysis) SeemsDefaulted(attr *schemaindex.Attribute) bool {
	kind, constraints := attr.Type.Kind, attr.Constraints()
	if kind != schemaindex.String && !kind.IsNumber() || SeemsFreeText(attr) || SeemsSecret(attr) || identifierName.MatchString(attr.Name) {
		return false
	}
	isChoice := constraints.Has(schemaindex.OneOf) && constraints.Accepts(kind.Zero()).IsFalse()
	return isChoice || a.IsSettledByCreate(attr) || defaultWord.MatchString(attr.Description.Value+" "+attr.MarkdownDescription.Value)
}

// SeemsSecret guesses that the API never returns an attribute, although it is not marked Sensitive.
func SeemsSecret(attr *schemaindex.Attribute) bool { return secretName.MatchString(attr.Name) }

// SeemsUpload guesses that an argument says what to make the object from, which the API may not keep.
func SeemsUpload(attr *schemaindex.Attribute) bool {
	return uploadName.MatchString(attr.Name) || slices.ContainsFunc(attr.Children, SeemsUpload)
}

// SeemsSecretVersion guesses that an argument only stands for a write-only sibling, whose changes Terraform cannot see.
func SeemsSecretVersion(attr *schemaindex.Attribute) bool {
	return triggerName.MatchString(attr.Name) && slices.ContainsFunc(attr.Parent.Children, (*schemaindex.Attribute).HoldsWriteOnly)
}

// SeemsLock guesses that an attribute only guards an update against one that was made meanwhile.
func SeemsLock(attr *schemaindex.Attribute) bool { return lockName.MatchString(attr.Name) }

// SeemsTimeouts guesses that an attribute only says how long to wait: the API never sees it, and the code only copies it.
func SeemsTimeouts(attr *schemaindex.Attribute) bool { return attr.Name == "timeouts" }

// SeemsStatus guesses that the API changes an attribute as the object goes through its life, and in some updates.
func SeemsStatus(attr *schemaindex.Attribute) bool {
	return attr.Parent.IsRoot() && statusName.MatchString(attr.Name) && attr.Type != nil && attr.Type.Kind == schemaindex.String
}

// SeemsElementID guesses that the API gives each element of a collection its own value of an attribute, as with "id" or
// the "rule_id" of "rules".
func SeemsElementID(attr *schemaindex.Attribute) bool {
	what := identifierName.ReplaceAllString(attr.Name, "")
	return what != attr.Name && strings.Contains(attr.Parent.Name, strings.TrimSuffix(what, "y"))
}

// Likeliest orders arguments by a guess at how likely the API is to derive an attribute from each. That decides what is
// offered first, and never whether there is a finding.
func Likeliest(attr *schemaindex.Attribute, arguments []*schemaindex.Attribute) []*schemaindex.Attribute {
	words, description := strings.Split(attr.Name, "_"), attr.Description.Value+attr.MarkdownDescription.Value
	likelihood := func(argument *schemaindex.Attribute) (sum int) {
		sharesWord := slices.ContainsFunc(strings.Split(argument.Name, "_"), func(word string) bool { return slices.Contains(words, word) })
		for _, sign := range [...]struct {
			weight int
			holds  bool
		}{
			{8, strings.Contains(description, "`"+argument.Name+"`") || strings.Contains(argument.Name, "_") && strings.Contains(description, argument.Name)},
			{4, sharesWord},
			{3, addressName.MatchString(attr.Name) && namingName.MatchString(argument.Name)},
			{2, argument.Parent == attr.Parent},
			{1, argument.Required.IsTrue()},
			{-3, SeemsFreeText(argument) || labelsName.MatchString(argument.Name)},
		} {
			if sign.holds {
				sum += sign.weight
			}
		}
		return sum
	}
	return slices.SortedStableFunc(slices.Values(arguments), func(a, b *schemaindex.Attribute) int { return likelihood(b) - likelihood(a) })
}
