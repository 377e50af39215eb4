package tracker

import (
	"slices"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/syntax"
)

// find returns the request that a line names, whether it is open or has just been closed.
func (q *requests) find(id scan.Text) *Request {
	if r := q.get(syntax.IDKey(id)); r != nil {
		return r
	}
	for _, candidate := range syntax.IDCandidates(id) {
		if len(candidate) == len(id) {
			continue
		}
		if r := q.get(syntax.IDKey(candidate)); r != nil {
			return r
		}
	}
	return nil
}

func (q *requests) get(key uint64) *Request {
	if r := q.open.get(key); r != nil {
		return r
	}
	return q.closing.get(key)
}

func (q *requests) endedRecently(id scan.Text) bool {
	all := syntax.IDCandidates(id)
	return slices.ContainsFunc(all[:], func(candidate scan.Text) bool { return slices.Contains(q.ended.keys, syntax.IDKey(candidate)) })
}
