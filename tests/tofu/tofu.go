// Package tofu runs OpenTofu, with Terraform's AWS and Google providers, against a simulator on loopback.
// `make .tools/peers/.installed` installs all three.
package tofu

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"net/netip"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
)

// Workspace is a directory of .tf files with its state. The methods that run a command pass extra arguments on to it.
type Workspace struct {
	Dir    string
	binary string
	env    []string
}

// Peers finds the directory that OpenTofu and the providers are installed in, from anywhere in the repository.
func Peers() (string, error) {
	dir, err := os.Getwd()
	if err != nil {
		return "", err
	}
	for ; dir != filepath.Dir(dir); dir = filepath.Dir(dir) {
		peers := filepath.Join(dir, ".tools", "peers")
		if _, err := os.Stat(filepath.Join(peers, ".installed")); err == nil {
			return peers, nil
		}
	}
	return "", errors.New("OpenTofu is not installed: run `make .tools/peers/.installed`")
}

// New prepares an existing directory, so that the provider's calls go to endpoint, such as http://127.0.0.1:4566.
func New(dir, endpoint string, provider Provider) (*Workspace, error) {
	if !onLoopback(endpoint) {
		return nil, fmt.Errorf("the endpoint %q is not a URL with a loopback address", endpoint)
	}
	peers, err := Peers()
	if err != nil {
		return nil, err
	}
	if dir, err = filepath.Abs(dir); err != nil {
		return nil, err
	}
	w := &Workspace{Dir: dir, binary: filepath.Join(peers, "bin", "tofu"), env: []string{
		// Nothing else is inherited, so no real credentials or settings can be picked up.
		"PATH=" + os.Getenv("PATH"),
		"HOME=" + dir,
		"TF_CLI_CONFIG_FILE=" + filepath.Join(dir, "mirror.tfrc"),
		"TF_IN_AUTOMATION=1",
		"TF_INPUT=0",
		"AWS_EC2_METADATA_DISABLED=true",
		"AWS_ENDPOINT_URL=" + endpoint,
		// Google's provider asks who its user is at an address that cannot be set. As the proxy, the simulator refuses that.
		"HTTP_PROXY=" + endpoint,
		"HTTPS_PROXY=" + endpoint,
	}}
	mirror := fmt.Sprintf("provider_installation {\n  filesystem_mirror {\n    path = %q\n  }\n}\n", filepath.Join(peers, "plugins"))
	return w, errors.Join(w.Write("mirror.tfrc", mirror), w.Write("provider.tf", provider.Block(endpoint)))
}

func onLoopback(endpoint string) bool {
	u, err := url.Parse(endpoint)
	if err != nil {
		return false
	}
	address, err := netip.ParseAddr(u.Hostname())
	return err == nil && address.IsLoopback()
}

// Write adds or replaces a file.
func (w *Workspace) Write(name, content string) error {
	return os.WriteFile(filepath.Join(w.Dir, name), []byte(content), 0o600)
}

// StatePath is where Apply leaves the state.
func (w *Workspace) StatePath() string { return filepath.Join(w.Dir, "terraform.tfstate") }

// Command prepares any OpenTofu command, for callers who want to time or watch it.
func (w *Workspace) Command(ctx context.Context, subcommand string, args ...string) *exec.Cmd {
	cmd := exec.CommandContext(ctx, w.binary, append([]string{subcommand, "-no-color"}, args...)...)
	cmd.Dir, cmd.Env = w.Dir, w.env
	// An interrupt lets OpenTofu stop its plugins, which a kill would leave running.
	cmd.Cancel = func() error { return cmd.Process.Signal(os.Interrupt) }
	return cmd
}

func (w *Workspace) run(ctx context.Context, subcommand string, args ...string) (string, error) {
	output, err := w.Command(ctx, subcommand, args...).CombinedOutput()
	if err != nil {
		err = fmt.Errorf("tofu %s: %w\n%s", subcommand, err, bytes.TrimSpace(output))
	}
	return string(output), err
}

// Init links the provider in from the local mirror.
func (w *Workspace) Init(ctx context.Context) error {
	_, err := w.run(ctx, "init")
	return err
}

// Apply creates or updates the resources.
func (w *Workspace) Apply(ctx context.Context, args ...string) error {
	_, err := w.run(ctx, "apply", append([]string{"-auto-approve"}, args...)...)
	return err
}

// Plan returns the text of the plan, or "" if nothing would change.
func (w *Workspace) Plan(ctx context.Context, args ...string) (string, error) {
	const hasChanges = 2
	output, err := w.run(ctx, "plan", append([]string{"-detailed-exitcode"}, args...)...)
	if exit, ok := errors.AsType[*exec.ExitError](err); ok && exit.ExitCode() == hasChanges {
		return output, nil
	}
	return "", err
}

// Destroy deletes the resources.
func (w *Workspace) Destroy(ctx context.Context, args ...string) error {
	return w.Apply(ctx, append([]string{"-destroy"}, args...)...)
}
