package main

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

const clientsWords = "Ottoline Marsh was diagnosed in May"

// newScript is the log of a script whose LLM() has become ready.
func newScript() *fakelog.Log {
	log := newLog()
	beginLLM(log)
	log.Wait(time.Minute).Record(fakelog.Core, "INFO", "core.py:218", "init engine (profile, create kv cache, warmup model) took 9.00 seconds")
	return log
}

func beginLLM(log *fakelog.Log) {
	log.Wait(time.Minute).Record("", "INFO", "utils.py:233", "non-default args: {'model': '"+model+"'}")
	log.Record(fakelog.Core, "INFO", "core.py:76", "Initializing a V1 LLM engine (v0.10.2) with config: model='"+model+"'")
}

func TestUnmarkedWordsReachNoFormat(t *testing.T) {
	fatal := newServer()
	fatal.Crash("ValueError: Failed to parse " + clientsWords)
	knownCause := newServer()
	knownCause.Crash("RuntimeError: CUDA error: device-side assert triggered by " + clientsWords)
	plugin := newServer()
	plugin.Record("", "WARNING", "audit.py:7", "Failed to parse "+clientsWords)
	script := newScript()
	script.Raw("", "ERROR: Failed to parse "+clientsWords)
	secondLLM := newScript()
	beginLLM(secondLLM)
	secondLLM.Raw("", fakelog.Traceback("<module>", "ValueError: Failed to parse "+clientsWords+"\n"+clientsWords))

	for name, log := range map[string]*fakelog.Log{
		"a fatal error": fatal, "a known cause": knownCause, "a plugin": plugin, "a script": script, "a second LLM": secondLLM,
	} {
		path := saved(t, log)
		assert.Contains(t, command("--raw", "--all", path).out, "Ottoline", name)
		for _, format := range formats {
			out := command("-f", format, "--all", "--set", "forward=all", path).out
			if format != formatCSV { // which has only a death's error
				assert.Contains(t, out, "[redacted]", name)
			}
			assert.NotContains(t, out, "Ottoline", name)
		}
	}
}

func TestANewServersStartHasHadNoClients(t *testing.T) {
	log := newServer()
	log.Stop()
	log.Wait(time.Hour).Launch(model)
	log.Crash("ValueError: the kestrel adapter is upside down")
	assert.Contains(t, command(saved(t, log)).prose(), "the kestrel adapter is upside down")
}

func TestARawReportSaysSoAndKeepsItsFingerprint(t *testing.T) {
	const notice = "This report is not redacted."
	log := newServer()
	log.Crash("ValueError: Failed to parse '" + clientsWords + "'")
	path := saved(t, log)

	for _, format := range []string{formatText, formatHTML, formatJSON} {
		raw := command("--raw", "-f", format, path).prose()
		assert.Regexp(t, notice+".*"+clientsWords, raw, format)
		assert.NotContains(t, command("-f", format, path).prose(), notice, format)
	}
	assert.Equal(t, reportOf(t, path).Verdicts[0].Failure.Fingerprint, reportOf(t, "--raw", path).Verdicts[0].Failure.Fingerprint)
	assert.Equal(t, exitUsage, command("--raw", "-f", formatOTLP, path).status)
}
