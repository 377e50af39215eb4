package wording

import (
	"regexp"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/otelcol-vllm/otelcol-vllm/internal/memo"
)

// Hole stands in a text where a value is missing: one that a program fills in, or one that was taken out.
const Hole = "\uFFFC"

// blank is the term of any value.
const blank = Hole

// kind says what a piece looks like.
type kind int

const (
	word kind = iota
	// figure is a short number, a size or a shape.
	figure
	// name has a form that programs make and people do not.
	name
	// datum is any other value, such as a path, a date or an address.
	datum
)

// piece is a word or a value, and its place in a text.
type piece struct {
	start, end int
	kind       kind
	// term is what the table knows it by.
	term string
	// opensClause is set for the first piece, and after a full stop, a colon or a bracket.
	opensClause bool
}

var (
	figureForm = regexp.MustCompile(`^[-+~#]?\d{1,9}(?:\.\d+)?(?:e[-+]\d+|(?:[x/]\d{1,7}){1,4}|%|x|[mun]?s|[KMGT]i?B(?:/s)?)?$`)
	nameForm   = regexp.MustCompile(`^(?:` + strings.Join([]string{
		`[\w./+-]+\.(?:so(?:\.\d+)*|(?:py|cu|cuh|cc|cpp|h|hpp|rs)(?::\d+){0,2})`, // a library or a file of source
		`(?:cuda|cpu|npu|xpu|hpu|tpu|meta):\d+|sm_?\d+a?|gfx\w{3,4}`,             // a device
		`(?:torch\.|c10::|at::)?(?i:b?float|u?int|fp|bf)\d+\w{0,8}`,              // a dtype
		`(?:torch|vllm|triton|transformers)\.[\w.]+|[A-Za-z]\w*::[\w:]+|_Z[A-Z\d]\w+`,
		`[\w.]*[a-zA-Z](?:Error|Exception|Warning|Config)|\w+For(?:CausalLM|ConditionalGeneration)`,
		`(?:VllmWorker(?:Process)?|Worker|EngineCore|ApiServer|APIServer|RustFrontend)(?:[-_]?[A-Z]{0,3}\d+)*`, // a process
		`(?:chatcmpl|cmpl|embd|resp)[-_][\da-f-]{16,}`,                                                         // a request's id that vLLM made
		`StepId|\d+\.(?:batch|extern)`,                                                                         // a step of a Slurm job
		`v\d+\.\d+(?:\.\d+)?|node-\d{1,2}|\w+_kernel`,
		`(?:CUDA|CUBLAS|CUDNN|NCCL|HSA|HIP|VLLM|TORCH|PYTORCH|UR)_[A-Z\d_]+|SIG[A-Z]{3,4}|(?:cuda|hip)Error\w+`,
		`_?(?:ALL(?:REDUCE|GATHER|TOALL)|REDUCE_SCATTER|BROADCAST)(?:_BASE)?|0x[\da-f]{1,16}|--[a-z][a-z._-]+`,
	}, "|") + `)$`)
)

// plainNames look like words: programs that put their name before their messages, and PyTorch's scalar types.
var plainNames = strings.Fields("systemd slurmstepd srun Triton Half Float Double Long Int Bool Byte")

// split cuts a text at spaces and at punctuation, but not within a word, a path or a dotted name.
func split(text string) []piece {
	var pieces []piece
	last := 0
	for at := 0; at < len(text); {
		start, end := at, endOfPiece(text, at)
		at = end + 1
		token := strings.TrimRight(text[start:end], ".:")
		if !strings.ContainsFunc(token, carriesMeaning) {
			continue
		}
		pieces = append(pieces, piece{
			start: start, end: start + len(token), kind: recentKinds(token), term: strings.ToLower(token),
			opensClause: last == 0 || strings.ContainsAny(text[last:start], ".:;!?([\n"),
		})
		last = start + len(token)
	}
	return pieces
}

func endOfPiece(text string, start int) int {
	for i := start; i < len(text); i++ {
		isApostrophe := text[i] == '\'' && i > start && i+1 < len(text) && unicode.IsLower(rune(text[i+1]))
		if text[i] <= ' ' || !isApostrophe && strings.IndexByte("()[]{}<>,;=!?*|\"'`", text[i]) >= 0 {
			return i
		}
	}
	return len(text)
}

func carriesMeaning(r rune) bool {
	return r >= utf8.RuneSelf || unicode.IsLetter(r) || unicode.IsDigit(r)
}

var recentKinds = memo.Of(1024, kindOf)

func kindOf(token string) kind {
	isPlain := !strings.ContainsFunc(token, func(r rune) bool { return !unicode.IsLetter(r) && r != '-' && r != '\'' })
	isOrdinary := isPlain && token[0] != '-' && !strings.ContainsFunc(token[1:], unicode.IsUpper)
	switch {
	case slices.Contains(plainNames, token):
		return name
	case isOrdinary:
		return word
	case figureForm.MatchString(token):
		return figure
	case nameForm.MatchString(token):
		return name
	case isPlain:
		return word
	}
	return datum
}

// fillsBlank reports whether a piece stands where a program may put another of its kind.
func (p piece) fillsBlank() bool { return p.kind == figure || p.kind == name }

// isCode reports whether a term is spelt as an identifier, which no sentence holds by chance.
func isCode(term string) bool { return strings.Contains(term, "_") }
