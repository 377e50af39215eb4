package export

import (
	"maps"
	"regexp"
	"slices"
	"strings"
)

// Loki gives the labels of a stream and the metadata of a line in one set. Only the first kind tells servers apart.
// A label's name decides where it is a common one, and else its values do.

// These match a label's columnName.
var (
	serverLabel = regexp.MustCompile(`^(?:k8s|kubernetes|compose|swarm|systemd)?` +
		`(?:host|node|instance|job|container|service|serviceinstance|app|unit|task|replica|cluster|namespace|filename|logfile|model)(?:name|id|path)?$`)
	lineLabel = regexp.MustCompile(`^(?:stream|source|logiostream|logtag|flags|pid|rank|file|line|lineno|module|func|funcname|caller|method|path|status|statuscode)$` +
		`|level|severity|priority|time|^(?:trace|span|code|http|url|client|exception|error|event|thread|process|logger|scope|logrecord|request|otel)`)
)

// labelSet is labels in the order of their names, one to a line as name=value.
type labelSet string

// writerOfLabels takes a pod's container for one writer, and else the labels that name a server. It also returns those in doubt.
func writerOfLabels(labels map[string]string) (Writer, labelSet) {
	r := row{}
	var sure, doubtful []string
	for _, name := range slices.Sorted(maps.Keys(labels)) {
		column := columnName(name)
		r[column] = labels[name]
		pair := strings.ReplaceAll(name+"="+labels[name], "\n", " ")
		switch {
		case serverLabel.MatchString(column):
			sure = append(sure, pair)
		case lineLabel.MatchString(column), labels[name] == "stdout", labels[name] == "stderr":
		default:
			doubtful = append(doubtful, pair)
		}
	}
	if w := r.pod(); w.Pod != "" {
		return w, ""
	}
	return Writer{Name: strings.Join(sure, ",")}, labelSet(strings.Join(doubtful, "\n"))
}

// The bounds on what is counted. A label with more values names no server.
const (
	mostLabels = 100
	mostValues = 1000
)

// labelCounts are by the label's name.
type labelCounts map[string]*labelCount

type labelCount struct {
	entries int
	values  map[string]bool
}

func (counts labelCounts) add(labels labelSet) {
	for pair := range strings.SplitSeq(string(labels), "\n") {
		name, value, _ := strings.Cut(pair, "=")
		count := counts[name]
		if count == nil && len(counts) == mostLabels {
			continue
		}
		if count == nil {
			count = &labelCount{values: map[string]bool{}}
			counts[name] = count
		}
		count.entries++
		if len(count.values) <= mostValues {
			count.values[value] = true
		}
	}
}

// namesServers reports whether a label is on every entry, and has several values that each stand for a fair number of lines.
func (count *labelCount) namesServers(entries int) bool {
	const fewestLines = 10
	values := len(count.values)
	return count.entries == entries && values > 1 && values <= min(mostValues, entries/fewestLines)
}

// splitByLabels parts the writers by those of the labels in doubt that have turned out to name servers.
func (c *collector) splitByLabels() error {
	maps.DeleteFunc(c.labels, func(_ string, count *labelCount) bool { return !count.namesServers(len(c.index)) })
	if len(c.labels) == 0 {
		return nil
	}
	for i, s := range c.index {
		if !s.labelled {
			continue
		}
		labels, err := c.spool.readNext(s.offset)
		if err != nil {
			return err
		}
		w := c.writers[s.writer]
		for pair := range strings.SplitSeq(string(labels), "\n") {
			if name, _, _ := strings.Cut(pair, "="); c.labels[name] != nil {
				w.Name = strings.TrimPrefix(w.Name+","+pair, ",")
			}
		}
		c.index[i].writer = c.number(w)
	}
	return nil
}
