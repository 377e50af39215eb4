package syntax

import (
	"regexp"
	"strconv"

	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

// exitWordings are the ways in which a line gives a process's exit code, or the number of the signal that ended it.
var exitWordings = []struct {
	pattern *regexp.Regexp
	sign    int
}{
	{regexp.MustCompile(`died.*\bexit code:? (-?\d{1,3})\b`), 1},
	{regexp.MustCompile(`exited \(code=(-?\d{1,3})\b`), 1},
	{regexp.MustCompile(`Failed core proc\(s\): \{'[^']*': (-?\d{1,3})\b`), 1},
	{regexp.MustCompile(`Main process exited, code=exited, status=(\d{1,3})\b`), 1},
	{regexp.MustCompile(`Main process exited, code=(?:killed|dumped), status=(\d{1,2})\b`), -1},
	{regexp.MustCompile(`: Exited with exit code (\d{1,3})$`), 1},
	{regexp.MustCompile(`^exited with code (\d{1,3})$`), 1},
	{regexp.MustCompile(`^(?:failed \()?exitcode: (-?\d{1,3})\b`), 1},
	{regexp.MustCompile(`died with <Signals\.\w+: (\d{1,2})>`), -1},
}

// ExitCode returns the code that a text about a process's end gives. A negative one is a signal.
func ExitCode(text string) scan.Opt[int] {
	for _, wording := range exitWordings {
		if match := wording.pattern.FindStringSubmatch(text); match != nil {
			code, _ := strconv.Atoi(match[1]) // the patterns allow only a few digits
			return scan.Some(wording.sign * code)
		}
	}
	return scan.Opt[int]{}
}
