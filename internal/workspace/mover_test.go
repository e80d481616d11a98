package workspace

import (
	"testing"

	"github.com/aymanbagabas/go-udiff"
)

func TestEditsBetweenTurnOneTextIntoTheOther(t *testing.T) {
	texts := []string{"", "a", "a\n", "a\na\n", "a\nb\na\n", "a\néb\na", "ba\n", "a\n\n\nb\n", "a\nèb\nc\na\n"}
	for _, before := range texts {
		for _, after := range texts {
			if got, err := udiff.Apply(before, editsBetween(before, after)); got != after {
				t.Errorf("the edits from %q to %q give %q, %v", before, after, got, err)
			}
		}
	}
}
