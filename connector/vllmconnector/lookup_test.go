package vllmconnector

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strconv"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func randomDescription(random *rand.Rand) description {
	d := description{origin: origin{Path: []string{"", "a.log"}[random.IntN(2)]}, attrs: map[string]string{}}
	for _, name := range []string{podName, podUID, podContainer, containerID, processID, hostName, "team"} {
		if value := random.IntN(3); value > 0 {
			d.attrs[name] = strconv.Itoa(value)
		}
	}
	return d
}

func TestTheLookupMissesNoWriter(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	l := lookup{}
	var all []*writer
	for range 300 {
		w := &writer{description: randomDescription(random)}
		candidates := l.candidates(w.description)
		for _, other := range all {
			if sameWriter(w.description, other.description) {
				require.True(t, slices.Contains(candidates, other), "%v and %v", w.description, other.description)
			}
		}
		l.add(w)
		all = append(all, w)
	}
	for _, w := range all {
		l.remove(w)
	}
	assert.Empty(t, l)
}

func TestTheLookupPassesOverOtherWriters(t *testing.T) {
	for _, name := range []string{podName, hostName, "log.stream"} {
		numbered := func(i int) description {
			return description{attrs: map[string]string{serviceName: "shop", name: fmt.Sprint(i)}}
		}
		l := lookup{}
		for i := range 100 {
			l.add(&writer{description: numbered(i)})
		}
		assert.Len(t, l.candidates(numbered(7)), 1, name)
		assert.Empty(t, l.candidates(numbered(100)), name)
	}
}
