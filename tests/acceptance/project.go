package main

import (
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"time"
)

const (
	mainStack   = "main"
	importStack = "imported"
)

// project is a site's Pulumi project. Its folder holds the state too, and is the CLI's home.
type project struct {
	*site
	dir string
}

// prepare makes the stacks, and has the provider judge the program.
func (p project) prepare(ctx context.Context) error {
	config := map[string]string{}
	for key, name := range p.config {
		if p.values[name] != "" {
			config["clusters:"+key] = p.values[name]
		}
	}
	settings, _ := json.Marshal(map[string]any{"config": config}) // Strings cannot fail.
	if err := os.Mkdir(p.dir, 0o700); err != nil {
		return err
	}
	if err := p.write("Pulumi.yaml", p.program("first", false)); err != nil {
		return err
	}
	for _, stack := range []string{mainStack, importStack} {
		if err := p.write("Pulumi."+stack+".yaml", string(settings)); err != nil {
			return err
		}
		if err := p.run(ctx, stack, "stack", "init"); err != nil {
			return err
		}
	}
	return p.run(ctx, mainStack, "preview")
}

func (p project) up(ctx context.Context, revision string) error {
	if err := p.write("Pulumi.yaml", p.program(revision, false)); err != nil {
		return err
	}
	return p.run(ctx, mainStack, "up", "--yes", "--skip-preview")
}

func (p project) unchanged(ctx context.Context, stack string) error {
	return p.run(ctx, stack, "preview", "--diff", "--expect-no-changes")
}

// importAll imports the resources into the second stack, where the program must then preview no change.
func (p project) importAll(ctx context.Context) error {
	if err := p.run(ctx, mainStack, "stack", "export", "--file", "state.json"); err != nil {
		return err
	}
	text, err := os.ReadFile(filepath.Join(p.dir, "state.json"))
	if err != nil {
		return err
	}
	var state struct {
		Deployment struct {
			Resources []struct{ URN, Type, ID string }
		}
	}
	if err := json.Unmarshal(text, &state); err != nil {
		return err
	}
	var imports []map[string]string
	p.ids = map[string]string{}
	for _, r := range state.Deployment.Resources {
		name := r.URN[strings.LastIndex(r.URN, ":")+1:]
		p.ids[name] = r.ID
		if strings.HasPrefix(r.Type, "clusters:") && name != "spare" {
			imports = append(imports, map[string]string{"type": r.Type, "name": name, "id": r.ID})
		}
	}
	text, _ = json.Marshal(map[string]any{"resources": imports}) // Strings cannot fail.
	if err := p.write("imports.json", string(text)); err != nil {
		return err
	}
	if err := p.write("Pulumi.yaml", p.program("second", true)); err != nil {
		return err
	}
	if err := p.run(ctx, importStack, "import", "--file", "imports.json", "--yes", "--skip-preview", "--protect=false", "--generate-code=false"); err != nil {
		return err
	}
	return p.unchanged(ctx, importStack)
}

func (p project) write(name, text string) error {
	return os.WriteFile(filepath.Join(p.dir, name), []byte(text), 0o600)
}

// run inherits nothing but PATH, so no backend, profile or role of the user's comes into play.
func (p project) run(ctx context.Context, stack string, args ...string) error {
	command := exec.CommandContext(ctx, "pulumi", append(args, "--stack", stack, "--non-interactive", "--color=never")...)
	command.Dir = p.dir
	command.Env = []string{
		"PATH=" + os.Getenv("PATH"), "HOME=" + p.dir, "PULUMI_BACKEND_URL=file://" + p.dir, "PULUMI_CONFIG_PASSPHRASE=",
		"PULUMI_SKIP_UPDATE_CHECK=true", "PULUMI_DISABLE_AUTOMATIC_PLUGIN_ACQUISITION=true",
		"AWS_EC2_METADATA_DISABLED=true", "ALIBABA_CLOUD_ECS_METADATA_DISABLED=true",
	}
	for name, value := range p.env {
		command.Env = append(command.Env, name+"="+value)
	}
	// Pulumi saves its state on one interrupt and gives up on a second, so it gets ours and not the terminal's.
	detach(command)
	command.Cancel = func() error { return command.Process.Signal(os.Interrupt) }
	command.WaitDelay = 5 * time.Minute

	output, err := command.CombinedOutput()
	if err != nil {
		return fmt.Errorf("pulumi %s: %w\n%s", args[0], err, output)
	}
	for line := range strings.Lines(string(output)) {
		if line = strings.TrimSpace(line); strings.HasPrefix(line, "warning:") && !strings.Contains(line, "from $PATH") {
			p.say("%s", line)
		}
	}
	return nil
}
