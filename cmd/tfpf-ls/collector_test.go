package main

import (
	"math"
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

func TestTheHeapIsLimitedUntilTheFirstCollection(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for usersLimit, want := range map[int64]int64{math.MaxInt64: 2 * commandRoom, commandRoom: commandRoom} {
		debug.SetMemoryLimit(usersLimit)
		limits := make(chan int64, 1)
		putOffCollecting(func() { limits <- debug.SetMemoryLimit(-1) })
		for len(limits) == 0 {
			runtime.GC()
		}
		if got := <-limits; got != want {
			t.Errorf("the limit was %d, want %d", got, want)
		}
		for debug.SetMemoryLimit(-1) != usersLimit { // it is lifted next
			runtime.Gosched()
		}
	}
}

func TestAServerAtRestCollectsOnceUnlessTheUserPacesIt(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(-1))
	for gogc, want := range map[string]uint32{"": 1, "off": 0, "400": 0} {
		t.Setenv("GOGC", gogc)
		runtime.GC()
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		garbage := make([]byte, serverRoom/2)
		runtime.KeepAlive(garbage)
		collectAtRest()
		collectAtRest()
		runtime.ReadMemStats(&after)
		if got := after.NumForcedGC - before.NumForcedGC; got != want {
			t.Errorf("with GOGC=%s it collected %d times, want %d", gogc, got, want)
		}
	}
}

func TestAHugeHeapRestsWithMoreGarbage(t *testing.T) {
	const garbage = 20 << 20
	for megabytes, want := range map[int64]bool{10: true, 120: true, 400: false} {
		if got := isWorthCollecting(megabytes<<20+garbage, megabytes<<20); got != want {
			t.Errorf("beside %d MB, got %t, want %t", megabytes, got, want)
		}
	}
}
