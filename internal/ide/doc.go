// Package ide holds the features that a person asks for, one in each folder. Its tests run them all on the marked
// providers in testdata.
package ide
