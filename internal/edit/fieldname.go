package edit

import (
	"slices"
	"strings"
)

var initialisms = strings.Fields(`acl api arn ca cidr cpu css dns gid html http https id ip json jwt os pem ram rpc
	saml sha smtp sql ssh ssl sso tcp tls ttl udp ui uid uri url uuid vm vpc xml yaml`)

// FieldName returns the exported Go name for a valid attribute name, such as RuleIDs for "rule_ids".
func FieldName(attribute string) string {
	var b strings.Builder
	for word := range strings.FieldsFuncSeq(attribute, func(r rune) bool { return r == '_' }) {
		upper := 1
		if slices.Contains(initialisms, word) {
			upper = len(word)
		} else if slices.Contains(initialisms, strings.TrimSuffix(word, "s")) {
			upper = len(word) - 1
		}
		b.WriteString(strings.ToUpper(word[:upper]) + word[upper:])
	}
	return b.String()
}
