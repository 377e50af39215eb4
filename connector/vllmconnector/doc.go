// Package vllmconnector turns vLLM log records that already flow through a
// pipeline into the metrics, request spans and events of the vllm receiver.
//
// Add [NewFactory] to a Collector's connectors. To configure it from Go, begin with [NewDefaultConfig].
//
// Beside the receiver's limits, it keeps to these:
//   - From 3,584 servers on, those that have ended are forgotten early.
//   - It knows at most 8,192 writers, and forgets one that is not vLLM after 5 minutes of silence.
//   - A line is cut at 24 MiB. Past 32 MiB of unfinished lines, the longest are cut.
//   - The lines of a pod's new container wait until the old one has been silent for 2 s, or for 10 s if its log shows no end.
//     Past 32 MiB they stop waiting.
//   - Past 16 MiB, the access lines of writers that have not yet shown themselves to be vLLM lose their events, but still count.
package vllmconnector
