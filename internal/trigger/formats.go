package trigger

import (
	"fmt"
	"path"
	"strings"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/workspace"
)

// A format is a pattern with one number in it, for strings that must be of some kind.
type format string

const (
	duration    format = "%dm"
	instant     format = "2030-01-%02dT00:00:00Z"
	ipv4Address format = "192.0.2.%d"
	ipv4Prefix  format = "10.%d.0.0/16"
	jsonObject  format = `{"a":%d}`
	macAddress  format = "00:00:5e:00:53:%02d"
	mailAddress format = "user%d@example.com"
	uuid        format = "00000000-0000-4000-8000-%012d"
	webAddress  format = "https://example.com/%d"
)

// typeFormats has the format of each of HashiCorp's custom string types.
var typeFormats = map[string]format{
	"jsontypes.NormalizedType": jsonObject, "jsontypes.ExactType": jsonObject,
	"timetypes.RFC3339Type": instant, "timetypes.GoDurationType": duration,
	"iptypes.IPAddressType": ipv4Address, "iptypes.IPv4AddressType": ipv4Address, "iptypes.IPv6AddressType": "2001:db8::%d",
	"cidrtypes.IPPrefixType": ipv4Prefix, "cidrtypes.IPv4PrefixType": ipv4Prefix, "cidrtypes.IPv6PrefixType": "2001:db8:%d::/48",
	"hwtypes.MACAddressType": macAddress,
}

// parserFormats has a format that each parser accepts, by its import path and name.
var parserFormats = map[string]format{
	"encoding/json.Unmarshal": jsonObject, "encoding/json.Valid": jsonObject,
	"net.ParseCIDR": ipv4Prefix, "net.ParseIP": ipv4Address, "net.ParseMAC": macAddress,
	"net/mail.ParseAddress": mailAddress,
	"net/netip.ParseAddr":   ipv4Address, "net/netip.ParsePrefix": ipv4Prefix,
	"net/url.Parse": webAddress, "net/url.ParseRequestURI": webAddress,
	"strconv.Atoi": "%d", "strconv.ParseFloat": "%d", "strconv.ParseInt": "%d", "strconv.ParseUint": "%d",
	"time.ParseDuration":           duration,
	"github.com/google/uuid.Parse": uuid, "github.com/google/uuid.Validate": uuid, "github.com/hashicorp/go-uuid.ParseUUID": uuid,
}

// NoteParser tells the search that validation gives an attribute's value to a function without source. If that is a
// parser which it knows, the attribute gets values that pass. It must be told before it is asked for any case.
func (s *Search) NoteParser(a *schemaindex.Attribute, pkg, name string) {
	if f, known := parserFormats[pkg+"."+name]; known && s.parsedAs[a] == "" {
		s.parsedAs[a] = f
	}
}

// formatOf returns the format that an attribute's validators ask for, or "".
func (s *Search) formatOf(a *schemaindex.Attribute) format {
	for _, validator := range a.Validators.List {
		if strings.HasPrefix(validator.Package, workspace.FrameworkModule+"-timeouts/") {
			return duration
		}
	}
	return s.parsedAs[a]
}

// formatOfType returns the format of a custom type's values, or "".
func formatOfType(t *schemaindex.DataType) format {
	if t == nil || t.Custom == nil || !strings.HasPrefix(t.Custom.Type.Package, workspace.FrameworkModule) {
		return ""
	}
	return typeFormats[path.Base(t.Custom.Type.Package)+"."+t.Custom.Type.Name]
}

// values returns n different strings of the format, or none if there is no format.
func (f format) values(n int) (values []any) {
	for i := 1; i <= n && f != ""; i++ {
		values = append(values, fmt.Sprintf(string(f), i))
	}
	return values
}
