package tfoutput

import (
	"cmp"
	"regexp"
	"strings"
)

const conversionTitle = "Value Conversion Error"

// A reason is the framework's wording of one Failure. The names of its groups say where their text goes.
type reason struct {
	pattern *regexp.Regexp
	failure Failure
}

func because(failure Failure, pattern string) reason {
	return reason{regexp.MustCompile(pattern), failure}
}

var reasons = []reason{
	because(UnhandledUnknown, `Received unknown value, however the target type cannot handle unknown values|unhandled unknown value`),
	because(UnhandledNull, `Received null value, however the target type cannot handle null values|unhandled null value`),
	because(FieldMismatch, `[mM]ismatch between struct and object(?: type)?:(?: Struct defines fields not found in object: (?P<onlyInGo>[^.]*)\.)?`+
		`(?: Object defines fields not found in struct: (?P<onlyInObject>[^.]*)\.)?`),
	because(BadTag, `(?:(?P<path>[^\s:]+))?: (?:need a struct tag for "tfsdk" on (?P<onlyInGo>\w+)|invalid tfsdk tag|can't use tfsdk tag \S+ for both \w+ and \w+ fields)`),
	because(TypeMismatch, `Expected framework type from provider logic: (?P<expected>.*?) / underlying type: .*?`+
		`Received framework type from provider logic: (?P<received>.*?) / underlying type:`),
	because(TypeMismatch, `Cannot use attr\.Value (?P<received>\S+), only (?P<expected>\S+) is supported`),
	because(TypeMismatch, `Type (?:mismatch between provided value and type of \w+|of provided value does not match type of "(?P<path>.*?)"), `+
		`expected (?P<expected>.*?), got (?P<receivedOn>.*)`),
	because(TypeMismatch, `(?:List|Set|Map) Element Type: (?P<expected>.*?) (?:List Index|Set Index|Map Key) \(.*?\) Element Type: (?P<receivedOn>.*)`),
	because(TypeMismatch, `Object Attribute Name \((?P<path>\w+)\) Expected Type: (?P<expected>.*?) Object Attribute Name \(\w+\) Given Type: (?P<receivedOn>.*)`),
	because(FieldMismatch, `Object Attribute Name \((?P<onlyInObject>\w+)\) Expected Type`),
	because(FieldMismatch, `Extra Object Attribute Name: (?P<onlyInGo>\w+)`),
}

var (
	frameworkTitle = regexp.MustCompile(`^Error: ((?:\w+ )?` + conversionTitle + `|\w+ (?:Read|Write) Error|(?:Invalid|Missing|Extra) \w+ (?:Element|Attribute) (?:Type|Value))`)
	goType         = regexp.MustCompile(`(?:Target Type:|Struct:|convert tftypes\.Value into|Cannot use attr\.Value) (\S+?)[.,]? `)
	reading        = regexp.MustCompile(`trying to (?:build a value|convert tftypes\.Value into|convert to |convert into a value)|Cannot use attr\.Value`)
	writing        = regexp.MustCompile(`trying to (?:convert from |write )|while verifying an attribute value|While creating a`)
	pathLabel      = regexp.MustCompile(`Path: [a-z_\[]`)
	// The line of the configuration that core quotes is the attribute's, if the framework gave it a path that is configured.
	quotedArgument = regexp.MustCompile(`, in (?:resource|provider|` + strings.Join(modes, "|") + `) "[^:]*: \d+: +(\w+) +[={]`)
)

// conversionSigns has a phrase from each of the framework's errors that has a reason.
var conversionSigns = []string{conversionTitle, "An unexpected error was encountered", "While creating a ", "however the target type"}

// longestConversion leaves room for the types of a very large schema, and spares the rest of a log the search for reasons.
const longestConversion = 256 << 10

// readConversion returns the failed conversion that a text on one line tells of, if any.
func readConversion(text string) []Problem {
	signs := search(text, conversionSigns)
	if len(signs) == 0 {
		return nil
	}
	text = text[max(signs[0].offset-longestSnippet, 0):min(signs[0].offset+longestConversion, len(text))]
	p := Problem{Kind: FailedConversion, Title: conversionTitle, Conversion: &Conversion{}}
	if !p.readReason(text) {
		_, words, found := strings.Cut(text, "report the following to the provider developer: ")
		if !found || !strings.Contains(text, conversionTitle) {
			return nil
		}
		p.Says = brief(strings.TrimSpace(words))
	}
	if title := frameworkTitle.FindStringSubmatch(text); title != nil {
		p.Title = title[1]
	}
	p.Conversion.Reading, p.Conversion.Writing = reading.MatchString(text), writing.MatchString(text)
	if name := goType.FindStringSubmatch(text); name != nil {
		p.Conversion.GoType = name[1]
	}
	if at := pathLabel.FindStringIndex(text); at != nil {
		path, _ := cutTerm(text[at[1]-1:])
		p.Path = parsePath(path)
	} else if argument := quotedArgument.FindStringSubmatch(text); argument != nil && p.Path == nil {
		p.Path = Path{{Name: argument[1]}}
	}
	p.locateBySnippet(text)
	p.Says = cmp.Or(p.Conversion.words(), p.Says)
	return []Problem{p}
}

func (p *Problem) readReason(text string) bool {
	for _, r := range reasons {
		match := r.pattern.FindStringSubmatch(text)
		if match == nil {
			continue
		}
		c := p.Conversion
		c.Failure, p.Says = r.failure, brief(strings.TrimPrefix(match[0], ": "))
		for i, group := range r.pattern.SubexpNames() {
			switch group {
			case "onlyInGo":
				c.OnlyInGo = names(match[i])
			case "onlyInObject":
				c.OnlyInObject = names(match[i])
			case "expected":
				c.Expected = match[i]
			case "received":
				c.Received = match[i]
			case "receivedOn": // with all that follows it
				c.Received, _ = cutTerm(match[i])
			case "path":
				p.Path = parsePath(match[i])
			}
		}
		if strings.Contains(c.Received, "MISSING TYPE") || c.Received == "types.ObjectType[]" {
			c.Failure = MissingType
		}
		return true
	}
	return false
}

// names reads a list such as "a, b, and c".
func names(list string) []string {
	var found []string
	for word := range strings.FieldsSeq(strings.ReplaceAll(list, " and ", " ")) {
		found = append(found, strings.TrimSuffix(word, ","))
	}
	return found
}

// words returns "" where the framework's own are as short.
func (c *Conversion) words() string {
	holder := cmp.Or(c.GoType, "the Go value")
	switch c.Failure {
	case UnhandledUnknown:
		return holder + " cannot hold an unknown value"
	case UnhandledNull:
		return holder + " cannot hold null"
	case TypeMismatch, MissingType:
		expected, received := briefPair(c.Expected, c.Received)
		return "expected " + expected + ", but got " + received
	case FieldMismatch:
		var sides []string
		if len(c.OnlyInGo) > 0 {
			sides = append(sides, "only "+holder+" has "+strings.Join(c.OnlyInGo, ", "))
		}
		if len(c.OnlyInObject) > 0 {
			sides = append(sides, holder+" lacks "+strings.Join(c.OnlyInObject, ", "))
		}
		return strings.Join(sides, "; ")
	default:
		return ""
	}
}
