package lsp

import (
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"sync"

	"go.lsp.dev/protocol"
)

// settings are the user's own, from the editor. What a team shares is in each module's config file.
type settings struct {
	HintsAsInformation fileScope `json:"hintsAsInformation"`
	InlayHints         bool      `json:"inlayHints"`
	Tags               []string  `json:"tags"` // build tags, added to those of the config file
}

// A fileScope says which files a setting applies to.
type fileScope string

const (
	allFiles  fileScope = "all"
	openFiles fileScope = "open"
	noFiles   fileScope = "none"
)

var defaultSettings = settings{HintsAsInformation: openFiles, InlayHints: true}

// ourSection picks our settings from what a client sent, with or without their section around them.
// It returns nil when there are none, as in a notification that is meant for another server.
func ourSection(raw []byte) []byte {
	sent, known := members(raw), members(rawJSON(defaultSettings))
	if section := sent[name]; members(section) != nil {
		return section
	}
	for key := range sent {
		if known[key] != nil {
			return raw
		}
	}
	return nil
}

// members returns nil for anything but a JSON object.
func members(raw []byte) (byKey map[string]json.RawMessage) {
	_ = json.Unmarshal(raw, &byKey)
	return byKey
}

// with returns the settings that a section makes of these. Unknown keys are no error, because clients keep their own
// settings in the same section.
func (s settings) with(section []byte) (*settings, error) {
	s.Tags = slices.Clone(s.Tags) // decoding reuses a slice
	if err, ok := errors.AsType[*json.UnmarshalTypeError](json.Unmarshal(section, &s)); ok {
		return nil, fmt.Errorf("the setting %s.%s cannot be a JSON %s", name, err.Field, err.Value)
	}
	if !slices.Contains([]fileScope{allFiles, openFiles, noFiles}, s.HintsAsInformation) {
		return nil, fmt.Errorf("the setting %s.hintsAsInformation is %q, but must be all, open or none", name, s.HintsAsInformation)
	}
	return &s, nil
}

// A settingsFeed puts the client's settings in order, since an answer to workspace/configuration may be overtaken.
type settingsFeed struct {
	mu      sync.Mutex
	initial settings // the defaults with the initializationOptions; they fill in what a later section leaves out
	latest  int      // counts the sections that the client has sent or been asked for
	pulled  bool     // the last section was an answer
}

// next returns the place in the order of a section that is about to be asked for.
func (f *settingsFeed) next() int {
	f.mu.Lock()
	defer f.mu.Unlock()
	f.latest++
	return f.latest
}

// initializeSettings must come before any other settings are applied.
func (s *server) initializeSettings(options []byte) {
	s.feed.initial = defaultSettings
	s.takeSentSettings(ourSection(options))
	s.feed.initial = *s.settings.Load()
}

// takeSentSettings takes a section that the client sent unasked. It outdates the answers that are still to come.
func (s *server) takeSentSettings(section []byte) {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	s.feed.latest++
	s.feed.pulled = false
	s.applySettings(section)
}

// takePulledSettings takes an answer, unless it is outdated. One without settings withdraws those of an earlier answer,
// but not those that were sent, since a client that sends its settings may have nothing to answer.
func (s *server) takePulledSettings(place int, section []byte) {
	s.feed.mu.Lock()
	defer s.feed.mu.Unlock()
	if place == s.feed.latest && (section != nil || s.feed.pulled) {
		s.feed.pulled = true
		s.applySettings(section)
	}
}

// applySettings needs the feed's lock. A nil section restores the initial settings, and a malformed one changes nothing.
func (s *server) applySettings(section []byte) {
	next, err := s.feed.initial.with(section)
	s.setProblem(topic{kind: "settings"}, err)
	if err != nil {
		return
	}
	old := s.settings.Swap(next)
	if old.InlayHints != next.InlayHints && len(s.docs.Load().byPath) > 0 {
		s.refreshInlayHints()
	}
	if old.HintsAsInformation != next.HintsAsInformation {
		s.diagnoseModules()
	}
	if !slices.Equal(old.Tags, next.Tags) {
		s.refreshModules()
	}
}

func (s *server) didChangeConfiguration(params *protocol.DidChangeConfigurationParams) {
	if section := ourSection(params.Settings); section != nil {
		s.takeSentSettings(section)
	} else {
		s.askForSettings()
	}
}

// askForSettings does not wait. Until the client answers, the settings stay as they are.
func (s *server) askForSettings() {
	if !s.can.pullSettings {
		return
	}
	place := s.feed.next()
	s.spawn("asking for settings", func() {
		answers, err := s.client.Configuration(s.ctx, &protocol.ConfigurationParams{Items: []protocol.ConfigurationItem{{Section: new(name)}}})
		s.sent(err)
		if len(answers) == 1 {
			s.takePulledSettings(place, ourSection(answers[0]))
		}
	})
}
