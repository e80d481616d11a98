package main

import (
	"runtime"
	"runtime/debug"
	"runtime/metrics"
)

// No one GOGC suits every provider. A small heap would be collected over and over for nothing, a middling one would
// double beside gopls, and a huge one takes long to collect. So garbage gets a room in bytes.
const (
	usualRoom     = 56 << 20
	growsFrom     = 120 << 20 // three quarters of the live bytes beyond these are added to the room
	mostGCPercent = 200
)

// gcPercent returns the GOGC for a number of live bytes.
func gcPercent(live int64) int {
	room := usualRoom + max(live-growsFrom, 0)*3/4
	return int(min(100*room/max(live, 1), mostGCPercent))
}

// paceCollector sets the collector's percentage now, and again after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	debug.SetGCPercent(gcPercent(int64(live[0].Value.Uint64())))
	runtime.AddCleanup(new(*int), func(struct{}) { paceCollector() }, struct{}{})
}
