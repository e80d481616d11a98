// Package api pretends to be a hosting service. It stores nothing and opens no connection.
package api

import (
	"errors"
	"strings"
)

// CreateSite makes a web site, and returns its ID.
func CreateSite(name string) string { return "site-" + name }

// RenameSite gives a site another name, and with it another host name.
func RenameSite(id, name string) {}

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
