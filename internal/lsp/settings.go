package lsp

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"

	"go.lsp.dev/protocol"
)

// settings are the user's own, from the editor. What a team shares is in each module's config file.
type settings struct {
	InlayHints bool     `json:"inlayHints"`
	Tags       []string `json:"tags"` // build tags, added to those of the config file
}

var defaultSettings = settings{InlayHints: true}

// parseSettings reads settings with or without their section around them. It returns nil when the client sent none.
// Unknown keys are no error, because clients keep their own settings in the same section.
func parseSettings(raw []byte) (*settings, error) {
	var sections map[string]json.RawMessage
	if json.Unmarshal(raw, &sections) != nil || len(sections) == 0 {
		return nil, nil
	}
	if section, ok := sections[name]; ok {
		return parseSettings(section)
	}
	parsed := defaultSettings
	if err, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(raw, &parsed)); ok {
		return nil, fmt.Errorf("the setting %s.%s cannot be a JSON %s", name, err.Field, err.Value)
	}
	return &parsed, nil
}

// applySettings reports whether raw held any.
func (s *server) applySettings(raw []byte) bool {
	next, err := parseSettings(raw)
	s.setProblem(topic{kind: "settings"}, err)
	if next == nil {
		return err != nil
	}
	old := s.settings.Swap(next)
	if old.InlayHints != next.InlayHints && len(s.docs.Load().byPath) > 0 {
		s.refreshInlayHints()
	}
	if !slices.Equal(old.Tags, next.Tags) {
		s.refreshModules()
	}
	return true
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	if s.applySettings(params.Settings) || !s.can.pullSettings {
		return
	}
	s.spawn("asking for settings", func() {
		answers, err := s.client.Configuration(s.ctx, &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(name)}}})
		s.sent(err)
		if len(answers) == 1 {
			s.applySettings(answers[0])
		}
	})
}
