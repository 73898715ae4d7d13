package fields

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/plan"
	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

type disk struct {
	Size  int     `pulumi:"size"`
	Level *string `pulumi:"level,optional" field:"cloud"`
}

type boot struct {
	Size *int    `pulumi:"size,optional" field:"cloud"`
	Key  *string `pulumi:"key,optional"`
}

type args struct {
	Zone     *string         `pulumi:"zone,optional" field:"replace,derived,fold"`
	Weight   *int            `pulumi:"weight,optional" field:"update,default=100"`
	Term     *int            `pulumi:"term,optional" field:"purchase"`
	Password *string         `pulumi:"password,optional" field:"replace,unread"`
	Boot     *boot           `pulumi:"boot,optional" field:"update"`
	Disks    []disk          `pulumi:"disks,optional" field:"update,set"`
	Groups   map[string]disk `pulumi:"groups,optional" field:"refuse,entries=update"`
}

var table = TableOf[args]()

func TestDiff(t *testing.T) {
	groups := func(size int) map[string]disk { return map[string]disk{"a": {Size: size}} }
	for name, test := range map[string]struct {
		have, want args
		options    Options
		changes    map[string]Effect
		target     args
	}{
		"unset keeps the cloud's choice": {have: args{Zone: new("A")}, target: args{Zone: new("A")}},
		"case":                           {have: args{Zone: new("A")}, want: args{Zone: new("a")}, target: args{Zone: new("A")}},
		"zero is not the default":        {want: args{Weight: new(0)}, changes: map[string]Effect{"weight": Update}, target: args{Weight: new(0)}},
		"terms are no change":            {have: args{Term: new(1)}, want: args{Term: new(12)}, target: args{Term: new(12)}},
		"a vague wish yields to an exact one": {
			have: args{Disks: []disk{{1, new("x")}, {1, new("y")}}}, want: args{Disks: []disk{{1, nil}, {1, new("x")}}},
			target: args{Disks: []disk{{1, new("x")}, {1, new("y")}}},
		},
		"a removed block keeps the cloud's choices": {
			have: args{Boot: &boot{new(32), new("k")}}, changes: map[string]Effect{"boot": Update}, target: args{Boot: &boot{Size: new(32)}},
		},
		"an entry":         {want: args{Groups: groups(1)}, changes: map[string]Effect{"groups.a": Update}, target: args{Groups: groups(1)}},
		"within the entry": {have: args{Groups: groups(1)}, want: args{Groups: groups(2)}, changes: map[string]Effect{"groups.a.size": Refuse}, target: args{Groups: groups(2)}},
		"ignored": {
			have: args{Groups: groups(1)}, want: args{Groups: groups(2)}, options: Options{Ignored: plan.Paths{plan.At("groups", plan.Wildcard{}, "size")}},
			target: args{Groups: groups(1)},
		},
		"unknown": {
			have: args{Zone: new("A")}, options: Options{Unknown: plan.Paths{plan.At("zone")}},
			changes: map[string]Effect{"zone": Replace}, target: args{Zone: new("A")},
		},
		"a new password":        {want: args{Password: new("p")}, changes: map[string]Effect{"password": Replace}, target: args{Password: new("p")}},
		"supplied after import": {want: args{Password: new("p")}, options: Options{Imported: true}, changes: map[string]Effect{"password": Setting}, target: args{Password: new("p")}},
	} {
		t.Run(name, func(t *testing.T) {
			target, changes := table.Diff(test.have, test.want, test.options)
			assert.Len(t, changes, len(test.changes))
			for _, change := range changes {
				assert.Equal(t, test.changes[change.Path.String()], change.Effect, change.Path)
			}
			assert.Equal(t, table.Complete(test.target), target)
		})
	}
}

func TestRecordKeepsTheProgramsSpellingAndOrder(t *testing.T) {
	recorded := table.Record(
		args{Password: new("old")},
		args{Zone: new("a"), Password: new("wished"), Term: new(12), Disks: []disk{{2, nil}, {1, nil}}},
		args{Zone: new("A"), Disks: []disk{{3, nil}, {1, new("x")}, {2, new("x")}}}, false)
	assert.Equal(t, args{
		Zone: new("a"), Password: new("old"), Term: new(12), Weight: new(100), Disks: []disk{{2, new("x")}, {1, new("x")}, {3, nil}},
	}, recorded)
}

func TestTidyAndDrifted(t *testing.T) {
	live := args{Zone: new("A"), Weight: new(100), Boot: &boot{Key: new("")}, Groups: map[string]disk{"a": {0, new("x")}}}
	assert.Equal(t, args{Groups: live.Groups}, table.Tidy(live))

	drifted := table.Drifted(args{Groups: map[string]disk{"a": {Size: 5}}}, live, plan.Paths{plan.At("groups", "a", "size")})
	assert.Equal(t, map[string]disk{"a": {}}, drifted.Groups)
	assert.Empty(t, ptr.Value(drifted.Zone))
}
