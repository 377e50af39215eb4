package tracker

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestATableFindsWhatItHoldsAndKeepsItsOrder(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 2))
	keys := make([]uint64, 300)
	for i := range keys {
		keys[i] = random.Uint64()
	}
	var got table
	var want []*Request
	for range 5000 {
		key := keys[random.IntN(len(keys))]
		i := slices.IndexFunc(want, func(r *Request) bool { return r.Key == key })
		if i < 0 {
			require.Nil(t, got.get(key))
			r := &Request{Key: key}
			got.add(r)
			want = append(want, r)
		} else {
			require.Same(t, want[i], got.get(key))
			got.remove(want[i])
			want = slices.Delete(want, i, i+1)
		}
		require.Equal(t, len(want), got.size)
		require.True(t, slices.Equal(want, slices.Collect(got.all)))
	}
}
