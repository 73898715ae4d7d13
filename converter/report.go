package converter

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// report ends with the commands, where they are still on the screen after a long list of skipped resources.
func (m *migration) report() string {
	var text strings.Builder
	section := func(heading string, lines []string) {
		if len(lines) > 0 {
			fmt.Fprintf(&text, "%s:\n", heading)
		}
		for _, line := range lines {
			fmt.Fprintf(&text, "  %s\n", printable(line))
		}
	}
	var skipped, adopted, unread []string
	for _, reason := range slices.Sorted(maps.Keys(m.skipped)) {
		skipped = append(skipped, reason+":")
		for _, address := range m.skipped[reason] {
			skipped = append(skipped, "  "+address)
		}
	}
	for _, a := range m.adopted {
		adopted = append(adopted, fmt.Sprintf("%s (%s %s)", a.name, a.token, a.importID()))
		for _, source := range a.sources {
			adopted = append(adopted, "  from "+source.address)
		}
		for _, input := range a.toCopy() {
			unread = append(unread, a.name+": "+input)
		}
	}
	section("Skipped", skipped)
	section("Adopting", adopted)
	section("Copy these from the old program by hand. An import cannot read them, so the generated code lacks them", unread)
	section("Warnings", m.warnings)
	section("Once they are imported and `pulumi preview` is empty, remove them from the old program and run this in its folder. "+
		"It deletes nothing in the cloud", m.releases)
	return text.String()
}
