package main

import (
	"context"
	"embed"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"slices"
	"strings"
	"sync"
	"text/template"
	"time"
)

//go:embed programs
var programs embed.FS

// cloud is all that is particular to one vendor.
type cloud struct {
	id       string
	settings []setting
	// variables hold the credentials. All are required but a session's token.
	variables    []string
	sessionToken string
	// config maps the provider's configuration to settings.
	config map[string]string
	// buys is a template that lists every purchase, those of the probes included.
	buys string
	// check fails if the credentials or the settings will not do, and changes nothing.
	check func(context.Context, *site) error
	// find lists what exists under the run's name.
	find   func(context.Context, *site) ([]leftover, error)
	probes []probe
}

var clouds = []*cloud{alibaba, amazon, google}

func choose(names string) (chosen []*cloud, _ error) {
	if names == "" {
		return clouds, nil
	}
	for name := range strings.SplitSeq(names, ",") {
		i := slices.IndexFunc(clouds, func(c *cloud) bool { return c.id == name })
		if i < 0 || slices.Contains(chosen, clouds[i]) {
			return nil, fmt.Errorf("CLOUDS: %q is repeated, or is not alicloud, aws or gcp", name)
		}
		chosen = append(chosen, clouds[i])
	}
	return chosen, nil
}

// site is one cloud in one run.
type site struct {
	*cloud
	name string
	// values are the settings, and env the credentials and proxies.
	values, env map[string]string
	http        *http.Client
	// patience is how long something must fail to show before it is taken not to happen.
	patience time.Duration
	// ids has each resource of the program, once it exists.
	ids      map[string]string
	findings map[string]finding
}

// realPatience is the longest that the provider expects reads to lag.
const realPatience = 2 * time.Minute

func (s *site) say(format string, args ...any) {
	fmt.Printf("%-8s  %s\n", s.id, fmt.Sprintf(format, args...))
}

// program has the revisions "first" and "second". That of an import leaves out what only the probes need.
func (s *site) program(revision string, imported bool) string {
	text, _ := programs.ReadFile("programs/" + s.id + ".yaml") // It is embedded.
	return s.fill(string(text), map[string]any{"revision": revision, "imported": imported})
}

func (s *site) fill(text string, more map[string]any) string {
	values := map[string]any{"name": s.name}
	for key, value := range s.values {
		values[key] = value
	}
	maps.Copy(values, more)
	var filled strings.Builder
	if err := template.Must(template.New(s.id).Option("missingkey=error").Parse(text)).Execute(&filled, values); err != nil {
		panic(err)
	}
	return filled.String()
}

// within polls until look says yes or fails, or the limit has passed.
func (s *site) within(ctx context.Context, limit time.Duration, look func() (bool, error)) (bool, error) {
	for deadline := time.Now().Add(limit); ; {
		if seen, err := look(); seen || err != nil || time.Now().After(deadline) {
			return seen, err
		}
		select {
		case <-ctx.Done():
			return false, ctx.Err()
		case <-time.After(s.patience / 40):
		}
	}
}

// until waits for what must happen.
func (s *site) until(ctx context.Context, what string, look func() (bool, error)) error {
	seen, err := s.within(ctx, 15*s.patience, look)
	if err == nil && !seen {
		return fmt.Errorf("gave up waiting for %s", what)
	}
	return err
}

// together works on all sites side by side, so that no cloud is paid for while another is slow.
func together(sites []*site, work func(*site) error) error {
	failures := make([]error, len(sites))
	var running sync.WaitGroup
	for i, s := range sites {
		running.Go(func() {
			if err := work(s); err != nil {
				failures[i] = fmt.Errorf("%s: %w", s.id, err)
			}
		})
	}
	running.Wait()
	return errors.Join(failures...)
}
