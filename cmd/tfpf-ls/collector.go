package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// The server runs beside gopls, so its peak of memory matters. No one GOGC suits: a small heap is collected over and
// over for nothing, while a large one doubles. So garbage gets a fixed room, within these percentages of what is live.
const (
	garbageRoom                   = 64 << 20
	leastGCPercent, mostGCPercent = 50, 200
)

func gcPercent(live uint64) int {
	return int(min(max(100*garbageRoom/max(live, 1), leastGCPercent), mostGCPercent))
}

// paceCollector sets the collector's percentage now, and again after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(live[0].Value.Uint64()))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
