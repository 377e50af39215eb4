package follow

import (
	"context"
	"fmt"

	"github.com/cespare/xxhash/v2"

	"github.com/otelcol-vllm/otelcol-vllm/internal/files/checkpoint"
	"github.com/otelcol-vllm/otelcol-vllm/internal/files/tail"
)

// The list of logs is stored in pages, so that one new log among thousands is a small write.
const (
	indexKey = "index"
	pages    = 64
)

func pageKey(page int) string { return fmt.Sprint("index/", page) }

func pageOf(id tail.ID) uint8 { return uint8(xxhash.Sum64String(id.Path()) % pages) }

// storedIndex shows that the Collector has run before. Format 1 lists its logs here, and later ones in pages.
type storedIndex struct{ Sources []tail.ID }

// storedPage lists some of the logs, so that one whose files went while the Collector was down is still flushed.
type storedPage struct{ Logs []listedLog }

// listedLog is what is known of a log without its checkpoint.
type listedLog struct {
	tail.ID
	// History is set for a log that was there at the first start.
	History bool `json:",omitzero"`
	// Apart is set if the file's name looks like a rotation, and it is a server's own.
	Apart bool `json:",omitzero"`
	// Stamp is a hash of a retired log's file names, sizes and times, and Servers counts its servers.
	Stamp   uint64 `json:",omitzero"`
	Servers int    `json:",omitzero"`
}

// index says what of the stored list is out of date.
type index struct {
	// marked is set once the storage shows that the Collector has run, and lists no log outside the pages.
	marked  bool
	touched [pages]bool
}

func (i *index) touch(e *entry) { i.touched[e.page] = true }

func (f *Follower) loadIndex(ctx context.Context) error {
	s := &f.saver
	if s.store == nil {
		return nil
	}
	for page := range pages {
		stored, err := checkpoint.Load[storedPage](ctx, s.store, pageKey(page))
		if err != nil {
			return err
		}
		if stored == nil {
			continue
		}
		for _, listed := range stored.Logs {
			f.restoreEntry(listed)
		}
	}
	s.index = index{}
	stored, err := checkpoint.Load[storedIndex](ctx, s.store, indexKey)
	if stored == nil {
		return err
	}
	s.resumed = true
	for _, id := range stored.Sources {
		f.restoreEntry(listedLog{ID: id})
	}
	return nil
}

func (f *Follower) restoreEntry(listed listedLog) {
	e := &entry{id: listed.ID, history: listed.History, stamp: listed.Stamp, servers: listed.Servers}
	if f.entries[e.id] != nil {
		return
	}
	if listed.Stamp != 0 {
		e.stage = retired
	}
	if listed.Apart {
		f.finder.SetApart(e.id)
	}
	f.register(e)
}

func (f *Follower) putIndex(ctx context.Context) error {
	s := &f.saver
	if s.marked && s.touched == [pages]bool{} {
		return nil
	}
	var stored [pages]storedPage
	for _, e := range f.entries {
		if !s.touched[e.page] {
			continue
		}
		listed := listedLog{ID: e.id, History: e.history, Apart: f.finder.IsApart(e.id)}
		if e.stage == retired {
			listed.Stamp = e.stamp
			listed.Servers = e.servers
		}
		stored[e.page].Logs = append(stored[e.page].Logs, listed)
	}
	for page := range pages {
		switch {
		case !s.touched[page]:
		case len(stored[page].Logs) == 0:
			s.store.Delete(pageKey(page))
		default:
			if err := s.store.Put(ctx, pageKey(page), stored[page]); err != nil {
				return err
			}
		}
	}
	if s.marked {
		return nil
	}
	return s.store.Put(ctx, indexKey, storedIndex{})
}
