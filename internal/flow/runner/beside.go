package runner

import "github.com/tfpf-ls/tfpf-ls/internal/trigger"

// Beside makes another run's call with the configuration and the state of a replay. It returns nil if that did not finish.
func (r *Run) Beside(other *Run) *Run {
	at, c := r.moment, &trigger.Case{}
	for step, config := range [...]trigger.Config{trigger.After: at.config, trigger.Before: at.prior} {
		c.Configs[step], c.Keys[step] = config, config.Key()
	}
	return Candidate{Case: c, run: r}.replay(stage{run: other, step: trigger.After, hasState: at.prior != nil}, at.nulls, at.manner)
}
