package alicloud

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/assert"
)

func TestADryRunGoesOnlyToActionsThatHaveOne(t *testing.T) {
	var sent []string
	client := answering(t, static, func(r *http.Request) (int, string) {
		sent = append(sent, r.Header.Get("X-Acs-Action")+" "+r.PostForm.Encode())
		return http.StatusBadRequest, `{"RequestId":"1","Code":"DryRunOperation"}`
	})
	ecs, params := client.API(ECS, "cn-hangzhou"), Params{"ClientToken": "once", "InstanceType": "ecs.g7.large"}
	for _, action := range []string{
		"ModifyPrepayInstanceSpec", "ResizeDisk", "ReplaceSystemDisk", "ModifyInstanceNetworkSpec", "ModifyInstanceAttribute", "CreateDisk",
	} {
		assert.ErrorContains(t, ecs.DryRun(t.Context(), action, params), action+" has no dry run")
		assert.Error(t, ecs.MayList(t.Context(), action, params))
	}
	assert.Error(t, client.API(EMR, "cn-hangzhou").DryRun(t.Context(), "RunInstances", params))
	assert.Empty(t, sent)

	assert.NoError(t, ecs.DryRun(t.Context(), "RunInstances", params))
	assert.Equal(t, []string{"RunInstances DryRun=true&InstanceType=ecs.g7.large"}, sent)
	assert.Equal(t, Params{"ClientToken": "once", "InstanceType": "ecs.g7.large"}, params, "the real call may follow with these")
}
