package reconcile

import (
	"embed"
	"encoding/json"
	"slices"
	"time"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// Source holds the files whose doc comments describe the properties that resources share in the schema.
//
//go:embed journal.go cost.go
var Source embed.FS

// Journaled is embedded in every resource's state.
type Journaled struct {
	// The provider's journal of unfinished work. Programs should not depend on it.
	Journal *Journal `pulumi:"bookkeeping,optional"`
}

func (j *Journaled) journaled() *Journaled { return j }

// Owned is embedded in the state of a resource whose ID does not say whose it is. Its Connect sets Target.Caller.
type Owned struct {
	// The account that owns the resource. Only its credentials are believed when they find the resource gone.
	AccountID *string `pulumi:"accountId,optional"`
}

func (o *Owned) owned() *Owned { return o }

// DefaultTagged is embedded in the state of a resource whose input tags takes its cloud's default tags. The resource finds
// them among its own, and never reads or sets this.
type DefaultTagged struct {
	// The tags with the provider's default ones, and without the ignored ones.
	TagsAll map[string]string `pulumi:"tagsAll,optional"`
}

// journalOf returns a state's journal. In every state that a Resource is given, it is not nil.
func journalOf[S any](state *S) *Journal { return journaled(state).Journal }

func journaled[S any](state *S) *Journaled {
	return any(state).(interface{ journaled() *Journaled }).journaled()
}

// Journal is what the provider must remember in order to resume.
type Journal struct {
	// The version of the state's format. Release 0.1.0 wrote none.
	Format *int `pulumi:"format,optional"`
	// The resource's ID, which the engine does not pass on before every kind of replacement.
	ID *string `pulumi:"id,optional"`
	// When the resource was requested, as long as its creation is unfinished.
	CreatingSince *string `pulumi:"creatingSince,optional"`
	// The key of the tag that identifies an unfinished creation, as long as it is on the resource.
	CreationTag *string `pulumi:"mark,optional"`
	// The value of that tag.
	CreationToken *string `pulumi:"creationToken,optional"`
	// The URN under which it was last changed. After a rename, that leads to the tag of a successor that was left behind.
	URN *string `pulumi:"urn,optional"`
	// The earlier resources of this name that may still exist, and that are known to be no leftovers.
	Forebears []string `pulumi:"forebears,optional"`
	// Whether the resource has been read at rest since its launch, as long as its creation is unfinished.
	ReadBack *bool `pulumi:"readBack,optional"`
	// Fingerprints of the differences from the launch request that are only the cloud's spelling.
	Spellings []string `pulumi:"spellings,optional"`
	// Fingerprints of the other differences from it, which are refused and never replace the resource.
	Unmet []string `pulumi:"unmet,optional"`
	// Why the resource will never work, and so will be replaced.
	Failed *string `pulumi:"failed,optional"`
	// Whether the resource was imported, so that values which cannot be read are unknown.
	Imported *bool `pulumi:"imported,optional"`
	// The steps that were begun, and that the resource has not been seen to be past, oldest first.
	Steps []JournalEntry `pulumi:"steps,optional"`
	// The inputs that were secret in an update that failed, each as a JSON list of keys. Their values may show only later.
	SecretPaths []string `pulumi:"secretPaths,optional"`
	// The inputs that an update first took charge of before it failed, each as a list of keys.
	Managed [][]string `pulumi:"managed,optional"`

	// Deprecated: Only release 0.1.0 wrote it. Its content moves to `steps`.
	Pending []PendingStep `pulumi:"pending,optional"`
	// Deprecated: Only release 0.1.0 wrote it. Its content moves to `steps`.
	Debts []string `pulumi:"debts,optional"`
}

// JournalEntry is a step that was begun.
type JournalEntry struct {
	// The kind of step.
	Kind string `pulumi:"kind"`
	// The group, disk or other part that it is about.
	Subject string `pulumi:"subject,optional"`
	// The inputs that it writes, each as a list of keys.
	Paths [][]string `pulumi:"paths,optional"`
	// When its last request was sent. It is empty for a step that has to run and has not started.
	SentAt string `pulumi:"sentAt,optional"`
	// Whether that request must not be sent again while its outcome is open.
	Once bool `pulumi:"once,optional"`
	// The value that the request started from.
	StartedFrom string `pulumi:"startedFrom,optional"`
	// The cloud's operation, if it named one.
	Operation string `pulumi:"operation,optional"`
	// Whether the request waits for an order to be paid.
	Unpaid bool `pulumi:"unpaid,optional"`
	// Whether the step has succeeded, and only waits to show in a read of the whole resource.
	Done bool `pulumi:"done,optional"`
	// What an earlier step has saved for this one, such as the weights to give back after a drain.
	Saved map[string]int `pulumi:"saved,optional"`
}

// PendingStep is a request whose outcome was open, as release 0.1.0 recorded it.
type PendingStep struct {
	// Identifies the step.
	Step string `pulumi:"step"`
	// The value that the step started from.
	StartedFrom *string `pulumi:"startedFrom,optional"`
	// When it was sent.
	SentAt string `pulumi:"sentAt"`
	// Whether it waits for an order to be paid.
	Unpaid *bool `pulumi:"unpaid,optional"`
}

// NewEntry returns the entry of a step that has not been sent.
func NewEntry(id plan.StepID, paths ...plan.Path) *JournalEntry {
	return &JournalEntry{Kind: string(id.Kind), Subject: id.Subject, Paths: toKeys(paths)}
}

func toKeys(paths plan.Paths) (keys [][]string) {
	for _, path := range paths {
		keys = append(keys, ptr.Map(path, func(key any) string { return key.(string) }))
	}
	return keys
}

// encodePaths keeps indices too, which toKeys cannot.
func encodePaths(paths plan.Paths) []string {
	return ptr.Map(paths, func(path plan.Path) string {
		text, _ := json.Marshal(path) // Keys and indices cannot fail.
		return string(text)
	})
}

func toPaths(keys [][]string) (paths plan.Paths) {
	for _, path := range keys {
		paths = append(paths, ptr.Map(path, func(key string) any { return key }))
	}
	return paths
}

// ID returns the ID of the entry's step.
func (e JournalEntry) ID() plan.StepID { return plan.Kind(e.Kind).Of(e.Subject) }

// Recent reports whether reads may not show the entry's request yet.
func (e JournalEntry) Recent() bool { return since(e.SentAt) < lagLimit }

// Inputs returns the paths that the entry's step writes.
func (e JournalEntry) Inputs() plan.Paths { return toPaths(e.Paths) }

// Creating reports whether the resource's create is unfinished.
func (j *Journal) Creating() bool { return j.CreatingSince != nil }

// IsImported reports whether the resource was imported.
func (j *Journal) IsImported() bool { return j.Imported != nil }

// Entry returns the entry of a step, or nil.
func (j *Journal) Entry(id plan.StepID) *JournalEntry {
	if i := slices.IndexFunc(j.Steps, func(e JournalEntry) bool { return e.ID() == id }); i >= 0 {
		return new(j.Steps[i])
	}
	return nil
}

// Unfinished reports whether one of the steps was begun and has not succeeded.
func (j *Journal) Unfinished(ids ...plan.StepID) bool {
	return slices.ContainsFunc(j.Steps, func(e JournalEntry) bool { return !e.Done && slices.Contains(ids, e.ID()) })
}

// Saved returns what has been saved for a step that has not succeeded yet.
func (j *Journal) Saved(id plan.StepID) map[string]int {
	if !j.Unfinished(id) {
		return nil
	}
	return j.Entry(id).Saved
}

// Awaits reports whether a step has sent a request that has not been seen to land, and that reads may not show yet.
func (j *Journal) Awaits(id plan.StepID) bool { return j.Unfinished(id) && j.Entry(id).Recent() }

// Written returns the keys directly below an input that begun steps write, whether or not they have succeeded.
func (j *Journal) Written(input string) (keys []string) {
	for _, entry := range j.Steps {
		for _, path := range entry.Paths {
			if len(path) > 1 && path[0] == input {
				keys = append(keys, path[1])
			}
		}
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

// Touches reports whether a begun step writes a path, so that recorded state may be behind on it.
func (j *Journal) Touches(path ...any) bool {
	return slices.ContainsFunc(j.Steps, func(e JournalEntry) bool { return e.Inputs().Overlaps(path) })
}

// InDoubt reports whether the last step that wrote a path is unfinished, so that the cloud may hold either value.
func (j *Journal) InDoubt(path ...any) bool {
	for _, entry := range slices.Backward(j.Steps) {
		if entry.Inputs().Overlaps(path) {
			return !entry.Done
		}
	}
	return false
}

// hasWork reports whether an update has something to do even if no input has changed.
func (j *Journal) hasWork() bool { return j.Creating() || j.CreationTag != nil || len(j.Steps) > 0 }

// put replaces a step's entry, or removes it if entry is nil.
func (j *Journal) put(id plan.StepID, entry *JournalEntry) {
	j.keep(func(e JournalEntry) bool { return e.ID() != id })
	if entry != nil {
		j.Steps = append(j.Steps, *entry)
	}
}

func (j *Journal) keep(wanted func(JournalEntry) bool) {
	var kept []JournalEntry // A new slice, since copies of the journal are in use elsewhere.
	for _, entry := range j.Steps {
		if wanted(entry) {
			kept = append(kept, entry)
		}
	}
	j.Steps = kept
}

func timestamp() string { return time.Now().UTC().Format(time.RFC3339) }

// since is very long for an empty stamp.
func since(stamp string) time.Duration {
	then, _ := time.Parse(time.RFC3339, stamp)
	return time.Since(then)
}
