package wording

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func kept(text string) string { return strings.ReplaceAll(Keep(text, ""), Hole, "_") }

func TestALibrarysWordsStayWithWhatItFillsIn(t *testing.T) {
	for _, text := range []string{
		"cancelled",
		"list index out of range",
		"libcudart.so.12: cannot open shared object file: No such file or directory",
		"Expected all tensors to be on the same device, but found at least two devices, cuda:0 and cpu!",
		"mat1 and mat2 shapes cannot be multiplied (4x512 and 256x64)",
		"CUDA error: an illegal memory access was encountered",
		"CUDA out of memory. Tried to allocate 1.50 GiB. GPU 0 has a total capacity of 79.15 GiB of which 812.00 MiB is free.",
		"can't allocate memory: you tried to allocate 17179869184 bytes.",
		"Worker proc VllmWorker-1 died unexpectedly, shutting down executor.",
		"Sizes of tensors must match except in dimension 1. Expected size 4096 but got size 512 for tensor number 1 in the list.",
	} {
		assert.Equal(t, text, kept(text))
	}
}

func TestAClientsWordsGoAfterALibrarys(t *testing.T) {
	for _, words := range []string{
		"Ottoline Marsh was diagnosed in May",
		"my wife left me and I have no money",
		"please tell me how to open the door",
		"ottoline@mail.example",
		"4111 1111 1111 1111",
		"555-01-2345",
		"482913",
		"/home/ottoline/diary.txt",
		"ottoline_marsh",
		"私の秘密",
	} {
		assert.Equal(t, "Failed to parse _", kept("Failed to parse "+words))
		assert.Equal(t, "_", kept(words))
	}
}

func TestALibrarysWordsStayAfterAClients(t *testing.T) {
	assert.Equal(t, "_: index out of range", kept("Ottoline Marsh: index out of range"))
}

func TestARulesOwnWordsStay(t *testing.T) {
	assert.Equal(t, "Gatekeeper shed tenant "+Hole, Keep("Gatekeeper shed tenant Ottoline", "Gatekeeper shed tenant"))
}

func TestATableKnowsWhatItWasMadeOf(t *testing.T) {
	entries := Entries{}
	entries.Add("Kettle " + Hole + " boiled over after 3 minutes")
	builtin := table
	t.Cleanup(func() { table = builtin })
	table = string(entries.Table())

	assert.Equal(t, "Kettle 7 boiled over after 12 minutes", kept("Kettle 7 boiled over after 12 minutes"))
	assert.Equal(t, "_", kept("over boiled Kettle"))
}

func FuzzKeep(f *testing.F) {
	f.Add("Failed to parse ", " at line 3")
	f.Add("[it's ", ") 1 2")
	f.Fuzz(func(t *testing.T, before, after string) {
		const unknown = "Ottoline"
		text := Keep(before+" "+unknown+" "+after, "")
		require.LessOrEqual(t, strings.Count(text, unknown), strings.Count(before+" "+after, unknown))
		require.True(t, utf8.ValidString(text) || !utf8.ValidString(before) || !utf8.ValidString(after))
	})
}
