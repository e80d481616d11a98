package schemadiff

import (
	"regexp"
	"slices"
	"strings"
	"sync"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

const sdkModule = "github.com/hashicorp/terraform-plugin-sdk"

var nameLiteral = regexp.MustCompile("[\"`][a-z0-9-]*_[a-z0-9_]+[\"`]")

// An sdkHalf is the part of a provider that is written for SDKv2. Its schemas are not evaluated, so all that
// tells which types it has is the names that its source spells out.
type sdkHalf struct {
	exists   bool
	mentions func() map[string]mentions // by name
}

// mentions counts a name's string literals in files that use the SDK, and in files that use neither library.
type mentions struct{ sdk, neutral int }

func newSDKHalf(s *workspace.Snapshot) *sdkHalf {
	half := &sdkHalf{}
	var files []*workspace.File
	if s != nil {
		for _, p := range s.Packages() {
			files = append(files, p.Files...)
		}
	}
	half.exists = slices.ContainsFunc(files, func(f *workspace.File) bool {
		return usesSDK(f) && (strings.Contains(f.Text, "ResourcesMap") || strings.Contains(f.Text, "DataSourcesMap"))
	})
	half.mentions = sync.OnceValue(func() map[string]mentions { return countMentions(files) })
	return half
}

func usesSDK(f *workspace.File) bool {
	return slices.ContainsFunc(f.Imports, func(i workspace.Import) bool {
		return strings.HasPrefix(i.Path, sdkModule) && strings.HasSuffix(i.Path, "/helper/schema")
	})
}

func countMentions(files []*workspace.File) map[string]mentions {
	counts := map[string]mentions{}
	for _, f := range files {
		sdk := usesSDK(f)
		if !sdk && f.UsesFramework() {
			continue
		}
		for _, literal := range nameLiteral.FindAllString(f.Text, -1) {
			name := literal[1 : len(literal)-1]
			m := counts[name]
			if sdk {
				m.sdk++
			} else {
				m.neutral++
			}
			counts[name] = m
		}
	}
	return counts
}

// of counts a type's name, whole or as the suffix that follows the provider's name.
func (h *sdkHalf) of(t *schemaindex.Type) mentions {
	_, suffix, _ := strings.Cut(t.Name, "_")
	whole, part := h.mentions()[t.Name], h.mentions()["_"+suffix]
	return mentions{whole.sdk + part.sdk, whole.neutral + part.neutral}
}

// mayHave reports whether a type of that kind and name may be written for the SDK.
func (h *sdkHalf) mayHave(t *schemaindex.Type) bool {
	if !h.exists || t.Kind != schemaindex.Resource && t.Kind != schemaindex.DataSource {
		return h.exists && t.Kind == schemaindex.ProviderBlock
	}
	if h.of(t) != (mentions{}) {
		return true
	}
	// Where no type's name is spelled out, they are computed, and a missing one proves nothing.
	provider, _, _ := strings.Cut(t.Name, "_")
	for name := range h.mentions() {
		if strings.HasPrefix(name, provider+"_") {
			return false
		}
	}
	return true
}

// keeps reports whether a later SDK half still has all that this one has under a type's name, as when the new
// type is a data source for an SDK resource.
func (h *sdkHalf) keeps(t *schemaindex.Type, later *sdkHalf) bool {
	m := h.of(t)
	return m.sdk > 0 && m.neutral == 0 && later.exists && later.of(t).sdk >= m.sdk
}
