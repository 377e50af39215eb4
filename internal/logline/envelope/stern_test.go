package envelope

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestSternsPrefixNamesThePod(t *testing.T) {
	const first, frame = "(APIServer pid=1) INFO 03-14 09:26:53 [a.py:1] text", `  File "core.py"`
	for prefix, server := range map[string]string{
		"chat-0 vllm ":                               "pod/chat-0/vllm",
		"llm chat-0 vllm ":                           "pod/llm/chat-0/vllm",
		"chat-0 vllm " + iso + " ":                   "pod/chat-0/vllm",
		"\x1b[96mchat-0\x1b[0m \x1b[36mvllm\x1b[0m ": "pod/chat-0/vllm",
	} {
		lines := decode(options(), "+ chat-0 › vllm\n"+prefix+first+"\n"+prefix+frame+"\n")
		require.Equal(t, []string{"+ chat-0 › vllm", first, frame}, texts(lines))
		assert.Equal(t, server, string(lines[2].Server))
	}
}

func TestWordsBeforeALineAreNotAlwaysSterns(t *testing.T) {
	const own = "INFO 03-14 09:26:53 [a.py:1] text"
	for _, log := range [][2]string{{"loading model " + own, "chat-0 vllm done"}, {own, "warm-up step " + own}} {
		assert.Equal(t, log[:], texts(decode(options(), log[0]+"\n"+log[1]+"\n")))
	}
}
