package main

import (
	"runtime"
	"runtime/debug"
	"testing"
)

func TestTheRoomForGarbageFollowsTheHeap(t *testing.T) {
	for megabytes, want := range map[int64]int{0: 200, 10: 200, 56: 100, 112: 50, 320: 64, 8000: 74} {
		if got := gcPercent(commandRoom, megabytes<<20); got != want {
			t.Errorf("%d MB give GOGC=%d, want %d", megabytes, got, want)
		}
	}
}

func TestAServerAtRestCollectsOnlyMuchGarbage(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	runtime.GC()
	var before, after runtime.MemStats
	runtime.ReadMemStats(&before)
	garbage := make([]byte, serverRoom/2)
	runtime.KeepAlive(garbage)
	collectAtRest()
	collectAtRest()
	runtime.ReadMemStats(&after)
	if got := after.NumForcedGC - before.NumForcedGC; got != 1 {
		t.Errorf("it collected %d times, want 1", got)
	}
}
