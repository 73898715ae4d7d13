package alicloud

import (
	"context"
	"errors"
	"fmt"
	"os"
	"regexp"
	"time"

	"github.com/aliyun/credentials-go/credentials/providers"
	"golang.org/x/sync/semaphore"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/transport"
)

type keys struct{ id, secret, token string }

// keyring hands out current keys. The vendor's providers cache without a lock, so it takes one caller at a time.
type keyring struct {
	client *Client
	turn   *semaphore.Weighted
	source providers.CredentialsProvider

	role        keys
	roleExpires time.Time
}

func newKeyring(client *Client) *keyring {
	return &keyring{client: client, turn: semaphore.NewWeighted(1)}
}

func (k *keyring) current(ctx context.Context, region string) (keys, error) {
	if err := k.turn.Acquire(ctx, 1); err != nil {
		return keys{}, err
	}
	defer k.turn.Release(1)

	// The margin outlasts one call with all its retries.
	if time.Until(k.roleExpires) > 20*time.Minute {
		return k.role, nil
	}
	own, err := k.own()
	if err != nil || k.client.settings.AssumeRoleARN == "" {
		return own, err
	}
	return k.assumeRole(ctx, own, region)
}

var queryString = regexp.MustCompile(`\?[^\s"]+`)

func (k *keyring) own() (keys, error) {
	settings := k.client.settings
	switch {
	case settings.AccessKey != "" && settings.SecretKey != "":
		return keys{settings.AccessKey, settings.SecretKey, settings.SecurityToken}, nil
	case settings.AccessKey != "" || settings.SecretKey != "":
		return keys{}, errors.New("set both clusters:alicloudAccessKey and clusters:alicloudSecretKey, or neither")
	case settings.Profile == "" && os.Getenv("ALIBABA_CLOUD_ACCESS_KEY_ID") == "" && os.Getenv("ALICLOUD_ACCESS_KEY") != "":
		return keys{os.Getenv("ALICLOUD_ACCESS_KEY"), os.Getenv("ALICLOUD_SECRET_KEY"), os.Getenv("ALICLOUD_SECURITY_TOKEN")}, nil
	}

	candidates := []providers.CredentialsProvider{k.source}
	if k.source == nil {
		candidates = sources(settings.Profile)
	}
	var failures error
	for _, source := range candidates {
		found, err := source.GetCredentials()
		if err == nil {
			k.source = source // Only a source that works is kept: the vendor's chain would stick to one that failed.
			return keys{found.AccessKeyId, found.AccessKeySecret, found.SecurityToken}, nil
		}
		failures = errors.Join(failures, err)
	}
	return keys{}, fmt.Errorf("no Alibaba Cloud credentials: set clusters:alicloudAccessKey and clusters:alicloudSecretKey, "+
		"clusters:alicloudProfile, or ALIBABA_CLOUD_ACCESS_KEY_ID and ALIBABA_CLOUD_ACCESS_KEY_SECRET (%s)",
		queryString.ReplaceAllString(failures.Error(), ""))
}

func sources(profile string) []providers.CredentialsProvider {
	if profile == "" {
		return []providers.CredentialsProvider{providers.NewDefaultCredentialsProvider()}
	}
	ini, _ := providers.NewProfileCredentialsProviderBuilder().WithProfileName(profile).Build() // It cannot fail.
	if cli, err := providers.NewCLIProfileCredentialsProviderBuilder().WithProfileName(profile).Build(); err == nil {
		return []providers.CredentialsProvider{cli, ini}
	}
	return []providers.CredentialsProvider{ini}
}

// assumeRole calls STS itself, since the vendor's provider can neither be cancelled nor follow alicloudEndpoint.
func (k *keyring) assumeRole(ctx context.Context, own keys, region string) (keys, error) {
	api := k.client.API(sts, region)
	endpoint, err := api.endpoint()
	if err != nil {
		return keys{}, err
	}
	var reply struct {
		Credentials struct {
			AccessKeyID, AccessKeySecret, SecurityToken string
			Expiration                                  time.Time
		}
	}
	params := Params{"RoleArn": k.client.settings.AssumeRoleARN, "RoleSessionName": "pulumi-clusters", "DurationSeconds": 3600}
	if err := api.retryWith(ctx, own, endpoint, transport.Repeatable, "AssumeRole", params, &reply); err != nil {
		// Not wrapped: whatever happened to this call, the one that it was made for was never sent.
		return keys{}, errors.New("assuming clusters:alicloudAssumeRoleArn: " + err.Error())
	}
	granted := reply.Credentials
	k.role, k.roleExpires = keys{granted.AccessKeyID, granted.AccessKeySecret, granted.SecurityToken}, granted.Expiration
	return k.role, nil
}
