package emit

import (
	"reflect"

	"go.opentelemetry.io/collector/filter"
	"go.opentelemetry.io/collector/pdata/pcommon"

	"github.com/otelcol-vllm/otelcol-vllm/internal/identity"
	"github.com/otelcol-vllm/otelcol-vllm/internal/metadata"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/tracker"
)

// ResourceOptions are the user's wishes for every resource.
type ResourceOptions struct {
	// Switches are by the attribute's name.
	Switches map[string]metadata.ResourceAttributeConfig
	// Extra is added last, and so replaces anything.
	Extra map[string]string
}

// SwitchesByName reads mdatagen's switches by their tags, so that a new attribute needs no line here.
func SwitchesByName(switches metadata.ResourceAttributesConfig) map[string]metadata.ResourceAttributeConfig {
	byName := map[string]metadata.ResourceAttributeConfig{}
	for field, value := range reflect.ValueOf(switches).Fields() {
		byName[field.Tag.Get("mapstructure")] = value.Interface().(metadata.ResourceAttributeConfig)
	}
	return byName
}

// resource is built once for each host, version, role, job and head of a server.
type resource struct {
	host    *identity.Identity
	version string
	role    tracker.Role
	job     string
	head    string
	attrs   pcommon.Map
	bytes   int
	// noMetrics and noEvents are the verdicts of the switches' include and exclude filters.
	noMetrics, noEvents bool
}

func (e *Emitter) currentResource() *resource {
	r, s := &e.resource, e.server
	job := s.Host.JobOf(s.Run.Began)
	if r.host == s.Host && r.version == s.Version && r.role == s.Run.Role && r.job == job && r.head == s.Group.Head {
		return r
	}
	*r = resource{host: s.Host, version: s.Version, role: s.Run.Role, job: job, head: s.Group.Head, attrs: pcommon.NewMap()}
	_ = r.attrs.FromRaw(s.Host.Inherited) // they came from AsRaw, so every type fits
	for _, attr := range s.Resource() {
		if _, inherited := r.attrs.Get(attr.Key); e.Resource.Switches[attr.Key].Enabled && !inherited {
			putStr(r.attrs, attr.Key, attr.Value)
		}
	}
	for key, value := range e.Resource.Extra {
		r.attrs.PutStr(key, value)
	}
	for key, on := range e.Resource.Switches {
		if value, ok := r.attrs.Get(key); ok {
			r.noMetrics = r.noMetrics || filteredOut(value.AsString(), on.MetricsInclude, on.MetricsExclude)
			r.noEvents = r.noEvents || filteredOut(value.AsString(), on.EventsInclude, on.EventsExclude)
		}
	}
	for key, value := range r.attrs.All() {
		r.bytes += len(key) + len(value.AsString()) + attributeBytes
	}
	return r
}

func filteredOut(text string, include, exclude []filter.Config) bool {
	if include != nil && !filter.CreateFilter(include).Matches(text) {
		return true
	}
	return exclude != nil && filter.CreateFilter(exclude).Matches(text)
}

func (e *Emitter) describe(res pcommon.Resource, scope pcommon.InstrumentationScope) {
	e.resource.attrs.CopyTo(res.Attributes())
	scope.SetName(metadata.ScopeName)
	scope.SetVersion(e.Version)
}
