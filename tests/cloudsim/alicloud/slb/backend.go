package slb

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/pulumi-clusters/pulumi-clusters/tests/cloudsim/alicloud/rpc"
)

const defaultWeight = 100

type backend struct {
	ServerID    string `json:"ServerId"`
	Type        string
	ServerIP    string `json:"ServerIp,omitzero"`
	Weight      int
	Description string `json:",omitzero"`
}

// server is a backend as a request gives it.
type server struct {
	ServerID    string `json:"ServerId" rule:"required"`
	Type        string `rule:"default=ecs,in=ecs|eni|eci"`
	ServerIP    string `json:"ServerIp"`
	Weight      *int   `rule:"min=0,max=100"`
	Description *string
	Port        int `rule:"min=1,max=65535"`
}

var description = regexp.MustCompile(`^[\pL\d/._-]{0,80}$`)

// Check implements rpc.Checker.
func (v *server) Check() error {
	if v.Description != nil && !description.MatchString(*v.Description) {
		return rpc.Invalid("Description", "it has up to 80 letters, digits and -/._")
	}
	return nil
}

// is reports whether the request means a backend. One network interface can be attached once for each of its addresses.
func (v server) is(b backend) bool {
	return v.ServerID == b.ServerID && v.Type == b.Type && rpc.Matches(v.ServerIP, b.ServerIP)
}

func (v server) applyTo(b backend) backend {
	rpc.Assign(&b.Weight, v.Weight)
	rpc.Assign(&b.Description, v.Description)
	return b
}

func (v server) backend() backend {
	return v.applyTo(backend{ServerID: v.ServerID, Type: v.Type, ServerIP: v.ServerIP, Weight: defaultWeight})
}

type serversRequest struct {
	balancerRef
	BackendServers []server `rule:"required,max=20"`
}

func (r *serversRequest) names(b backend) bool {
	return slices.ContainsFunc(r.BackendServers, func(v server) bool { return v.is(b) })
}

// errNoAddress does not say which server it means.
var errNoAddress = rpc.BadRequest("ObtainIpFail", "Some of the servers do not exist or are not running.")

// attachable judges a server by what ECS knows of it. One that ECS has never had is taken on trust.
func (s *Service) attachable(v server) error {
	status, known := s.instances.Status(v.ServerID)
	prefix, _, _ := strings.Cut(v.ServerID, "-")
	switch {
	case known && status == "":
		return errNoAddress
	case known && v.Type != "ecs", (prefix == "eni" || prefix == "eci") && v.Type != prefix:
		return rpc.BadRequest("BackendServer.InvalidType", "The server %s is not of type %s.", v.ServerID, v.Type)
	case known && status != "Running":
		return errNoAddress
	}
	return nil
}

func (s *Service) addBackendServers(b *balancer, r *serversRequest) (rpc.Reply, error) {
	next := slices.Clone(b.Backends)
	for _, v := range r.BackendServers {
		if slices.ContainsFunc(b.Backends, v.is) && s.world.Answer(addAttached) == "error" {
			return nil, rpc.BadRequest("BackendServer.AlreadyExists", "The server %s is already attached.", v.ServerID)
		}
		if err := s.attachable(v); err != nil {
			return nil, err
		}
		if !slices.ContainsFunc(next, v.is) {
			next = append(next, v.backend())
		}
	}
	return s.store(b, next, r), nil
}

func (s *Service) setBackendServers(b *balancer, r *serversRequest) (rpc.Reply, error) {
	next := slices.Clone(b.Backends)
	for _, v := range r.BackendServers {
		switch i := slices.IndexFunc(next, v.is); {
		case i >= 0:
			next[i] = v.applyTo(next[i])
		case s.world.Answer(setUnattached) == "error":
			return nil, rpc.BadRequest("InvalidServerId.NotExist", "The server %s is not attached.", v.ServerID)
		case s.world.Answer(setUnattached) == "added":
			if err := s.attachable(v); err != nil {
				return nil, err
			}
			next = append(next, v.backend())
		}
	}
	return s.store(b, next, r), nil
}

// store keeps a new list in the cloud's own order. In its reply, unlike everywhere else, weights are strings.
func (s *Service) store(b *balancer, next []backend, r *serversRequest) rpc.Reply {
	slices.SortStableFunc(next, func(x, y backend) int { return cmp.Compare(y.ServerID, x.ServerID) })
	b.Backends = next
	var rows []rpc.Reply
	for _, listed := range next {
		if r.names(listed) || s.world.Answer(writeReply) == "all" {
			rows = append(rows, rpc.Reply{
				"ServerId": listed.ServerID, "Type": listed.Type, "Weight": strconv.Itoa(listed.Weight), "Description": listed.Description,
			})
		}
	}
	return rpc.Reply{"LoadBalancerId": b.LoadBalancerID, "BackendServers": rpc.Wrap("BackendServer", rows)}
}

func (s *Service) removeBackendServers(b *balancer, r *serversRequest) (rpc.Reply, error) {
	missing := func(v server) bool { return !slices.ContainsFunc(b.Backends, v.is) }
	if s.world.Answer(removeMissing) == "error" && slices.ContainsFunc(r.BackendServers, missing) {
		return nil, errNoAddress
	}
	listed := slices.DeleteFunc(slices.Clone(b.Backends), func(kept backend) bool { return !r.names(kept) })
	b.Backends = slices.DeleteFunc(b.Backends, r.names)
	if s.world.Answer(writeReply) == "all" {
		listed = b.Backends
	}
	return rpc.Reply{"LoadBalancerId": b.LoadBalancerID, "BackendServers": rpc.Wrap("BackendServer", listed)}, nil
}

// dropServer takes a released instance out of every balancer.
func (s *Service) dropServer(id string) {
	released := server{ServerID: id, Type: "ecs"}
	for b := range s.balancers.All() {
		if slices.ContainsFunc(b.Backends, released.is) {
			b.Backends = slices.DeleteFunc(b.Backends, released.is)
			s.balancers.Commit(b.LoadBalancerID)
		}
	}
}
