package usage

import (
	"bytes"
	"strings"

	"github.com/hashicorp/hcl/v2"
	"github.com/hashicorp/hcl/v2/hclsyntax"
)

// parsed is the syntax of a snippet, and how far it can be trusted.
type parsed struct {
	root *hclsyntax.Body
	code []byte // what the parser was given, with the offsets of the snippet

	sound       int          // the offset of the first syntax error, or one beyond the end
	unclosed    bool         // it ends inside a block, and goes on in another string
	strayBlocks map[int]bool // the opening braces of the blocks that stand in an object, where only keys can
}

const (
	// Code with more bytes, or with more that may nest, is not parsed: HCL's parser recurses without a limit.
	maxSnippet, maxNesting = 512 << 10, 10_000
	// maxStrayBlocks is how many of them are read in one snippet. Each costs another pass.
	maxStrayBlocks = 8
)

func parse(code string) parsed {
	nesting := 0
	for _, opener := range []string{"(", "[", "{", "!", "-", "?"} {
		nesting += strings.Count(code, opener)
	}
	if len(code) > maxSnippet || nesting > maxNesting {
		return parsed{root: &hclsyntax.Body{}}
	}
	p := parsed{code: append(commentOutHoles(code), '\n'), strayBlocks: map[int]bool{}}
	for {
		file, diagnostics := hclsyntax.ParseConfig(p.code, "", hcl.InitialPos)
		p.root, p.sound, p.unclosed = file.Body.(*hclsyntax.Body), len(p.code)+1, false
		for _, d := range diagnostics {
			switch d.Summary {
			case "Attribute redefined": // the branches of a template may each set it
			case "Unclosed configuration block":
				p.unclosed = true
			default:
				p.sound = min(p.sound, d.Subject.Start.Byte)
			}
		}
		if !p.stopsAtStrayBlock() || len(p.strayBlocks) == maxStrayBlocks {
			return p
		}
		// To write an attribute as a block is a syntax error here, and a mistake about the schema all the same.
		p.code[p.sound-1], p.strayBlocks[p.sound] = '=', true
	}
}

// stopsAtStrayBlock reports whether the first error is at the brace of a line that has only a name before it.
func (p parsed) stopsAtStrayBlock() bool {
	if p.sound < 1 || p.sound >= len(p.code) || string(p.code[p.sound-1:p.sound+1]) != " {" {
		return false
	}
	line := p.code[bytes.LastIndexByte(p.code[:p.sound], '\n')+1 : p.sound]
	return hclsyntax.ValidIdentifier(string(bytes.TrimSpace(line)))
}
