package tracker

import (
	"slices"
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// Workloads is what the servers of one workload leave for those that replace them. Its times are true instants.
// It is not saved: each server that is attached puts back what it knows.
type Workloads struct {
	byKey map[workloadKey]*workload
	// keys are in the order in which they came.
	keys []workloadKey
}

// workloadKey keeps apart what is not alike: a pod's containers, and a head and its followers.
type workloadKey struct {
	scope, name, container string
	follows                bool
}

type workload struct {
	starts []*GoodStart
	deaths []*lastDeath
}

// lastDeath is that of one pod or container, and the crash loop that it was in.
type lastDeath struct {
	name, incarnation string
	at                time.Time
	// final is set for a failed start after which the pod did not try again.
	final bool
	loop  crashLoop
}

const (
	mostWorkloads = 1024
	// mostKept bounds a workload's starts and its deaths.
	mostKept = 8
)

// Workload is the value of `vllm.workload.name`.
func (s *Server) Workload() string { return s.Host.Workload(s.Group.Head) }

// workload returns a throwaway for a server that is no pod or container. Such a server starts again in its own log.
func (s *Server) workload() *workload {
	all := s.cfg.Workloads
	if all == nil || !s.Host.IsReplaceable() {
		return &workload{}
	}
	key := workloadKey{s.Host.Scope(), s.Workload(), s.Host.PodContainer(), s.Group.Head != ""}
	if s.Host.PodName() == "" {
		key.scope = s.Host.Machine()
	}
	if all.byKey[key] == nil {
		if len(all.keys) == mostWorkloads {
			delete(all.byKey, all.keys[0])
			all.keys = all.keys[1:]
		}
		all.keys = append(all.keys, key)
		put(&all.byKey, key, &workload{})
	}
	return all.byKey[key]
}

// shareWithWorkload leaves the server's good starts and its death for its successors.
func (s *Server) shareWithWorkload() {
	if s.Status == "" || !s.Host.IsReplaceable() {
		return
	}
	w := s.workload()
	w.addStart(s.LastGood)
	if s.Run.Start.Took.Known {
		w.addStart(s.thisStart())
	}
	own := s.Host.Incarnation()
	i := slices.IndexFunc(w.deaths, func(d *lastDeath) bool { return d.incarnation == own })
	if s.Status != Failed {
		if i >= 0 {
			w.deaths[i].final = false
		}
		return
	}
	if i >= 0 {
		w.deaths = slices.Delete(w.deaths, i, i+1)
	}
	death := &lastDeath{name: s.Host.Name(), incarnation: own, at: s.Dating.Instant(s.End.At), final: s.Run.Ready.IsZero(), loop: s.Conditions.CrashLoop}
	w.deaths = lastKept(append(w.deaths, death))
}

func (w *workload) addStart(start *GoodStart) {
	if start == nil || start.Ready.IsZero() {
		return
	}
	i, found := slices.BinarySearchFunc(w.starts, start.Ready, func(g *GoodStart, at time.Time) int { return g.Ready.Compare(at) })
	if !found {
		w.starts = lastKept(slices.Insert(w.starts, i, start))
	}
}

func lastKept[T any](list []T) []T { return slices.Delete(list, 0, max(0, len(list)-mostKept)) }

// placeFailure relates a death to the pods and the deaths before it.
func (s *Server) placeFailure(f *Failure) {
	s.borrowGoodStart(f.At)
	s.inheritCrashLoop(f)
	s.noteDeviceFault(f)
}

// borrowGoodStart comes as a start ends. A server with no good start of its own is compared with its workload's latest.
func (s *Server) borrowGoodStart(at time.Time) {
	if s.Status != Starting || s.hasOwnGoodStart() {
		return
	}
	for _, start := range s.workload().starts {
		if !start.Ready.After(s.Dating.Instant(at)) {
			borrowed := *start
			borrowed.Borrowed = true
			s.LastGood = &borrowed
		}
	}
}

func (s *Server) hasOwnGoodStart() bool { return s.LastGood != nil && !s.LastGood.Borrowed }

// inheritCrashLoop comes with a death. It carries on the count of the pod that this one replaced.
// That waits for the death, so that the pod which brings the fix is in no loop.
func (s *Server) inheritCrashLoop(f *Failure) {
	loop := &s.Conditions.CrashLoop
	wasStable := !s.Run.Ready.IsZero() && f.At.Sub(s.Run.Ready) >= Stable
	if loop.Runs > 0 || wasStable || s.Run.Began.IsZero() {
		return
	}
	w := s.workload()
	began := s.Dating.Instant(s.Run.Began)
	i := slices.IndexFunc(w.deaths, func(d *lastDeath) bool {
		isJustBefore := !d.at.After(began) && began.Sub(d.at) < Stable
		isReplaced := d.name == s.Host.Name() || (d.final && f.AtStart)
		return isJustBefore && isReplaced && d.incarnation != s.Host.Incarnation()
	})
	if i >= 0 {
		loop.Runs = w.deaths[i].loop.Runs
		loop.First = w.deaths[i].loop.First
		w.deaths = slices.Delete(w.deaths, i, i+1)
	}
}

// deploymentFacts are those about the server's place and its past that advice for a death can test.
func (s *Server) deploymentFacts() map[string]string {
	// A pod's devices and variables cannot change, so what it found once must still be there.
	foundDevice := s.Host.PodName() != "" && s.hasOwnGoodStart() && s.LastGood.Version == s.Version
	return map[string]string{
		"several_nodes": flag(s.Group.ID != ""),
		"had_device":    flag(foundDevice || s.DeviceFault != ""),
		"device_fault":  s.DeviceFault,
	}
}

// noteDeviceFault remembers a death that showed a device to be broken.
func (s *Server) noteDeviceFault(f *Failure) {
	isBroken := f.Family == rules.Device && f.Action == rules.Host && f.Name != "device_disappeared"
	if isBroken {
		s.DeviceFault = f.Name
	}
}
