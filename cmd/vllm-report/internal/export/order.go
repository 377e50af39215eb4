package export

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"time"
)

// collector keeps an export's entries until their order is known.
type collector struct {
	zone              *time.Location
	badRows, badTimes faults
	// oldestFirst is the order to assume where the times do not show one.
	oldestFirst bool
	// inOrder is set if the entries come oldest first, whatever their times show.
	inOrder bool
	labels  labelCounts

	spool   spool
	index   []slot
	writers []Writer
	numbers map[Writer]int32
	// latest is what each writer's last entry showed.
	latest []lastSeen
	// byTime and byText count the steps forward less those back, by the export's times and by those in the lines.
	byTime, byText int
}

// slot is what is kept in memory of an entry.
type slot struct {
	// time is in Unix nanoseconds. An entry with none has that of the entry before it.
	time   int64
	offset int64
	writer int32
	timed  bool
	// labelled is set if the entry's labels follow its text in the spool.
	labelled bool
	partial  bool
}

type lastSeen struct {
	time  int64
	clock string
}

func newCollector(zone *time.Location) *collector {
	return &collector{zone: zone, numbers: map[Writer]int32{}, labels: labelCounts{}}
}

func (c *collector) number(w Writer) int32 {
	number, known := c.numbers[w]
	if !known {
		number = int32(len(c.writers))
		c.numbers[w] = number
		c.writers = append(c.writers, w)
		c.latest = append(c.latest, lastSeen{})
	}
	return number
}

func (c *collector) add(e *Entry) {
	writer := c.number(e.Writer)
	last := &c.latest[writer]
	if e.Time.IsZero() {
		c.byText += last.stepOfText(e.Text)
	} else {
		c.byTime += last.stepOfTime(e.Time)
	}
	s := slot{time: last.time, offset: c.spool.write(e.Text, e.Line), writer: writer, timed: !e.Time.IsZero(), partial: e.partial}
	if e.labels != "" {
		s.labelled = true
		c.spool.write([]byte(e.labels), e.Line)
		c.labels.add(e.labels)
	}
	c.index = append(c.index, s)
}

// stepOfTime returns 1 for a step forward, -1 for one back, and else 0.
func (l *lastSeen) stepOfTime(t time.Time) int {
	before := l.time
	l.time = t.UnixNano()
	if before == 0 {
		return 0
	}
	return cmp.Compare(l.time, before)
}

// clock finds a month, a day and a time of day, which sort as text.
var clock = regexp.MustCompile(`(\d\d-\d\d)[ T](\d\d:\d\d:\d\d)`)

// stepOfText is stepOfTime for a time near the start of a line.
func (l *lastSeen) stepOfText(text []byte) int {
	const reach = 100
	match := clock.FindSubmatch(text[:min(len(text), reach)])
	if match == nil {
		return 0
	}
	before := l.clock
	l.clock = string(match[1]) + string(match[2])
	if before == "" {
		return 0
	}
	step := strings.Compare(l.clock, before)
	if months := before[:2] + l.clock[:2]; months == "1201" || months == "0112" { // New Year lies between them
		return -step
	}
	return step
}

func (c *collector) isNewestFirst() bool {
	if c.inOrder {
		return false
	}
	if steps := cmp.Or(c.byTime, c.byText); steps != 0 {
		return steps < 0
	}
	return !c.oldestFirst
}

// replay reverses before it sorts. A sort alone would leave the lines of one instant upside down.
func (c *collector) replay(yield func(*Entry)) error {
	if err := c.splitByLabels(); err != nil {
		return err
	}
	if c.isNewestFirst() {
		slices.Reverse(c.index)
	}
	slices.SortStableFunc(c.index, func(a, b slot) int { return cmp.Or(cmp.Compare(a.writer, b.writer), cmp.Compare(a.time, b.time)) })
	var pieces []byte
	for i, s := range c.index {
		text, line, err := c.spool.read(s.offset)
		if err != nil {
			return err
		}
		continues := s.partial && i+1 < len(c.index) && c.index[i+1].writer == s.writer
		if continues {
			pieces = append(pieces, text[:min(len(text), max(0, mostEntryBytes-len(pieces)))]...)
			continue
		}
		if pieces != nil {
			text = append(pieces, text...)
			pieces = nil
		}
		e := Entry{Writer: c.writers[s.writer], Text: text, Line: line}
		if s.timed {
			e.Time = time.Unix(0, s.time)
		}
		yield(&e)
	}
	return nil
}
