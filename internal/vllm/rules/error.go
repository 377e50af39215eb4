package rules

import (
	"path"
	"regexp"
	"slices"
	"strings"

	"github.com/otelcol-vllm/otelcol-vllm/internal/memo"
)

// Error is an exception, or a bare line that tells of a death and has no Type.
type Error struct {
	Type, Text string
	// Frames are Python's `File "...", line 1, in f` lines, with the innermost last.
	Frames []string
	// Source is the innermost frame's line of code.
	Source string
	// Earlier holds the lines before the error for which Clue gave a key.
	Earlier []string
}

func (e *Error) subject() *subject {
	s := &subject{exceptionType: e.Type, text: e.Text, earlier: e.Earlier}
	if e.Type != "" {
		s.text = strings.TrimSuffix(e.Type+": "+e.Text, ": ")
	}
	if len(e.Frames) == 0 {
		return s
	}
	frames := make([]string, len(e.Frames))
	for i, frame := range e.Frames {
		frames[i] = shortFrame(frame)
	}
	s.frames = strings.Join(frames, "\n")
	s.raisedIn = frames[len(frames)-1] + " " + e.Source
	return s
}

// shortFrame writes a frame as `path:function`. The path of an installed file begins with
// its package, and so is the same on every host. One traceback meets many tests, so the results are kept.
var shortFrame = memo.Of(1024, func(frame string) string {
	rest, isPython := strings.CutPrefix(frame, `File "`)
	if !isPython {
		return frame
	}
	file, rest, _ := strings.Cut(rest, `", line `)
	_, function, _ := strings.Cut(rest, " in ")
	return shortPath(strings.ReplaceAll(file, `\`, "/")) + ":" + function
})

func shortPath(file string) string {
	for _, root := range []string{".egg/", "-packages/"} {
		if i := strings.LastIndex(file, root); i >= 0 {
			return file[i+len(root):]
		}
	}
	if isPythonsOwn(file) {
		return file
	}
	// An editable install is in a checkout, wherever that lies.
	for _, folder := range []string{"/vllm_ascend/", "/vllm/"} {
		if i := strings.LastIndex(file, folder); i >= 0 {
			return file[i+1:]
		}
	}
	folders := strings.Split(file, "/")
	for i := 2; i < len(folders); i++ {
		if folders[i] == strings.ReplaceAll(folders[i-1], "-", "_") { // a checkout is named after its package
			return strings.Join(folders[i:], "/")
		}
	}
	return file
}

// isPythonsOwn reports whether a file is of the standard library, or is generated or compiled code.
func isPythonsOwn(file string) bool {
	marks := []string{"<", "/lib/python", "/lib64/python", "/.cache/", "torchinductor", "torch_compile_cache", ".pyx", ".pxi"}
	return slices.ContainsFunc(marks, func(mark string) bool { return strings.Contains(file, mark) })
}

// innermost names the frame that raised the error, without the folders that differ between hosts.
func (e *Error) innermost() string {
	if len(e.Frames) == 0 {
		return ""
	}
	frame := shortFrame(e.Frames[len(e.Frames)-1])
	if strings.Contains(frame, "torch_compile_cache/") || strings.Contains(frame, "torchinductor") {
		return "a compiled graph" // whose file is named by a hash
	}
	if _, inLibrary, found := strings.Cut(frame, "/python3."); found {
		_, frame, _ = strings.Cut(inLibrary, "/")
	}
	if strings.HasPrefix(frame, "/") {
		return path.Base(frame)
	}
	return frame
}

// raisedBy names the package whose own `raise` statement made the error. It is "" for an error
// that an operation ran into, as a bug's does.
func (e *Error) raisedBy() string {
	if len(e.Frames) == 0 || !strings.HasPrefix(e.Source, "raise ") {
		return ""
	}
	file, _, _ := strings.Cut(shortFrame(e.Frames[len(e.Frames)-1]), ":")
	return packageOf(file)
}

// plugin names the package that vLLM's last frame called into, unless vLLM is built on it.
func (c *Catalogue) plugin(frames string) string {
	name := ""
	calledByVLLM := false
	for frame := range strings.SplitSeq(frames, "\n") {
		file, _, _ := strings.Cut(frame, ":")
		if strings.HasPrefix(file, "vllm/") {
			name, calledByVLLM = "", true
			continue
		}
		owner := packageOf(file)
		if calledByVLLM && name == "" && !slices.Contains(c.Libraries, owner) {
			name = owner
		}
	}
	return name
}

// packageOf names an installed file's package, or a loose file. It is "" for Python's own and for generated code.
func packageOf(file string) string {
	if isPythonsOwn(file) {
		return ""
	}
	if strings.HasPrefix(file, "/") {
		return path.Base(file)
	}
	name, _, _ := strings.Cut(file, "/")
	return name
}

// Marker names a kind of error that decides what a traceback means. catalogue/markers.yaml describes each.
type Marker string

// The markers.
const (
	EngineGone     Marker = "engine_gone"
	Echo           Marker = "echo"
	Lookup         Marker = "lookup"
	Interrupt      Marker = "interrupt"
	RequestError   Marker = "request_error"
	InRequest      Marker = "in_request"
	OfStart        Marker = "of_start"
	Harmless       Marker = "harmless"
	Survived       Marker = "survived"
	InVLLM         Marker = "in_vllm"
	OtherProgram   Marker = "other_program"
	Starting       Marker = "starting"
	BeforeVersion  Marker = "before_version"
	Importing      Marker = "importing"
	HandlesText    Marker = "handles_text"
	NoChatTemplate Marker = "no_chat_template"
	remedy         Marker = "remedy"
	boilerplate    Marker = "boilerplate"
)

// Is reports whether an error is of a kind.
func (c *Catalogue) Is(marker Marker, e Error) bool {
	rule := Rule{Match: c.Markers[marker]}
	_, ok := rule.try(e.subject(), Facts{})
	return ok
}

var sentenceEnd = regexp.MustCompile(`\.\s|\.$|\n| \[type=`)

// remedyIn returns the first sentence with which an error says what to do, less its full stop, or "".
func (c *Catalogue) remedyIn(text string) string {
	for _, sentence := range sentenceEnd.Split(text, -1) {
		said := Error{Text: strings.TrimSpace(sentence)}
		if c.Is(remedy, said) && !c.Is(boilerplate, said) {
			return said.Text
		}
	}
	return ""
}

// Unwrap returns the error that a text only quotes, or else the text.
func (c *Catalogue) Unwrap(text string) string {
	for _, wrapper := range c.Wrappers {
		var found result
		if found.add(wrapper, text) && found.values["inner"] != "" {
			text = found.values["inner"]
		}
	}
	return text
}

// Vouched returns the length of the opening of an error's text that is known to hold no client's words.
func (c *Catalogue) Vouched(text string) int {
	for _, phrase := range c.Phrases {
		positions := phrase.locate(text)
		if positions != nil && positions[0] == 0 {
			return positions[1]
		}
	}
	return 0
}
