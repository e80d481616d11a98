package schemaindex

import (
	"regexp"
	"sync"
)

// compiled holds maps from a Regexp to its compiled form, which is nil for a malformed one. A pattern is tried on many
// values, and compiling costs far more than matching. Being in a pool, they are dropped once nobody has use for them.
var compiled = sync.Pool{New: func() any { return map[Regexp]*regexp.Regexp{} }}

// maxCompiled bounds one of those maps while it is in constant use.
const maxCompiled = 64

func (source Regexp) matches(text string) Fact {
	known := compiled.Get().(map[Regexp]*regexp.Regexp)
	defer compiled.Put(known)
	pattern, ok := known[source]
	if !ok {
		if len(known) == maxCompiled {
			clear(known)
		}
		pattern, _ = regexp.Compile(string(source))
		known[source] = pattern
	}
	if pattern == nil {
		return Undetermined
	}
	return FactOf(pattern.MatchString(text))
}
