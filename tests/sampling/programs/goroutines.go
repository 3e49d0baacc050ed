// Calls whose stacks grow, which change threads, and which a panic or Goexit cuts short.
package main

import (
	"runtime"
	"sync"
	"time"
)

//go:noinline
func deep(n int) int {
	var room [200]int
	room[n%200] = n
	if n == 0 {
		runtime.Gosched()
		return 0
	}
	return deep(n-1) + room[n%200]
}

// To other compilers, "main.cold" would be a piece of main.
//
//go:noinline
func cold() int { return deep(50) }

//go:noinline
func fail() { panic("as planned") }

//go:noinline
func survive() {
	defer func() { recover() }()
	fail()
}

//go:noinline
func quit() { runtime.Goexit() }

func main() {
	var group sync.WaitGroup
	for i := 0; i < 20; i++ {
		group.Add(1)
		go func() {
			defer group.Done()
			cold()
			survive()
			survive()
			quit()
		}()
	}
	group.Wait()
	start := time.Now()
	time.Sleep(500 * time.Millisecond)
	println(time.Since(start).Microseconds())
}
