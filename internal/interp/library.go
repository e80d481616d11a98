package interp

import (
	"regexp"
	"slices"
	"strings"
)

// The machine knows a library in one of three ways, always by import path:
//
//   - stdlib.txtar has plain source for functions that take functions or containers;
//   - [Machine.standard] computes the result of others;
//   - the list below says what a function does not do, though its result stays undetermined.
//
// [Hooks] add the caller's libraries.

// A Manner is what is known of a function that is not followed. Without any, it may write through all that it is
// given, and may reach a remote API.
type Manner uint8

// The manners, which combine with |.
const (
	ReadsOnly  Manner = 1 << iota // it leaves its receiver and arguments alone
	Respells                      // its result is its arguments in another form, and not a request that holds them
	Logs                          // what it is given is only shown to a person
	MakesError                    // its result is an error, and never nil
	ReadsClock                    // its result is new each time: the time, or a random value
	StaysLocal                    // it reaches no remote API, even if it takes a context
	NeverEmpty                    // its result is never "", nor is that printed as ""
)

func (m Manner) has(other Manner) bool { return m&other != 0 }

// A libraryModel gives the manner of some functions or methods, or of all a package's functions if it names none.
type libraryModel struct {
	packages, functions, methods string // each a list with spaces
	manner                       Manner
}

// The first model that covers a call holds.
var libraryModels = []libraryModel{
	{packages: "context", manner: StaysLocal},
	{packages: "time", functions: "Now Since", manner: ReadsOnly | Respells | ReadsClock},
	{packages: "crypto/rand math/rand math/rand/v2", functions: "Read", manner: ReadsClock},
	{packages: "crypto/rand math/rand math/rand/v2", functions: "Float64 Int Int31 Int31n Int32 Int32N Int63 Int63n Int64 Int64N IntN Intn N Text Uint32 Uint64", manner: ReadsOnly | ReadsClock},
	{packages: "github.com/google/uuid github.com/hashicorp/go-uuid", functions: "GenerateUUID New NewRandom NewString NewUUID NewV7", manner: ReadsOnly | ReadsClock},
	{packages: "time", methods: "Equal Before After", manner: ReadsOnly | Respells},
	{packages: "strconv", functions: "FormatBool FormatFloat FormatInt FormatUint Itoa Quote", manner: ReadsOnly | Respells | NeverEmpty},
	{packages: "math path regexp strconv strings time", manner: ReadsOnly | Respells},

	{packages: "fmt", functions: "Append Appendf Appendln Sprint Sprintf Sprintln", manner: ReadsOnly | Respells},
	{packages: "fmt", functions: "Print Printf Println", manner: ReadsOnly | Logs},
	{packages: "log log/slog github.com/rs/zerolog/log", manner: Logs},
	{packages: "errors fmt github.com/cockroachdb/errors github.com/pkg/errors golang.org/x/xerrors", functions: "New Errorf", manner: ReadsOnly | Logs | MakesError},
	{packages: "errors", functions: "Join", manner: ReadsOnly | Logs | MakesError}, // unless all are nil: see joinErrors

	{packages: checksums, functions: "Checksum ChecksumIEEE Sum Sum224 Sum256 Sum384 Sum512", manner: ReadsOnly | NeverEmpty},
	{packages: "bytes reflect github.com/google/go-cmp/cmp google.golang.org/protobuf/proto", functions: "Equal DeepEqual", manner: ReadsOnly | Respells},
	{packages: encodings, functions: "Marshal MarshalIndent", methods: "Encode Marshal", manner: ReadsOnly},
}

const checksums = "crypto/md5 crypto/sha1 crypto/sha256 crypto/sha512 hash/adler32 hash/crc32 hash/crc64"

const encodings = `encoding/json encoding/json/v2 encoding/xml go.yaml.in/yaml/v3 gopkg.in/yaml.v2 gopkg.in/yaml.v3 sigs.k8s.io/yaml
	google.golang.org/protobuf/encoding/protojson google.golang.org/protobuf/proto`

var modelsByPackage = func() map[string][]libraryModel {
	byPackage := map[string][]libraryModel{}
	for _, model := range libraryModels {
		for pkg := range strings.FieldsSeq(model.packages) {
			byPackage[pkg] = append(byPackage[pkg], model)
		}
	}
	return byPackage
}()

func (model libraryModel) covers(c *Call) bool {
	if c.Receiver != nil {
		return hasWord(model.methods, c.Name)
	}
	return model.functions+model.methods == "" || hasWord(model.functions, c.Name)
}

func hasWord(list, word string) bool {
	for w := range strings.FieldsSeq(list) {
		if w == word {
			return true
		}
	}
	return false
}

// Library returns the import path of the package that a call goes to, or "". For the method of a value without a
// known type, that is the package of the function that made the value.
func (c *Call) Library() string {
	if c.Pkg != "" || c.Receiver == nil {
		return c.Pkg
	}
	if t := c.Receiver.GoType().Deref(); t.Kind() == Named {
		return t.Pkg
	}
	if u, ok := c.Receiver.(*Undetermined); ok && u.Call != nil && !u.Part {
		return u.Call.Pkg
	}
	return ""
}

// mannerOf returns what the models, the hook and the function's signature tell of a call.
func (m *Machine) mannerOf(c *Call) (manner Manner) {
	models := modelsByPackage[c.Library()]
	if i := slices.IndexFunc(models, func(model libraryModel) bool { return model.covers(c) }); i >= 0 {
		return models[i].manner
	}
	if m.Manner != nil {
		manner = m.Manner(c)
	}
	return manner | mannerOfSignature(m.Signature(c.Func))
}

// mannerOfSignature recognises an encoder and a comparison, which are often beyond the machine because they use
// reflection.
func mannerOfSignature(params, results []*Type) Manner {
	switch {
	case slices.ContainsFunc(params, func(t *Type) bool { return t.Is("context", "Context") }):
	case len(results) == 2 && results[0].Identical(SliceOf(basic["uint8"])) && results[1] == basic["error"]:
		return ReadsOnly
	case len(results) == 1 && results[0] == basic["bool"] && len(params) == 2 && params[0].Identical(params[1]):
		return ReadsOnly | Respells
	}
	return 0
}

// respells reports whether a call gives its arguments another form, and does not put them in a request.
// So does a parser: a local function of one argument that returns a value and an error.
func (x *External) respells() bool {
	parses := !x.Remote && !x.manner.has(ReadsOnly) && len(x.Args) == 1 && len(x.Results) == 2
	return parses || x.manner.has(Respells)
}

// blankVerbs matches a format that has nothing but verbs which may print nothing.
var blankVerbs = regexp.MustCompile(`^(%[^a-zA-Z%]*[svxX])*$`)

// givesText reports whether the result of a call cannot be "".
func (x *External) givesText() bool {
	if x.Pkg != "fmt" || x.Name != "Sprintf" {
		return x.manner.has(NeverEmpty)
	}
	format, known := AsString(x.Arg(0))
	return known && (!blankVerbs.MatchString(format) || slices.ContainsFunc(x.Args[1:], func(arg Value) bool {
		u, ok := arg.(*Undetermined)
		return ok && u.NonEmpty
	}))
}
