package engine

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/otelcol-vllm/otelcol-vllm/internal/config"
	"github.com/otelcol-vllm/otelcol-vllm/internal/testutil/fakelog"
)

func zoneNamed(t *testing.T, name string) *time.Location {
	zone, err := time.LoadLocation(name)
	require.NoError(t, err)
	return zone
}

// zoneRig has a Collector in one zone, and a log that is written in another.
func zoneRig(t *testing.T, collector, log string) *rig {
	r := newRig(t, collectorTime, func(r *rig) { r.cfg.Timezone = config.TimezoneAuto })
	r.source.engine.shared.Zone = zoneNamed(t, collector)
	r.openNew(false, r.Now)
	r.Now = r.Now.In(zoneNamed(t, log))
	return r
}

func TestALogsZoneIsFoundFromWhenItWasWritten(t *testing.T) {
	zones := []string{"UTC", "America/Los_Angeles", "Asia/Shanghai", "Asia/Kathmandu", "America/St_Johns", "Pacific/Kiritimati"}
	for _, collector := range zones {
		for _, log := range zones {
			r := zoneRig(t, collector, log)
			r.Start(model, time.Second)
			r.Crash(fakelog.OutOfMemory)
			died := r.Now
			r.Wait(3*time.Hour).Start(model, time.Second)
			r.read()

			got := r.collect(false)
			assert.WithinDuration(t, died, r.got.EventsOf("vllm.server.failed")[0].Time, 0, "%s in %s", log, collector)
			assert.InDelta(t, died.Unix(), got.Total("vllm.server.last_failure.time"), 0, "%s in %s", log, collector)
		}
	}
}

func TestAZoneThatIsFoundLateLetsNoTimePass(t *testing.T) {
	r := zoneRig(t, "UTC", "Asia/Tokyo")
	r.Start(model, time.Second)
	r.Received("chatcmpl-a", "")
	r.Stats(healthy)
	r.Wait(40 * time.Second)
	r.read()

	r.Generated("chatcmpl-a", "")
	got := r.tail()

	assert.Empty(t, changes(got))
	span := got.SpansOf("chatcmpl-a")[0]
	assert.Equal(t, 40*time.Second, span.Duration())
	assert.WithinDuration(t, r.Now, span.Time, 0)
}

func TestACopiedFileKeepsItsTimesOrGetsThemBack(t *testing.T) {
	for age, shifted := range map[time.Duration]bool{8*time.Hour + 7*time.Minute: false, 8*time.Hour + 15*time.Minute: false, 8 * time.Hour: true} {
		r := zoneRig(t, "UTC", "UTC")
		r.Start(model, time.Second)
		r.Wait(age)
		ready := r.read().EventsOf("vllm.server.ready")[0]
		assert.Equal(t, shifted, ready.Time.Equal(r.Now), age)

		r.Stop()
		assert.WithinDuration(t, r.Now, r.tail().EventsOf("vllm.server.stopped")[0].Time, 0, age)
	}
}

func TestAnOldDeathOfAnIdleServerIsNotDatedNow(t *testing.T) {
	for collector, log := range map[string]string{"America/Los_Angeles": "UTC", "UTC": "Asia/Tokyo"} {
		r := zoneRig(t, collector, log)
		r.Start(model, time.Second)
		r.Crash(fakelog.OutOfMemory)
		r.Wait(2*time.Hour).Start(model, time.Second)
		r.Wait(17*time.Minute).Access("GET", "/health", 200)
		r.read()
		age := r.Now.Sub(time.Unix(int64(r.collect(false).Total("vllm.server.last_failure.time")), 0))
		assert.Greater(t, age, 2*time.Hour, log)
	}
}

func TestSummerTimeInTheLogsZoneIsNoSilence(t *testing.T) {
	r := zoneRig(t, "UTC", "Europe/Berlin")
	r.Now = time.Date(2026, time.March, 29, 0, 58, 0, 0, time.UTC).In(r.Now.Location())
	r.Start(model, time.Second)
	for i := range 20 {
		id := fmt.Sprint("chatcmpl-", i)
		r.Received(id, "")
		r.Stats(healthy)
		r.tail()
		r.Wait(10*time.Second).Generated(id, "")
		span := r.tail().SpansOf(id)[0]
		assert.Equal(t, 10*time.Second, span.Duration())
		assert.WithinDuration(t, r.Now, span.Time, 0)
	}
	assert.Empty(t, changes(r.take()))
}

func TestAFoundZoneOutlastsARestart(t *testing.T) {
	r := newRig(t, collectorTime, func(r *rig) { r.cfg.Timezone = config.TimezoneAuto })
	r.Now = r.Now.In(zoneNamed(t, "Pacific/Chatham"))
	r.Start(model, time.Second)
	r.tail()
	r.reopen()
	r.Stop()
	stopped := r.Now
	r.Wait(7 * time.Minute)
	assert.WithinDuration(t, stopped, r.read().EventsOf("vllm.server.stopped")[0].Time, 0)
}
