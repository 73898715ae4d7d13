package main

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"net/http"
	"os"
	"regexp"
	"slices"
	"time"

	"gopkg.in/yaml.v3"
)

// setting is a line of the account file.
type setting struct {
	name, pattern string
	// example is what the simulator is given. It is also the default of an optional setting.
	example  string
	optional bool
}

// No pattern lets through what has a meaning inside a quoted string of a program.
const (
	word       = `[\w.+=,@/:-]+`
	regionName = `[a-z]+(-[a-z0-9]+)+`
)

var (
	endpoint = setting{name: "endpoint", pattern: `https://[\w.:-]+|` + loopback, optional: true}
	network  = []string{"HTTPS_PROXY", "https_proxy", "NO_PROXY", "no_proxy", "SSL_CERT_FILE", "SSL_CERT_DIR"}
)

func matches(pattern, text string) bool {
	return regexp.MustCompile(`^(` + pattern + `)$`).MatchString(text)
}

// readAccount reports all that is wrong at once. Credentials come from named variables and from no chain, so the
// provider and the probes cannot end up in different accounts.
func readAccount(path string, chosen []*cloud) (sites []*site, _ error) {
	text, err := os.ReadFile(path)
	if err != nil {
		return nil, fmt.Errorf("ACCOUNT: %w", err)
	}
	var file map[string]map[string]string
	if err := yaml.Unmarshal(text, &file); err != nil {
		return nil, fmt.Errorf("%s must hold a map of settings under each cloud's name: %w", path, err)
	}
	var problems []error
	object := func(format string, args ...any) { problems = append(problems, fmt.Errorf("  "+format, args...)) }
	for _, c := range chosen {
		s := &site{cloud: c, values: map[string]string{}, env: map[string]string{}, http: &http.Client{Timeout: time.Minute}, patience: realPatience}
		given := file[c.id]
		for _, want := range c.settings {
			switch value := given[want.name]; {
			case value == "" && !want.optional:
				object("%s.%s is missing; it looks like %s", c.id, want.name, want.example)
			case value != "" && !matches(want.pattern, value):
				object("%s.%s: %q is malformed; it looks like %s", c.id, want.name, value, cmp.Or(want.example, "https://host"))
			}
			s.values[want.name] = cmp.Or(given[want.name], want.example)
			delete(given, want.name)
		}
		for _, name := range slices.Sorted(maps.Keys(given)) {
			object("%s.%s is not a setting", c.id, name)
		}
		for _, name := range slices.Concat(c.variables, []string{c.sessionToken}, network) {
			if value := os.Getenv(name); value != "" {
				s.env[name] = value
			} else if slices.Contains(c.variables, name) {
				object("%s needs credentials in the variable %s", c.id, name)
			}
		}
		sites = append(sites, s)
	}
	if len(problems) > 0 {
		return nil, fmt.Errorf("the account in %s cannot be used (see docs/acceptance.md):\n%w", path, errors.Join(problems...))
	}
	return sites, nil
}
