package trigger_test

import (
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"testing"

	tfjson "github.com/hashicorp/terraform-json"

	"github.com/tfpf-ls/tfpf-ls/internal/schemaindex"
	"github.com/tfpf-ls/tfpf-ls/internal/testprovider"
	"github.com/tfpf-ls/tfpf-ls/internal/trigger"
)

// factsAbout returns each thing that a trigger can do with an attribute, in the form that goal reads.
func factsAbout(a *schemaindex.Attribute) (all []string) {
	forms := []string{"set %s", "pending %s", "updates; edited %s", "updates; added %s", "updates; was set %s; not set %[1]s; edited %[1]s"}
	if a.Type.Kind.IsCollection() {
		forms = append(forms, "empty %s", "elementPending %s", "elementNull %s")
	}
	for _, form := range forms {
		all = append(all, fmt.Sprintf(form, a.Path()))
	}
	return all
}

// TestOpenTofuAcceptsTriggers applies every trigger for every attribute, side by side. Each second step must be a change.
func TestOpenTofuAcceptsTriggers(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a provider and runs OpenTofu")
	}
	p := load(t)
	binary := testprovider.Build(t, p.files)
	for _, name := range []string{"plain", "nested", "related", "blocks"} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			typ := p.typ(t, name)
			var first, last strings.Builder
			var changing []string
			for a := range typ.Attributes() {
				for _, facts := range factsAbout(a) {
					found := simplest(typ, facts, trigger.Apply)
					if found == nil {
						continue
					}
					label := strings.NewReplacer("; ", "-", " ", "_", ".", "_").Replace(facts)
					rename := strings.NewReplacer(`"example"`, `"`+label+`"`, "_value", "_value_"+label)
					first.WriteString(rename.Replace(found.Steps[0]))
					last.WriteString(rename.Replace(found.Steps[len(found.Steps)-1]))
					if len(found.Steps) > 1 && !a.WriteOnly.IsTrue() {
						changing = append(changing, label)
					}
				}
			}
			s := binary.Start(t, p.files)
			s.Apply(testprovider.Step{Config: first.String(), Outcome: testprovider.Passes})
			s.Write("main.tf", last.String())
			for _, c := range plan(t, s).ResourceChanges {
				if c.Change.Actions.NoOp() == slices.Contains(changing, c.Name) {
					t.Errorf("%s plans %v", c.Name, c.Change.Actions)
				}
			}
		})
	}
}

// TestOpenTofuReadsStates plans a trigger's configuration on a state that was written from the same values.
func TestOpenTofuReadsStates(t *testing.T) {
	if testing.Short() {
		t.Skip("it builds a provider and runs OpenTofu")
	}
	p := load(t)
	binary := testprovider.Build(t, p.files)
	for _, name := range []string{"plain", "nested"} {
		typ, facts := p.typ(t, name), "upgrades"
		for a := range typ.Attributes() {
			if a.Configurable().IsTrue() {
				facts += fmt.Sprintf("; set %s; was set %[1]s", a.Path())
			}
		}
		found, s := simplest(typ, facts, trigger.Apply).Completed(typ, p.types), binary.Start(t, p.files)
		s.Write("terraform.tfstate", found.State)
		s.Write("main.tf", found.Steps[0])
		if change := plan(t, s).ResourceChanges[0].Change; !change.Actions.NoOp() {
			t.Errorf("%s plans %v from\n%v to\n%v", name, change.Actions, change.Before, change.After)
		}
	}
}

func plan(t *testing.T, s *testprovider.Session) (plan tfjson.Plan) {
	t.Helper()
	if status, output := s.Run("plan", "-out=plan"); status != 0 {
		t.Fatal(output)
	}
	_, output := s.Run("show", "-json", "plan")
	if err := json.Unmarshal([]byte(output), &plan); err != nil {
		t.Fatalf("%v\n%s", err, output)
	}
	return plan
}
