package main

import (
	"os"
	"runtime"
	"runtime/debug"
	"runtime/metrics"
	"sync/atomic"
)

// No one GOGC suits every provider. A small heap would be collected over and over for nothing, a middling one would
// double beside gopls, and a huge one takes long to collect. So garbage gets a room in bytes.
const (
	commandRoom   = 56 << 20
	serverRoom    = 36 << 20  // it stays all day, and what it does at length is done in the background
	growsFrom     = 120 << 20 // three quarters of the live bytes beyond these are added to the room
	mostGCPercent = 200
)

// firstHeap is the size that the runtime applies GOGC to before its first collection.
const firstHeap = 4 << 20

// isServer is set once the process proves to be a language server.
var isServer atomic.Bool

// pacesItself reports whether the collector is ours to pace. With GOGC set, it is the user's.
func pacesItself() bool { return os.Getenv("GOGC") == "" }

// grown returns a room with what is added to it for a number of live bytes.
func grown(room, live int64) int64 { return room + max(live-growsFrom, 0)*3/4 }

// gcPercent returns the GOGC for a number of live bytes.
func gcPercent(room, live int64) int {
	return int(min(100*grown(room, live)/max(live, 1), mostGCPercent))
}

// putOffCollecting lets the heap fill a command's room, since most of what loading reads will stay, and calls pace after
// the first collection. Until pace has lowered the percentage, a limit keeps the heap from growing by it.
func putOffCollecting(pace func()) {
	usersLimit := debug.SetMemoryLimit(-1)
	debug.SetMemoryLimit(min(usersLimit, 2*commandRoom))
	debug.SetGCPercent(100 * commandRoom / firstHeap)
	afterCollection(func() {
		pace()
		debug.SetMemoryLimit(usersLimit)
	})
}

// paceCollector sets the collector's percentage now, and again after each collection.
func paceCollector() {
	live := []metrics.Sample{{Name: "/gc/heap/live:bytes"}}
	metrics.Read(live)
	room := int64(commandRoom)
	if isServer.Load() {
		room = serverRoom
	}
	debug.SetGCPercent(gcPercent(room, int64(live[0].Value.Uint64())))
	afterCollection(paceCollector)
}

// afterCollection calls f once the next collection has been swept. On busy processors that may be just before another.
func afterCollection(f func()) {
	// Go has no hook for the end of a collection, but the next one finds this object dead and has its cleanup run.
	// The object is a pointer, since a small one without any may share its block with others that live.
	runtime.AddCleanup(new(*int), func(struct{}) { f() }, struct{}{})
}

// collectAtRest collects now if much of the server's room is taken. The next edit would otherwise fill the rest, and its
// first diagnostics would share the processors with the collector.
func collectAtRest() {
	heap := []metrics.Sample{{Name: "/memory/classes/heap/objects:bytes"}, {Name: "/gc/heap/live:bytes"}}
	metrics.Read(heap)
	if pacesItself() && isWorthCollecting(int64(heap[0].Value.Uint64()), int64(heap[1].Value.Uint64())) {
		runtime.GC()
	}
}

// isWorthCollecting reports whether garbage takes a quarter of the server's room. That grows with the heap, as the cost
// of a collection does, so a huge provider is not collected after every key.
func isWorthCollecting(allocated, live int64) bool { return allocated-live > grown(serverRoom, live)/4 }
