// Package workspace reads a Go module into immutable snapshots of packages, files and declarations.
//
// It is the only layer that reads source from disk, and it knows nothing of schemas. Loading finds where each
// top-level declaration starts and ends; a declaration is parsed when somebody first asks for its syntax.
package workspace
