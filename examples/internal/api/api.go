// Package api pretends to be a hosting service. It stores nothing and opens no connection.
package api

import (
	"errors"
	"strings"
)

// A Site is a web site, whose URL follows its name.
type Site struct{ ID, URL string }

// CreateSite makes a site.
func CreateSite(name string) Site { return RenameSite("site-"+name, name) }

// RenameSite gives a site another name, and with it another URL.
func RenameSite(id, name string) Site { return Site{ID: id, URL: "https://" + name + ".example.com"} }

// CreateServer starts a server booting, and returns its ID.
func CreateServer(name string) string { return "server-" + name }

// WaitForServer returns a server's address once it has booted. One with "slow" in its name never does.
func WaitForServer(id string) (address string, err error) {
	if strings.Contains(id, "slow") {
		return "", errors.New("timed out")
	}
	return "192.0.2.1", nil
}

// Put stores any other kind of object.
func Put(kind string, fields ...any) {}
