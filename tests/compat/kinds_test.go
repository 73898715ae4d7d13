package compat

import (
	"path/filepath"
	"regexp"
	"slices"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

// kindsOf010 lists what 0.1.0 can leave unfinished, as patterns for the lines of notesOf010.
var kindsOf010 = map[string]struct{ pending, others []string }{
	aliEmr: {
		pending: []string{
			`add the group \w+`, `grow \w+`, `shrink \w+`, `grow the disks of \w+`, `convert the cluster`, `convert \w+`,
			`add bootstrap scripts`,
		},
		others: []string{`unpaid .+`, `creating`, `creating with its mark`, `mark`, `failed`},
	},
	instance: {
		pending: []string{
			`add data disk \w+`, `replace the system disk`, `change type`, `set bandwidth`, `grow the system disk`,
			`grow data disk \w+`, `convert to PrePaid`, `convert to PostPaid`,
		},
		others: []string{
			`unpaid .+`, `creating`, `creating with its mark`, `mark`, `imported with its mark`, `failed`,
			`owes finish stopping`, `owes start again`, `owes attach data disk \w+`, `owes send password again`, `owes send userData again`,
		},
	},
	// An attachment has no mark.
	slb: {others: []string{`owes confirm \S+`, `owes even out the weights`, `creating`, `failed`}},
	awsEmr: {
		pending: []string{`add \S+`, `submit steps`},
		others:  []string{`owes \S+`, `owes \S+ \(settings\)`, `creating`, `creating with its mark`, `mark`, `failed`},
	},
	// A pool keeps its mark for as long as its create is open.
	nodePool: {others: []string{
		`owes finish the update`, `named create`, `unnamed create`, `named update`, `unnamed update`,
		`creating with its mark`, `mark`, `failed`,
	}},
}

func TestAllThat010LeavesUnfinishedIsCovered(t *testing.T) {
	files, err := filepath.Glob(filepath.Join("testdata", "0.1.0", "unfinished", "*.json"))
	require.NoError(t, err)
	notes := map[string][]string{}
	for _, file := range files {
		rec := load[recording](t, file)
		assert.Equal(t, "0.1.0 daa5e00", rec.Release+" "+rec.Commit, file)
		found := notesOf010(rec)
		assert.NotEmpty(t, found, "%s holds nothing unfinished", file)
		notes[rec.Type] = append(notes[rec.Type], found...)
	}

	for resource, kinds := range kindsOf010 {
		patterns := slices.Clone(kinds.others)
		for _, step := range kinds.pending {
			patterns = append(patterns, "arrived "+step, "never arrived "+step)
		}
		for _, pattern := range patterns {
			covered := slices.ContainsFunc(notes[resource], regexp.MustCompile("^"+pattern+"$").MatchString)
			assert.True(t, covered, "no recording of %s has %q", resource, pattern)
		}
	}
}

// notesOf010 gives a line for each unfinished thing in state that 0.1.0 wrote.
func notesOf010(rec recording) (notes []string) {
	outputs := et.Inputs(rec.State.Outputs)
	book, operation := et.Inputs(et.Map(outputs["bookkeeping"])), et.Map(outputs["operation"])
	for _, pending := range list(book, "pending") {
		fate := "arrived "
		if pending["unpaid"] != nil {
			fate = "unpaid "
		} else if rec.Expect.Needs == refresh {
			fate = "never arrived "
		}
		notes = append(notes, fate+pending.Text("step"))
	}
	for _, debt := range et.List(book["debts"]) {
		notes = append(notes, "owes "+debt.(string))
	}

	switch creating, marked := book["creatingSince"] != nil, book["mark"] != nil; {
	case book["failed"] != nil:
		notes = append(notes, "failed")
	case creating && marked:
		notes = append(notes, "creating with its mark")
	case creating:
		notes = append(notes, "creating")
	case marked && book["imported"] != nil:
		notes = append(notes, "imported with its mark")
	case marked:
		notes = append(notes, "mark")
	}

	if operation != nil {
		named, verb := "named ", "update"
		if operation["name"] == nil {
			named = "unnamed "
		}
		if operation["createToken"] != nil {
			verb = "create"
		}
		notes = append(notes, named+verb)
	}
	return notes
}
