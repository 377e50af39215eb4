// Package sweep lines up the runs of a report, one to a row.
package sweep

import (
	"cmp"
	"maps"
	"path"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/text/collate"
	"golang.org/x/text/language"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// Sweep is runs side by side.
type Sweep struct {
	Rows []*Row
	// Settings names all that any run shows, and Differing those that are not the same in all.
	Settings, Differing []string
	// Base is the first row that served, against which differences are marked. It may be nil.
	Base *Row
	// LeftOut counts the runs for which a server's list had no room.
	LeftOut int
}

// Row is one run.
type Row struct {
	*report.Run
	Server *report.Server
	Name   string
	// Values has the run's settings, with its model and version.
	Values map[string]string
	report.Rates
}

// Of puts the runs in the order of the paths that were named, and below one path in that of their names.
func Of(r *report.Report, paths []string) *Sweep {
	s := &Sweep{}
	ending := commonEnding(r.Servers)
	for _, server := range ordered(r.Servers, paths) {
		s.LeftOut += server.RunCount - len(server.Runs)
		for _, run := range server.Runs {
			s.Rows = append(s.Rows, newRow(server, run, strings.TrimSuffix(server.Name, ending)))
		}
	}
	if i := slices.IndexFunc(s.Rows, func(row *Row) bool { return row.Throughput != nil }); i >= 0 {
		s.Base = s.Rows[i]
	}
	names := map[string]string{}
	for _, row := range s.Rows {
		maps.Copy(names, row.Values)
	}
	delete(names, "model")
	delete(names, "version")
	s.Settings = append([]string{"model", "version"}, slices.Sorted(maps.Keys(names))...)
	s.Differing = slices.DeleteFunc(slices.Clone(s.Settings), func(name string) bool { return len(s.Values(name)) < 2 })
	if !slices.ContainsFunc(s.Rows, func(row *Row) bool { return !row.namesModel() }) {
		s.Differing = slices.DeleteFunc(s.Differing, func(name string) bool { return name == "model" })
	}
	return s
}

// namesModel reports whether the row's name makes a column for the model needless.
func (r *Row) namesModel() bool { return r.Model == "" || strings.Contains(r.Name, path.Base(r.Model)) }

func ordered(servers []*report.Server, paths []string) []*report.Server {
	ranks := map[*report.Server]int{}
	for _, s := range servers {
		file := s.Last().Place.File
		ranks[s] = slices.IndexFunc(paths, func(named string) bool {
			named = filepath.Clean(named)
			return file == named || strings.HasPrefix(file, named+string(filepath.Separator))
		})
	}
	byName := collate.New(language.Und, collate.Numeric)
	return slices.SortedStableFunc(slices.Values(servers), func(a, b *report.Server) int {
		return cmp.Or(cmp.Compare(ranks[a], ranks[b]), byName.CompareString(a.Name, b.Name))
	})
}

// commonEnding is what all the names end in from a separator on, such as _server.log.
func commonEnding(servers []*report.Server) string {
	if len(servers) == 0 {
		return ""
	}
	first := servers[0].Name
	for i := 1; i < len(first) && len(servers) > 1; i++ {
		lacks := func(s *report.Server) bool { return !strings.HasSuffix(s.Name, first[i:]) || s.Name == first[i:] }
		inNumber := first[i] == '.' && scan.IsDigit(first[min(i+1, len(first)-1)])
		if strings.ContainsAny(first[i:i+1], "._-/") && !inNumber && !slices.ContainsFunc(servers, lacks) {
			return first[i:]
		}
	}
	return ""
}

func newRow(server *report.Server, run *report.Run, name string) *Row {
	row := &Row{Run: run, Server: server, Name: name, Values: map[string]string{"model": run.Model, "version": run.Version}}
	if server.RunCount > 1 {
		row.Name += " run " + strconv.Itoa(run.Number)
	}
	maps.Copy(row.Values, run.Arguments)
	maps.Copy(row.Values, run.Settings)
	if run.Throughput != nil {
		row.Rates = *run.Throughput
	}
	return row
}

// Values returns those that a setting has. An empty one is among them if a run shows its settings, and lacks this one.
func (s *Sweep) Values(name string) (values []string) {
	for _, row := range s.Rows {
		value := row.Values[name]
		showsAll := row.Startup != nil && row.Startup.Ready && !row.Startup.Partial
		if value != "" || showsAll {
			values = append(values, value)
		}
	}
	slices.Sort(values)
	return slices.Compact(values)
}
