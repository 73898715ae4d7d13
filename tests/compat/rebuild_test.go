package compat

import (
	"encoding/json"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/stretchr/testify/require"

	et "github.com/pulumi-clusters/pulumi-clusters/tests/enginetest"
)

// rebuild puts the cloud, the clock and the state as the release left them.
func (rec recording) rebuild(s *et.Stack) *et.Resource {
	// A later simulator may number things differently. Using up an ID makes sure that no recording relies on the numbers.
	s.World.NewID("")
	ids := rec.Cloud.replay(s)
	for kind, recorded := range rec.Cloud.IDs {
		require.Len(s.T, ids[kind], len(recorded), "the replay has made another number of the kind %s", kind)
	}

	r := s.Resource(rec.Type, "it")
	load := func(saved savedState) {
		state := translate(s, saved, rec.Cloud.IDs, ids)
		r.Load(state.ID, et.Map(unexport(state.Inputs)), et.Map(unexport(state.Outputs)))
		r.LoadInitErrors(state.InitErrors)
	}
	for _, old := range rec.Replaced {
		load(old)
		r.Condemn()
	}
	load(rec.State)
	return r
}

// replay repeats each event at its time, and returns the IDs that the simulator has made up.
func (h history) replay(s *et.Stack) idsByKind {
	ids := idsByKind{}
	for _, e := range h.Events {
		time.Sleep(time.Until(e.At))
		ids.collect(s)
		if e.Settings != nil {
			e.Settings.apply(s)
			continue
		}
		reply, err := s.World.Outside(e.Service, e.Action, translate(s, e.Params, h.IDs, ids))
		require.NoError(s.T, err, "replaying %s", e.Action)
		if e.Action == "RunInstances" {
			ids.add("instance", et.Inputs(reply).Text("InstanceIdSets.InstanceIdSet[0]")) // An unpaid one is not listed.
		}
		ids.collect(s) // What fails to start is soon gone.
	}
	time.Sleep(time.Until(h.Until))
	ids.collect(s)
	return ids
}

func (ids idsByKind) add(kind, id string) {
	if !slices.Contains(ids[kind], id) {
		ids[kind] = append(ids[kind], id)
	}
}

// collect adds the kinds that state or a request can hold.
func (ids idsByKind) collect(s *et.Stack) {
	for _, thing := range s.World.Inventory() {
		switch thing.Kind {
		case "cluster", "group", "fleet", "script", "instance", "disk":
			ids.add(thing.Kind, thing.ID)
		case "pool":
			pool := s.Outside("gke", "GetAwsNodePool", et.Inputs{"name": thing.ID})
			ids.add("uid", pool.Text("uid"))
			ids.add("etag", pool.Text("etag"))
			location, _, _ := strings.Cut(thing.ID, "/awsClusters/")
			for _, operation := range list(s.Outside("gke", "ListOperations", et.Inputs{"name": location}), "operations") {
				ids.add("operation", path.Base(operation.Text("name")))
			}
		}
	}
}

// translate returns a copy of value with each recorded ID changed to its counterpart, also inside longer texts.
func translate[T any](s *et.Stack, value T, recorded, current idsByKind) (translated T) {
	var pairs []string
	for kind, ids := range recorded {
		for i := range min(len(ids), len(current[kind])) {
			// A default host name holds its instance's ID without the prefix.
			pairs = append(pairs, strings.TrimPrefix(ids[i], "i-"), strings.TrimPrefix(current[kind][i], "i-"))
		}
	}
	text, err := json.Marshal(value)
	require.NoError(s.T, err)
	require.NoError(s.T, json.Unmarshal([]byte(strings.NewReplacer(pairs...).Replace(string(text))), &translated))
	return translated
}

func list(tree et.Inputs, at string) (elements []et.Inputs) {
	for _, element := range et.List(tree.Get(at)) {
		elements = append(elements, et.Map(element))
	}
	return elements
}
