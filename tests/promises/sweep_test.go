package promises

import (
	"fmt"
	"maps"
	"regexp"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/core"
	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
	"github.com/pulumi-clusters/pulumi-clusters/tests/fixtures"
)

// ctrlC is a call that takes effect, whereupon the user interrupts before the reply.
const ctrlC = core.Hang

var (
	faults       = []core.FaultKind{core.Throttle, core.ServerError, core.LoseReply, ctrlC}
	commonDoubts = map[string]core.Settings{
		"reads lag":         {ReadLag: 3 * time.Second},
		"new IDs invisible": {Invisible: 3 * time.Second},
		"pages of 2":        {PageSize: 2},
	}
)

type tally struct{ injected, instructed, duplicates, orphans atomic.Int64 }

// TestSweep spoils every call of a create, an update and a delete in every way, and then runs the command again.
// With the simulator's other answers it spoils every write, and interrupts after each.
func TestSweep(t *testing.T) {
	var total tally
	t.Cleanup(func() {
		t.Logf("%d faults injected; %d runs stopped with instructions; %d duplicates; %d orphans",
			total.injected.Load(), total.instructed.Load(), total.duplicates.Load(), total.orphans.Load())
	})
	eachFixture(t, func(t *testing.T, f fixtures.Fixture) {
		worlds := map[string]core.Settings{"plain": {}}
		maps.Copy(worlds, commonDoubts)
		maps.Copy(worlds, f.Doubts)
		for name, settings := range worlds {
			for _, phase := range []trial{
				{name: "create", to: f.After},
				{name: "update", from: f.Before, to: f.After},
				{name: "delete", from: f.After},
			} {
				phase.fixture, phase.settings = f, settings
				t.Run(name+"/"+phase.name, func(t *testing.T) {
					t.Parallel()
					phase.sweep(t, name == "plain", &total)
				})
			}
		}
	})
}

// trial is one command in one kind of world. A nil program means that the resource does not exist.
type trial struct {
	name     string
	fixture  fixtures.Fixture
	settings core.Settings
	from, to et.Inputs
}

type outcome struct {
	calls              []core.Call
	bought, existing   map[string]int
	struck, instructed bool
}

func (tr trial) sweep(t *testing.T, everyCall bool, total *tally) {
	clean := tr.run(t, nil)
	require.NotEmpty(t, clean.calls)
	seen := map[string]int{}
	for i, call := range clean.calls {
		for _, kind := range faults {
			if !everyCall && !call.Write && (kind != ctrlC || i == 0 || !clean.calls[i-1].Write) {
				continue
			}
			fault := core.Fault{Kind: kind, Action: call.Action, Skip: seen[call.Action]}
			got := tr.run(t, &fault)
			if got.struck {
				total.injected.Add(1)
			}
			if got.instructed {
				total.instructed.Add(1)
			}
			if !assert.Equal(t, clean.bought, got.bought, "the ledger after %s", describe(&fault)) {
				total.duplicates.Add(1)
			}
			if !assert.Equal(t, clean.existing, got.existing, "what exists after %s", describe(&fault)) {
				total.orphans.Add(1)
			}
		}
		seen[call.Action]++
	}
}

func describe(fault *core.Fault) string {
	if fault == nil {
		return "no fault"
	}
	return fmt.Sprintf("%s at %s #%d", fault.Kind, fault.Action, fault.Skip+1)
}

func (tr trial) run(t *testing.T, fault *core.Fault) (got outcome) {
	et.Run(t, func(s *et.Stack) {
		defer func() {
			if s.T.Failed() {
				s.T.Log("this was", describe(fault))
			}
		}()
		s.Configure(tr.settings)
		r := s.Resource(tr.fixture.Type, "it")
		r.SkipPreview = true
		if tr.from != nil {
			persist(s, r, tr.from)
			time.Sleep(time.Minute)
		}

		s.World.ClearCalls()
		if fault != nil {
			s.Inject(*fault)
			s.World.Observe(func(call core.Call) {
				if call.Error == string(ctrlC) {
					s.Interrupt()
				}
			})
		}
		first := command(r, tr.to)
		s.World.ClearFaults()
		got.calls = first.Calls
		for _, call := range first.Calls {
			got.struck = got.struck || fault != nil && call.Error == string(fault.Kind)
		}
		if fault != nil && fault.Kind == core.Throttle && first.Err != nil {
			require.ErrorContains(s.T, first.Err, "unpaid", "throttling must be absorbed")
		}
		if first.Err != nil {
			got.instructed = persist(s, r, tr.to)
		}

		time.Sleep(time.Minute)
		if tr.to == nil {
			require.Empty(s.T, r.ID())
		} else {
			r.Refresh().Is(et.Same)
			r.Preview(tr.to).Is(et.Same)
		}
		got.bought, got.existing = s.Bought(), map[string]int{}
		for _, thing := range s.World.Inventory() {
			got.existing[fmt.Sprintf("%s, owned: %t", thing.Kind, thing.Parent != "")]++
		}
	})
	return got
}

func command(r *et.Resource, program et.Inputs) *et.Result {
	if program == nil {
		return r.Destroy()
	}
	return r.Up(program)
}

var importCommand = regexp.MustCompile(`pulumi import .* (\S+)\n`)

// persist runs a command until it succeeds. It may only fail with instructions, which are followed to the letter.
func persist(s *et.Stack, r *et.Resource, program et.Inputs) (instructed bool) {
	for range 12 {
		err := command(r, program).Err
		if err == nil {
			return instructed
		}
		instructed = true
		switch text := err.Error(); {
		case strings.Contains(text, "unpaid") && s.Outside("emr", "PayOrders", nil).Text("Count") != "0":
			time.Sleep(time.Minute)
		case importCommand.MatchString(text):
			r.Import(importCommand.FindStringSubmatch(text)[1]).OK()
		case strings.Contains(text, "run `pulumi refresh` to clear it"):
			r.Refresh().OK()
		default:
			require.NoError(s.T, err, "a rerun failed without instructions")
		}
	}
	require.Fail(s.T, "following the instructions does not end")
	return instructed
}
