package vllmreceiver

import (
	"errors"
	"fmt"
	"maps"
	"slices"

	"go.opentelemetry.io/collector/confmap"
)

// fileLogHints say what to do about each option of file_log that this receiver does not have.
var fileLogHints = map[string]string{
	"encoding":                      "remove it. UTF-16 is known by its byte order mark",
	"operators":                     "remove it. CRI, Docker and journal wrappers are known. Use line_prefix for another prefix, or keep file_log and feed the vllm connector",
	"multiline":                     "remove it. Tracebacks and other records of several lines are joined without a pattern",
	"header":                        "remove it. Lines that are not vLLM's are passed over",
	"force_flush_period":            "remove it. A last line with no newline is read after one second if it is complete",
	"preserve_leading_whitespaces":  "remove it. Lines are read as they are",
	"preserve_trailing_whitespaces": "remove it. Lines are read as they are",
	"compression":                   "remove it. Files in gzip format are known by their content",
	"fingerprint_size":              "remove it. A file is known by its first kilobyte and by the kilobyte that was read last",
	"initial_buffer_size":           "remove it. max_log_size bounds a line",
	"max_log_size_behavior":         "remove it. A line over max_log_size is cut, and its start is still read",
	"on_truncate":                   "remove it. A file that was emptied is read from its beginning",
	"max_concurrent_files":          "remove it. The receiver bounds its open files by itself",
	"max_batches":                   "remove it. Every file gets its turn",
	"polls_to_archive":              "remove it. A file is remembered for as long as it exists",
	"ordering_criteria":             "remove it. Rotations are read oldest first. Use exclude_older_than to leave out old files",
	"delete_after_read":             "remove it. The receiver never changes a file",
	"file_cache_advise":             "remove it. The receiver leaves the page cache alone",
	"skip_unmodified_files":         "remove it. A file that has not changed is never read again",
	"acquire_fs_lock":               "remove it. The receiver takes no locks",
	"attributes":                    "use resource, which adds attributes to everything that is sent",
	"include_file_name":             pathHint,
	"include_file_path":             pathHint,
	"include_file_name_resolved":    pathHint,
	"include_file_path_resolved":    pathHint,
	"include_file_owner_name":       pathHint,
	"include_file_owner_group_name": pathHint,
	"include_file_permissions":      pathHint,
	"include_file_record_number":    pathHint,
	"include_file_record_offset":    pathHint,
}

const pathHint = "remove it. service.instance.id names the file, or the pod"

// Unmarshal implements confmap.Unmarshaler. A config that was copied from file_log gets a hint for each option that is not ours.
func (c *Config) Unmarshal(conf *confmap.Conf) error {
	var hints []error
	for _, key := range slices.Sorted(maps.Keys(conf.ToStringMap())) {
		if hint, ok := fileLogHints[key]; ok {
			hints = append(hints, fmt.Errorf("%s is an option of file_log that this receiver does not have: %s", key, hint))
		}
	}
	if len(hints) > 0 {
		return errors.Join(hints...)
	}
	return conf.Unmarshal(c)
}
