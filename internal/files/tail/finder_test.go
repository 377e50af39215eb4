package tail

import (
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/bmatcuk/doublestar/v4"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// tree writes files, and makes a link of each "name -> target".
func (f *rig) tree(names ...string) {
	for _, entry := range names {
		name, target, link := strings.Cut(entry, " -> ")
		require.NoError(f.t, os.MkdirAll(filepath.Dir(f.path(name)), 0o750))
		if link {
			require.NoError(f.t, os.Symlink(target, f.path(name)))
		} else {
			f.write(name, name+"\n")
		}
	}
}

func (f *rig) finder(patterns ...string) *Finder {
	options := f.options
	options.Include = nil
	for _, pattern := range patterns {
		options.Include = append(options.Include, f.path(pattern))
	}
	return NewFinder(options)
}

// scan returns the paths of the logs within the rig's folder.
func (f *rig) scan(finder *Finder) (paths []string) {
	ids, err := finder.Scan()
	require.NoError(f.t, err)
	for _, id := range ids {
		paths = append(paths, strings.TrimPrefix(id.Path(), f.dir+"/"))
	}
	return paths
}

func TestAScanFindsWhatTheGlobMatches(t *testing.T) {
	f := newRig(t, "", "")
	f.tree("a.log", "b.txt", "x/a.log", "x/y/a.log", "x/y/z/c.log", "w/y/a.log", "w[1]/a.log", ".hidden/a.log")
	for _, pattern := range []string{
		"a.log", "*", "*/a.log", "**", "**/*.log", "x/**/a.log", "*/y/*.log", "**/y/**/*.log", "{x,w}/y/a.log",
		"{x/y,w[[]1]}/a.log", "{a.log,x/{a,y/a}.log}", `w\[1\]/*`, `*/../a.log`, "?/*/*/c.*", "missing/*/a.log", "a.log/*",
	} {
		paths, err := doublestar.FilepathGlob(f.path(pattern), doublestar.WithFilesOnly())
		require.NoError(t, err)
		var want []string
		for _, path := range paths {
			want = append(want, strings.TrimPrefix(path, f.dir+"/"))
		}
		assert.ElementsMatch(t, want, f.scan(f.finder(pattern)), pattern)
	}
}

func TestALaterScanSeesWhatCameAndWent(t *testing.T) {
	f := newRig(t, "", "")
	finder := f.finder("jobs/**/*.log")
	assert.Empty(t, f.scan(finder))
	f.tree("jobs/1/a.log", "jobs/2/deep/b.log")
	assert.Equal(t, []string{"jobs/1/a.log", "jobs/2/deep/b.log"}, f.scan(finder))
	require.NoError(t, os.RemoveAll(f.path("jobs/2")))
	for range 3 {
		assert.Equal(t, []string{"jobs/1/a.log"}, f.scan(finder))
	}
	assert.Len(t, finder.folders, 2, "the folders that went are forgotten")
}

func TestAContainersFolderIsLeftToItsLog(t *testing.T) {
	f := newRig(t, "", "")
	finder := f.finder("**/*.log")
	f.tree("ml_llm_1/init/0.log")
	require.Equal(t, []string{"ml_llm_1/init"}, f.scan(finder))
	id := ID{Dir: f.path("ml_llm_1/init")}
	before, err := finder.Stamp(id)
	require.NoError(t, err)

	f.tree("ml_llm_1/init/1.log", "ml_llm_1/init/stray.log", "ml_llm_1/vllm/0.log")
	for range 3 {
		assert.Equal(t, []string{"ml_llm_1/init", "ml_llm_1/vllm"}, f.scan(finder), "a new container is found at once")
	}

	after, err := finder.Stamp(id)
	require.NoError(t, err)
	assert.Equal(t, before.Files+1, after.Files, "the restart shows")
	assert.Contains(t, f.scan(finder), "ml_llm_1/init/stray.log")

	f.tree("ml_llm_1/init/later.log")
	assert.Contains(t, f.scan(finder), "ml_llm_1/init/later.log", "scans list a folder that holds other logs too")
}

func TestAContainersFirstFileIsFoundInItsEmptyFolder(t *testing.T) {
	f := newRig(t, "", "")
	finder := f.finder("*/*/*.log")
	f.tree("ml_llm_1/vllm/0.log.20260314-092653")
	require.Empty(t, f.scan(finder))
	require.NoError(t, os.Remove(f.path("ml_llm_1/vllm/0.log.20260314-092653")))
	require.Empty(t, f.scan(finder))
	f.tree("ml_llm_1/vllm/0.log")
	assert.Equal(t, []string{"ml_llm_1/vllm"}, f.scan(finder))
}

func TestAFileThatLinksLeadToIsOneLog(t *testing.T) {
	for name, c := range map[string]struct{ tree, patterns, want []string }{
		"the plain path wins": {
			[]string{"run-1/vllm.log", "latest -> run-1", "latest.log -> run-1/vllm.log"},
			[]string{"**/*.log"},
			[]string{"run-1/vllm.log"},
		},
		"loops": {
			[]string{"a/b/vllm.log", "here -> .", "a/b/up -> ../..", "a/c -> ../d", "d/e -> ../a", "self.log -> self.log"},
			[]string{"**/*.log"},
			[]string{"a/b/vllm.log"},
		},
		"only links match": {
			[]string{"data/vllm.txt", "logs/a.log -> ../data/vllm.txt", "logs/b.log -> a.log"},
			[]string{"logs/*.log"},
			[]string{"logs/a.log"},
		},
		"a linked folder outside the glob": {
			[]string{"data/vllm.log", "logs/mounted -> ../data"},
			[]string{"logs/**/*.log"},
			[]string{"logs/mounted/vllm.log"},
		},
		"the glob begins with a link": {
			[]string{"data/run-1/vllm.log", "data/latest -> run-1", "logs -> data"},
			[]string{"logs/*/*.log"},
			[]string{"logs/run-1/vllm.log"},
		},
		"the kubelet's links to Docker's file": {
			[]string{"docker/1-json.log", "pods/ml_llm_1/vllm/0.log -> ../../../docker/1-json.log", "containers/llm.log -> ../pods/ml_llm_1/vllm/0.log"},
			[]string{"pods/*/*/*.log*", "containers/*.log"},
			[]string{"pods/ml_llm_1/vllm"},
		},
		"a link to the log's own dated file": {
			[]string{"vllm.log.20260314", "vllm.log -> vllm.log.20260314"},
			[]string{"vllm.log*"},
			[]string{"vllm.log"},
		},
	} {
		t.Run(name, func(t *testing.T) {
			f := newRig(t, "", "")
			f.tree(c.tree...)
			finder := f.finder(c.patterns...)
			require.Equal(t, c.want, f.scan(finder))
			ids, _ := finder.Scan()
			f.log = finder.NewLog(ids[0])
			assert.Equal(t, c.tree[:1], f.read())
		})
	}
}

func TestALinkThatMovesOnIsFollowed(t *testing.T) {
	f := newRig(t, "", "latest/vllm.log")
	f.tree("run-1/vllm.log", "run-2/vllm.log", "latest -> run-1", "next -> run-2")
	assert.Equal(t, []string{"run-1/vllm.log"}, f.read())
	f.rename("next", "latest")
	assert.Equal(t, []string{"run-2/vllm.log"}, f.read())
}

func TestAnUnreadableFolderIsNamed(t *testing.T) {
	if os.Getuid() == 0 {
		t.Skip("root reads every folder")
	}
	f := newRig(t, "", "")
	f.tree("open/logs/a.log", "shut/logs/a.log", "passable/logs/a.log")
	for dir, mode := range map[string]os.FileMode{"shut/logs": 0, "passable": 0o100} {
		require.NoError(t, os.Chmod(f.path(dir), mode))
		t.Cleanup(func() { require.NoError(t, os.Chmod(f.path(dir), 0o750)) })
	}
	ids, err := f.finder("*/logs/*.log").Scan()
	assert.Len(t, ids, 2)
	require.ErrorContains(t, err, f.path("shut/logs"))
	assert.Equal(t, []string{"logs"}, f.unreadable)
}

func TestOnlyANumberOrADateIsARotation(t *testing.T) {
	for file, want := range map[string]string{
		"a.log.1": "a.log", "a.log.2.gz": "a.log", "a.log-20260314": "a.log", "a.log.20260314-092653.gz": "a.log",
		"a.log.2026-03-14_09": "a.log", "a.log-1773480413": "a.log", "a.log-2026031409": "a.log", "a.log-14032026": "a.log",
		"a.log.20260314092653": "a.log", "a.out.31475920.1": "a.out.31475920", "job-31475920-20260314": "job-31475920",
		"a.out.31475920": "", "serve-31475920_1": "", "a.out.20261340": "", "a.out.202603141": "", "a.out.48213": "",
		"slurm-20260314.out": "", "a.out.20110101": "", ".gz": "",
	} {
		if want == "" {
			want = file
		}
		id, _ := Identify("/logs/" + file)
		assert.Equal(t, want, id.Base, file)
	}
}

func TestNumberedFilesAreToldApartByTheirRecords(t *testing.T) {
	one, two := []string{"a.log"}, []string{"a.log.0", "a.log.1"}
	for name, c := range map[string]struct {
		files map[string]string
		want  []string
	}{
		"they overlap":                 {map[string]string{"a.log.0": "09:00:10\n09:05:00", "a.log.1": "09:00:00\n09:04:00"}, two},
		"they start one after another": {map[string]string{"a.log.0": "09:00:00 start", "a.log.1": "09:03:00 start"}, two},
		"they start together":          {map[string]string{"a.log.0": "09:00:00 start", "a.log.1": "09:00:00 start"}, two},
		"rotations with no live file":  {map[string]string{"a.log.2": "09:00:00 start\n09:01:01", "a.log.1": "09:01:00\n09:02:00"}, one},
		"a rotation at each start":     {map[string]string{"a.log.1": "09:00:00 start", "a.log.0": "09:03:00 start"}, one},
		"one run that counts upwards":  {map[string]string{"a.log.0": "09:00:00 start", "a.log.1": "09:03:00"}, one},
		"a copy beside the live file":  {map[string]string{"a.log": "09:00:00 start\n09:05:00", "a.log.1": "09:00:00 start\n09:04:00"}, one},
		"files with no times":          {map[string]string{"a.log.0": "x", "a.log.1": "y"}, one},
		"a start on each of two days":  {map[string]string{"a.log-20260314": "09:00:00 start", "a.log-20260315": "09:03:00 start"}, one},
		"a clock that is set back":     {map[string]string{"a.log.2026102502": "02:00:00 start\n02:59:00", "a.log.2026102503": "02:00:01"}, one},
		"dated files that are both live": {
			map[string]string{"a.20260314-0900": "09:00:00 start\n09:05:00", "a.20260314-0901": "09:01:00 start"},
			[]string{"a.20260314-0900", "a.20260314-0901"},
		},
		"each with its stderr": {
			map[string]string{"a.out.0": "09:00:00 start", "a.err.0": "x", "a.out.1": "09:00:00 start", "a.err.1": "y"},
			[]string{"a.out.0", "a.out.1"},
		},
	} {
		f := newRig(t, "", "")
		for file, text := range c.files {
			f.write(file, text+"\n")
		}
		assert.Equal(t, c.want, f.scan(f.finder("*")), name)
	}
}

func TestDockersSettingsAreNoLog(t *testing.T) {
	f := newRig(t, strings.Repeat("ab", 32), "")
	f.tree("config.v2.json", "hostconfig.json", "x-json.log")
	assert.Equal(t, []string{"x-json.log"}, f.scan(f.finder("*")))
}

func TestCorrection(t *testing.T) {
	f := newRig(t, "", "")
	f.tree("logs/a.log", "logs/old/b.log")
	assert.Contains(t, Correction("~/vllm/*.log"), "${env:HOME}/vllm/*.log")
	assert.Contains(t, Correction("~ada/a.log"), "/home/ada/a.log")
	for _, folder := range []string{f.path("logs"), f.path("logs") + "/", f.path("l*")} {
		assert.Contains(t, Correction(folder), "write "+strings.TrimSuffix(folder, "/")+"/*.log")
	}
	for _, pattern := range []string{"logs/*", "logs/a.log", "logs/**", "later/*.log"} {
		assert.Empty(t, Correction(f.path(pattern)), pattern)
	}
}

func TestAStampChangesWithTheFilesAlone(t *testing.T) {
	f := newRig(t, "", "")
	f.tree("a.out")
	hashes := map[uint64]bool{}
	stamp := func() uint64 {
		s, err := f.finder("*").Stamp(ID{Dir: f.dir, Base: "a.out"})
		require.NoError(t, err)
		return s.Hash
	}
	for i, change := range []func(){
		func() {},
		func() { f.write("a.out", "more\n") },
		func() { f.write("a.err", "x") },
		func() { f.rename("a.out", "a.out.1") },
		func() { require.NoError(t, os.Chtimes(f.path("a.err"), time.Time{}, time.Unix(1, 0))) },
	} {
		change()
		hashes[stamp()] = true
		f.tree(fmt.Sprint("other", i))
		hashes[stamp()] = true
		assert.Len(t, hashes, i+1)
	}
}
