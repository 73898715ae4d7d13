package converter

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// migration says what becomes of each entry in the old state.
type migration struct {
	adopted []*adoption
	// skipped holds addresses by reason.
	skipped  map[string][]string
	warnings []string
	releases []string
}

// adoption is one resource to import.
type adoption struct {
	*kind
	name, importID string
	// sources are the entries that it stands for. The first is the resource itself.
	sources []entry
}

func migrate(old *state) *migration {
	m := &migration{skipped: map[string][]string{}, warnings: slices.Clone(old.warnings)}
	// Sorted, so that which of two namesakes gets a number does not depend on the order of the file.
	entries := slices.SortedStableFunc(slices.Values(old.entries), func(a, b entry) int { return cmp.Compare(a.address, b.address) })
	var parts []entry
	for _, e := range entries {
		switch to, convertible := conversions[e.typ]; {
		case !convertible && !slices.Contains(clusterParts, e.typ):
			m.skip(e, "Not a type that this provider has")
		case e.unfit != "":
			m.skip(e, e.unfit)
		case !convertible:
			parts = append(parts, e)
		case e.tainted != "":
			m.skip(e, e.tainted)
		default:
			m.adopt(e, to, old.region(e))
		}
	}
	for _, part := range parts {
		m.fold(part)
	}
	for _, e := range entries {
		if e.typ == "alicloud_slb_server_group" && e.unfit == "" {
			m.adviseOnGroup(e, old.region(e))
		}
	}
	assignNames(m.adopted)
	m.planReleases(old)
	return m
}

func (m *migration) skip(e entry, reason string) {
	m.skipped[reason] = append(m.skipped[reason], e.address)
}

func (m *migration) adopt(e entry, to conversion, region string) {
	importIDs, err := to.locate(e)
	switch {
	case err != nil:
		m.skip(e, "Import this by hand, because "+err.Error())
		return
	case unprintable.MatchString(region + strings.Join(importIDs, "")):
		// No cloud gives out such an ID, and the CLI would print it as it is.
		m.skip(e, "Import this by hand, because its ID or region holds control characters")
		return
	case to.regionSetting == "":
		region = ""
	case region == "":
		m.warnings = append(m.warnings, fmt.Sprintf("The file does not show the region of %s. It is looked for in %s.", e.address, to.regionSetting))
	}
	for _, importID := range importIDs {
		importID = inRegion(region, importID)
		// Two entries for one thing in the cloud must not become two resources that fight over it.
		if !m.join(e, func(a *adoption) bool { return a.kind == to.kind && a.importID == importID }) {
			m.adopted = append(m.adopted, &adoption{kind: to.kind, importID: importID, sources: []entry{e}})
		}
	}
}

// fold does not mind a taint: importing the cluster takes in all its parts, so all must be released.
func (m *migration) fold(part entry) {
	cluster := part.attributes.text("cluster_id")
	if cluster == "" {
		m.skip(part, "Part of a cluster whose ID is secret. If that cluster is adopted, release this by hand")
	} else if !m.join(part, func(a *adoption) bool { return a.kind == awsCluster && a.sources[0].id == cluster }) {
		m.skip(part, "Part of the cluster "+cluster+", which is not adopted from this file. Release it when that cluster is imported")
	}
}

// join adds an entry to the adoption that matches, if there is one.
func (m *migration) join(e entry, matches func(*adoption) bool) bool {
	i := slices.IndexFunc(m.adopted, matches)
	if i >= 0 {
		m.adopted[i].sources = append(m.adopted[i].sources, e)
	}
	return i >= 0
}

func (m *migration) planReleases(old *state) {
	moving := map[string]bool{}
	for _, a := range m.adopted {
		for _, source := range a.sources {
			moving[source.address] = true
		}
	}
	for _, e := range old.entries {
		if moving[e.address] {
			m.releases = append(m.releases, e.release)
		} else if i := slices.IndexFunc(e.dependencies, func(address string) bool { return moving[address] }); i >= 0 {
			m.warnings = append(m.warnings, fmt.Sprintf("%s stays, and depends on %s, which cannot be released until it no longer does. "+
				"Give it plain values in the old program and run `pulumi up`. Do not use --target-dependents: that would forget both.",
				e.address, e.dependencies[i]))
		}
	}
}
