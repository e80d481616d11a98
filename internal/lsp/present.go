package lsp

import "go.lsp.dev/protocol"

// present returns the diagnostics of one file as the user's settings and the client would have them.
func (s *server) present(diagnostics []protocol.Diagnostic, isOpen bool) (presented []protocol.Diagnostic) {
	// VS Code draws a Hint as three grey dots, and leaves it out of its list of problems.
	scope := s.settings.Load().HintsAsInformation
	raisesHints := scope == allFiles || scope == openFiles && isOpen
	for _, d := range diagnostics {
		if raisesHints && d.Severity == protocol.DiagnosticSeverityHint {
			d.Severity = protocol.DiagnosticSeverityInformation
		}
		code, _ := d.Code.(protocol.String)
		d.CodeDescription = s.linkToRule(string(code))
		presented = append(presented, d)
	}
	return presented
}
