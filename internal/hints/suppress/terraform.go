package suppress

import (
	"regexp"
	"strings"
)

// terraformComment matches the start of a directive in Terraform code or in Markdown. One after a backtick is only quoted.
var terraformComment = regexp.MustCompile("(?:^|[^`])(#|//|<!--)[ \t]*" + marker)

// parseTerraform finds the directives in Terraform code or Markdown, which starts on a given line and at a given offset of its file.
func parseTerraform(text string, line, offset int) (directives []directive) {
	placed := 0
	for content := range strings.Lines(text) {
		code := content
		if match := terraformComment.FindStringSubmatchIndex(content); match != nil {
			start, opener := match[2], content[match[2]:match[3]]
			if d, ok := parseComment(content[start:], opener); ok {
				code, directives = content[:start], append(directives, d.at(offset+start))
			}
		}
		code = strings.TrimSpace(code)
		for ; code != "" && code[0] != '#' && !strings.HasPrefix(code, "//") && placed < len(directives); placed++ {
			directives[placed].line = line
		}
		line, offset = line+1, offset+len(content)
	}
	return directives
}
