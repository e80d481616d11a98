package main

import "testing"

func TestTheRoomForGarbageFollowsTheHeap(t *testing.T) {
	for megabytes, want := range map[int64]int{0: 200, 10: 200, 56: 100, 112: 50, 320: 64, 8000: 74} {
		if got := gcPercent(commandRoom, megabytes<<20); got != want {
			t.Errorf("%d MB give GOGC=%d, want %d", megabytes, got, want)
		}
	}
}
