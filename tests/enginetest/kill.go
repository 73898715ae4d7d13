package enginetest

import (
	"errors"
	"net/http"
	"sync"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/core"
)

// ErrKilled is the error of a command whose plugin was killed.
var ErrKilled = errors.New("the plugin was killed")

// Kill is `kill -9` for the plugin that is running: nothing more reaches a cloud, and state stays as it was before the
// command. The clock runs on while the plugin's code gives up, and what it logs meanwhile is still in the result.
func (s *Stack) Kill() {
	s.killed.Store(true)
	s.Interrupt()
}

// KillAt kills the plugin once the next call of an action has taken effect. It takes the place of the world's observer.
func (s *Stack) KillAt(action string) {
	var once sync.Once
	s.World.Observe(func(call core.Call) {
		if call.Action == action && call.Params["DryRun"] == nil {
			once.Do(s.Kill)
		}
	})
}

func (s *Stack) unlessKilled(handler http.Handler) http.Handler {
	return http.HandlerFunc(func(rw http.ResponseWriter, r *http.Request) {
		if s.killed.Load() {
			panic(http.ErrAbortHandler)
		}
		handler.ServeHTTP(rw, r)
	})
}
