package nodepool

import (
	"cmp"
	"fmt"
	"regexp"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/provider/internal/ptr"
)

// address is where a pool is, in short names. It always comes from inputs: the names in replies hold the project's
// number, and the resource's ID may have secrets blanked in it.
type address struct{ project, location, cluster, pool string }

func (a address) parent() string {
	return fmt.Sprintf("projects/%s/locations/%s/awsClusters/%s", a.project, a.location, a.cluster)
}

func (a address) String() string { return a.parent() + "/awsNodePools/" + a.pool }

var (
	clusterPath = regexp.MustCompile(`^projects/([^/\s]+)/locations/([^/\s]+)/awsClusters/([^/\s]+)$`)
	importForms = []*regexp.Regexp{
		regexp.MustCompile(`^projects/([^/\s]+)/locations/([^/\s]+)/awsClusters/([^/\s]+)/awsNodePools/([^/\s]+)$`),
		regexp.MustCompile(`^(?:([^/\s]+)/)?([^/\s]+)/([^/\s]+)/([^/\s]+)$`),
	}
)

// parseCluster reads a cluster's path, or else takes the text for its name.
func parseCluster(text string) address {
	if parts := clusterPath.FindStringSubmatch(text); parts != nil {
		return address{project: parts[1], location: parts[2], cluster: parts[3]}
	}
	return address{cluster: text}
}

func (a Args) address() address {
	cluster := parseCluster(a.Cluster)
	project := strings.TrimPrefix(ptr.Value(a.Project), "projects/")
	return address{cmp.Or(project, cluster.project), a.Location, cluster.cluster, ptr.Value(a.Name)}
}

func parseImportID(id string) (Args, error) {
	for _, form := range importForms {
		if parts := form.FindStringSubmatch(id); parts != nil && parts[1] != "projects" {
			return Args{Project: ptr.NonZero(parts[1]), Location: parts[2], Cluster: parts[3], Name: &parts[4]}, nil
		}
	}
	return Args{}, fmt.Errorf("the import ID %q has none of these forms:\n"+
		"    projects/<project>/locations/<location>/awsClusters/<cluster>/awsNodePools/<name>\n"+
		"    <project>/<location>/<cluster>/<name>\n"+
		"    <location>/<cluster>/<name>", id)
}

// isProjectNumber tells a number from an ID, which starts with a letter.
func isProjectNumber(project string) bool {
	return project != "" && strings.Trim(project, "0123456789") == ""
}

// normalizeAddress keeps another spelling of the same project or cluster from replacing the pool.
func normalizeAddress(have State, want *Args) {
	from, to := have.address(), want.address()
	if to.project == from.project || to.project == ptr.Value(have.ProjectNumber) {
		want.Project = have.Project
	} else if want.Project == nil {
		want.Project = ptr.NonZero(to.project) // A cluster's path can move the pool to another project.
	}
	if to.cluster == from.cluster {
		want.Cluster = have.Cluster
	}
}
