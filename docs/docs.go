// Package docs holds the manual, so that an editor can show a rule's page, and the pages that it links to, offline.
package docs

import "embed"

// pages has the files of this folder. A rule's is rules/NAME.md.
//
//go:embed *.md rules/*.md
var pages embed.FS
