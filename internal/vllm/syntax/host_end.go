package syntax

import (
	"regexp"
	"slices"
	"strconv"

	"github.com/otelcol-vllm/otelcol-vllm/internal/limit"
	"github.com/otelcol-vllm/otelcol-vllm/internal/text/scan"
)

const (
	torchrunFailed = "failed (exitcode: "
	// ComposePrefix takes the place of a container's name, once Compose's line about it has been given to its server.
	ComposePrefix = "compose: "
)

// hostEnd is a wording. Its pattern's group `text` is what is kept of the line, and `pid` is the process.
type hostEnd struct {
	pattern *regexp.Regexp
	whose   Whose
}

// hostEnds are the words with which hosts tell of a process's end. The first that fits counts.
// A line meets the patterns only if it holds their mark.
var hostEnds = []struct {
	mark     string
	wordings []hostEnd
}{
	// systemd's lines about a unit reach its server as `systemd: ` and what followed the unit's name.
	{"systemd: ", []hostEnd{
		{regexp.MustCompile(`^(?P<text>systemd: (A process of this unit has been killed by the|The kernel) OOM killer.*)`), AnyProcess},
		{regexp.MustCompile(`^(?P<text>systemd: (Failed with result 'oom-kill'|systemd-oomd killed|start operation timed out|Watchdog timeout).*)`), ServerProcess},
		{regexp.MustCompile(`^systemd: Main process exited, code=\w+, status=((0|129|130|143)/|\d+/(HUP|INT|TERM)$)`), notAnEnd},
		{regexp.MustCompile(`^(?P<text>systemd: Main process exited, code=\w+, status=.*)`), ServerProcess},
	}},
	{"Detected ", []hostEnd{
		{regexp.MustCompile(slurmHeader + `(?P<text>Detected \d+ oom[_-]kill event.*)`), ServerProcess},
	}},
	{"NODE FAILURE", []hostEnd{
		{regexp.MustCompile(slurmHeader + `(?P<text>\*\*\* (JOB|STEP) .* DUE TO NODE FAILURE.*)`), ServerProcess},
	}},
	// A step can be a client's, unless it took the job's memory.
	{"srun: ", []hostEnd{
		{regexp.MustCompile(srunHeader + `(?P<text>tasks? [\d,-]+: Out Of Memory)$`), ServerProcess},
		{regexp.MustCompile(srunHeader + `tasks? [\d,-]+: Exited with exit code (129|130|143)$`), notAnEnd},
		{regexp.MustCompile(srunHeader + `(?P<text>tasks? [\d,-]+: (Exited with exit code \d+$|Killed|Segmentation fault|Aborted|Bus error|Illegal instruction))`), AnyProcess},
	}},
	// torchrun tells of a rank's end, and again in its summary.
	{"exitcode", []hostEnd{
		{regexp.MustCompile(`^(\S.*\] |ERROR:torch\S+:)?failed \(exitcode: -(1|2|15)\)`), notAnEnd},
		{regexp.MustCompile(`^(\S.*\] |ERROR:torch\S+:)?(?P<text>failed \(exitcode: -?\d+\) local_rank: \d+) \(pid: (?P<pid>\d+)\)`), ScriptProcess},
		{regexp.MustCompile(`^exitcode  : -(1|2|15) `), notAnEnd},
		{regexp.MustCompile(`^(?P<text>exitcode)  (?P<text>: -?\d+) \(pid: (?P<pid>\d+)\)`), ScriptProcess},
	}},
	{ComposePrefix, []hostEnd{
		{regexp.MustCompile(`^` + ComposePrefix + `exited with code (0|129|130|143)\b`), notAnEnd},
		{regexp.MustCompile(`^` + ComposePrefix + `(?P<text>exited with code \d+)`), ServerProcess},
	}},
	{"Kill", []hostEnd{
		{regexp.MustCompile(kernelHeader + oomKill + ` \((VLLM::|vllm\))`), AnyProcess},
		{regexp.MustCompile(kernelHeader + oomKill + ` \((python|pt_main_thread|ray::)`), UnnamedProcess},
	}},
	// The other Xids, such as 13, 31 and 43, are a program's own faults.
	{"NVRM: ", []hostEnd{
		{regexp.MustCompile(kernelHeader + `(?P<text>NVRM: Xid) \(PCI:[\w:.]+\):(?P<text> (48|64|74|79|94|95|119|120|140|14[4-9]|150)),`), UnnamedProcess},
	}},
}

const (
	slurmHeader = `^(slurmstepd\S*: |\[2\S+\] )?(error: )?`
	srunHeader  = `^srun: error: \S+: `
	// kernelHeader is that of dmesg, syslog or /dev/kmsg.
	kernelHeader = `^(kernel: )?(\[[\w :.]+\] |\d+,\d+,\d+,[^;]*;)?`
	oomKill      = `(?P<text>(Memory cgroup o|O)ut of memory: Kill(ed)? process) (?P<pid>\d+)`
	// notAnEnd is the exit of a process that was asked to stop.
	notAnEnd Whose = 255
)

func parseHostEnd(t scan.Text) (ProcessEnd, bool) {
	for _, host := range hostEnds {
		if !t.Contains(host.mark) {
			continue
		}
		for _, wording := range host.wordings {
			if groups := wording.pattern.FindSubmatch(t); groups != nil {
				return wording.read(groups), wording.whose != notAnEnd
			}
		}
	}
	return ProcessEnd{}, false
}

func (h hostEnd) read(groups [][]byte) ProcessEnd {
	end := ProcessEnd{Whose: h.whose}
	for i, name := range h.pattern.SubexpNames() {
		switch name {
		case "text":
			end.Text += scan.Text(groups[i]).Copy(limit.TextBytes)
		case "pid":
			end.PID, _ = strconv.Atoi(string(groups[i])) // one that is too long is none
		}
	}
	return end
}

// KernelEnd reads a line in which the kernel tells of a kill or of a GPU's fault.
func KernelEnd(t scan.Text) (ProcessEnd, bool) {
	if !slices.ContainsFunc([]string{"ut of memory: Kill", "NVRM: Xid"}, t.Contains) {
		return ProcessEnd{}, false
	}
	return ParseProcessEnd(t)
}
