package tracker

import (
	"time"

	"github.com/otelcol-vllm/otelcol-vllm/internal/vllm/rules"
)

// These are the state machine's answers to the signs of a stop.

// signalled is a stop, unless a process had already reported a death of its own.
func (m *Ending) signalled(at time.Time) step {
	if m.Hint.Kind == hostSaidSo {
		m.Hint = hint{}
	}
	// systemd stops the rest of a unit when the kernel has killed a part of it.
	if m.Crash.mayBeEnd() && m.Crash.Cause.Family == rules.Killed && m.Crash.Cause.isFinal() {
		m.confirmCrash()
	}
	if m.certainlyDying() && m.Death.Firsthand {
		return m.die()
	}
	m.cancelDeath()
	return m.stop(at)
}

func (m *Ending) hostStopped(at time.Time) step {
	hasOwnWord := m.server.HasEnded() && m.Hint.Kind != hostSaidSo
	next := m.signalled(at)
	if next.move != fail && !hasOwnWord {
		m.Hint = hint{Kind: hostSaidSo}
	}
	return next
}

// noteChildsSignal decides nothing. A parent that fails to start, or has lost an engine, signals its children before it prints why.
func (m *Ending) noteChildsSignal(at time.Time) {
	switch {
	case m.Hint.Kind != "":
	case m.server.Status == Starting:
		m.Hint = hint{Kind: childInterrupted}
	default:
		m.Hint = hint{Kind: engineSignalled, At: at}
	}
}

// shutdownBegan is uvicorn's word, after a crash as after a signal.
func (m *Ending) shutdownBegan(at time.Time) step {
	mayDieUnseen := m.server.Status == Ready && !m.inDoubt() && m.Hint.Kind != engineSignalled
	switch {
	case mayDieUnseen && !m.awaitsReason():
		m.Hint = hint{Kind: shuttingDown, At: at}
	case mayDieUnseen:
	case m.Death.isBehindShutdown(at):
		m.Death.Certain = true
		return m.dieIfExplained()
	default:
		return m.signalled(at)
	}
	return step{}
}

// lastLine is the server's last word, after a crash as after a signal.
func (m *Ending) lastLine(at time.Time) step {
	if m.awaitsReason() {
		return m.concludeShutdown()
	}
	if !m.Death.isBehindShutdown(at) {
		return m.signalled(at)
	}
	m.Death.Certain = true
	keepFirst(&m.Death.ExitedAt, at)
	if m.rootCause().isFinal() {
		return m.die()
	}
	return step{}
}

func (m *Ending) concludeShutdown() step {
	if m.dying() {
		return m.die()
	}
	return m.stop(m.Hint.At)
}
