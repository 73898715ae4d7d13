package alicloud

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

type wiredDisk struct {
	KeyID *string `wire:"KMSKeyId"`
	Size  int     `wire:"Size"`
	Note  string  `wire:"-"`
}

func TestFieldsGoByTheirWireTags(t *testing.T) {
	params := Params{"Disks": []wiredDisk{{new("k"), 40, "kept back"}, {Size: 80}}}
	assert.Equal(t, map[string]string{"Disks.1.KMSKeyId": "k", "Disks.1.Size": "40", "Disks.2.Size": "80"}, params.flatten())

	var untagged struct{ VpcID string }
	assert.PanicsWithValue(t, "alicloud: the field VpcID has no wire tag", func() { Fields(untagged) })
	assert.Panics(t, func() { _ = Decode([]byte(`{}`), &untagged) })
}

func TestDecodeReadsBothKindsOfTag(t *testing.T) {
	var reply struct {
		ID    string      `json:"GroupId"`
		Disks []wiredDisk `json:"Disks"`
		wiredDisk
	}
	require.NoError(t, Decode([]byte(`{"GroupId":"g","Disks":[{"KMSKeyId":"k","KeyID":"other"}],"KMSKeyId":null,"Size":40}`), &reply))
	assert.Equal(t, "g", reply.ID)
	assert.Equal(t, []wiredDisk{{KeyID: new("k")}}, reply.Disks)
	assert.Equal(t, wiredDisk{Size: 40}, reply.wiredDisk)

	assert.ErrorContains(t, Decode([]byte(`{"Disks":[{"Size":"big"}]}`), &reply), "Disks: Size: ")
}
