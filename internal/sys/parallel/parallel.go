// Package parallel spreads numbered jobs over the machine's cores.
package parallel

import (
	"fmt"
	"runtime"
	"runtime/debug"
	"strings"
	"sync"
	"sync/atomic"
)

// Workers is the most goroutines that Each uses.
func Workers() int { return runtime.GOMAXPROCS(0) - spareProcessors }

var spareProcessors int

// KeepSpareProcessor suits a program whose workers spend half their time in reading files. With no
// idle processor, Go's scheduler wakes another thread for each long system call, to no gain. It must
// be called before any work starts.
func KeepSpareProcessor() {
	if runtime.GOMAXPROCS(0) == runtime.NumCPU() { // else the user or a container has set a limit
		spareProcessors = 1
		runtime.GOMAXPROCS(runtime.NumCPU() + spareProcessors)
	}
}

// Each calls do for every job in [0, jobs) and waits. A worker gets its jobs in rising order and
// its number is below Workers, so it can index scratch space. The caller is worker 0, which spares
// a single job the cost of waking a thread. A panic in a job is raised again in the caller.
func Each(jobs int, do func(worker, job int)) {
	var next atomic.Int64
	var failure atomic.Pointer[string]
	work := func(worker int) {
		defer func() {
			if cause := recover(); cause != nil {
				failure.Store(new(fmt.Sprintf("%v\n%s", cause, debug.Stack())))
			}
		}()
		for job := int(next.Add(1)) - 1; job < jobs; job = int(next.Add(1)) - 1 {
			do(worker, job)
		}
	}
	var others sync.WaitGroup
	for worker := 1; worker < min(Workers(), jobs); worker++ {
		others.Go(func() { work(worker) })
	}
	work(0)
	others.Wait()
	if cause := failure.Load(); cause != nil {
		panic(*cause)
	}
}

// Do is Each over some steps, the first of which the caller starts on.
func Do(steps ...func()) {
	Each(len(steps), func(_, i int) { steps[i]() })
}

// Ranges is Each over [0, n) cut into ranges of at most size, for jobs too small to hand out singly.
func Ranges(n, size int, do func(worker, from, to int)) {
	Each((n+size-1)/size, func(worker, job int) { do(worker, job*size, min(n, (job+1)*size)) })
}

// Catch returns a panic in do as an error, so that one request cannot end a server.
func Catch(do func() error) (err error) {
	defer func() {
		if cause := recover(); cause != nil {
			summary, _, _ := strings.Cut(fmt.Sprint(cause), "\n")
			err = fmt.Errorf("internal error: %s", summary)
		}
	}()
	return do()
}
