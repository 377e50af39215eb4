package main

import (
	"flag"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/spf13/pflag"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/cmd/vllm-report/internal/report"
)

var update = flag.Bool("update", false, "write the command's real output into the docs and the golden files")

const (
	manual     = "../../docs/report.md"
	jsonManual = "../../docs/report-json.md"
)

// example is a block in which a command is followed by its output.
var example = regexp.MustCompile("(?s)<!-- report -->\\s*```\\w*\n\\$ \\S*vllm-report ([^\n]*)\n(.*?)```\\s*<!-- /report -->")

// printedBy is what a command prints, or with --follow what it has printed before Ctrl-C.
func printedBy(t *testing.T, args []string) string {
	if !slices.Contains(args, "--follow") {
		return command(args...).out
	}
	f := startFollowing(t, nil, args...)
	defer f.interrupt()
	return f.out.String()
}

func TestDocsShowTheRealOutput(t *testing.T) {
	t.Chdir("../..")
	for _, path := range []string{"README.md", "docs/report.md"} {
		t.Run(path, func(t *testing.T) {
			text := string(read(t, path))
			matches := example.FindAllStringSubmatch(text, -1)
			require.Len(t, matches, strings.Count(text, "<!-- report -->"), "a block must be fenced, and begin with `$ vllm-report ...`")
			for _, match := range matches {
				want := printedBy(t, strings.Fields(match[1]))
				if !*update {
					assert.Equal(t, want, match[2], "run make goldens")
					continue
				}
				block := strings.Replace(match[0], match[1]+"\n"+match[2], match[1]+"\n"+want, 1)
				text = strings.Replace(text, match[0], block, 1)
				write(t, path, []byte(text))
			}
		})
	}
}

func TestManualAndHelpNameEveryFlag(t *testing.T) {
	flags := newFlagSet(&options{}, &receiverFlags{})
	flags.VisitAll(func(f *pflag.Flag) {
		assert.Regexp(t, `\s--?`+f.Name+`\b`, usage)
		assert.Regexp(t, "`--?"+f.Name+`\b`, string(read(t, manual)))
	})
}

// fieldsOf adds a line for each field of a type and of the types in it, such as "Run.peak Load?". The mark is for one that can be absent.
func fieldsOf(owner string, t reflect.Type, lines map[string]bool) {
	for field := range t.Fields() {
		if field.Anonymous {
			fieldsOf(owner, field.Type, lines)
			continue
		}
		if !field.IsExported() {
			continue
		}
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		line := fmt.Sprintf("%s.%s %s", owner, name, typeOf(field.Type, lines))
		if options != "" {
			line += "?"
		}
		lines[line] = true
	}
}

func typeOf(t reflect.Type, lines map[string]bool) string {
	if t == reflect.TypeFor[time.Time]() {
		return "time"
	}
	switch t.Kind() {
	case reflect.Pointer:
		return typeOf(t.Elem(), lines)
	case reflect.Slice:
		return "[" + typeOf(t.Elem(), lines) + "]"
	case reflect.Map:
		return "{" + typeOf(t.Elem(), lines) + "}"
	case reflect.Struct:
		fieldsOf(t.Name(), t, lines)
		return t.Name()
	case reflect.Int, reflect.Int64:
		return "integer"
	case reflect.Float64:
		return "number"
	}
	return t.Kind().String()
}

func schema() map[string]bool {
	lines := map[string]bool{}
	typeOf(reflect.TypeFor[report.Report](), lines)
	return lines
}

// Each row of the manual's table names an object or goes on with the last, and gives fields of one type.
var schemaRow = regexp.MustCompile("(?m)^\\|( \\*\\*(\\w+)\\*\\*)? \\| (`\\w+`(?:, `\\w+`)*) \\| `([^`]+)` \\|")

func TestManualDescribesEveryFieldOfTheJSON(t *testing.T) {
	documented := map[string]bool{}
	owner := ""
	for _, row := range schemaRow.FindAllStringSubmatch(string(read(t, jsonManual)), -1) {
		if row[2] != "" {
			owner = row[2]
		}
		for name := range strings.SplitSeq(row[3], ", ") {
			documented[fmt.Sprintf("%s.%s %s", owner, strings.Trim(name, "`"), row[4])] = true
		}
	}
	assert.Equal(t, schema(), documented)
}

// A field may be added to a version. Any other change takes a new version, and a new file.
func TestJSONKeepsEveryFieldOfItsVersion(t *testing.T) {
	version := reportOf(t, failedJob).SchemaVersion
	fields := schema()
	for line := range strings.Lines(string(read(t, fmt.Sprintf("testdata/schema-%d.txt", version)))) {
		assert.True(t, fields[strings.TrimSpace(line)], line)
	}
}
