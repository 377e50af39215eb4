# A process ended with no exception. Among symptoms, an earlier entry is preferred to a later one.
causes:
  - name: slurm_oom_kill
    family: killed
    action: change
    match:
      - 'Detected \d+ oom[_-]kill event|tasks? [\d,-]+: Out Of Memory'
    advice:
      - The job passed its limit on host memory, and the kernel killed a process. Raise the job's --mem. The device's memory is not the cause.
    runbook: '`sacct -o MaxRSS` shows what the job used. Each worker needs host memory while it reads the weights or compiles kernels.'
    examples:
      - 'slurmstepd: error: Detected 1 oom_kill event in StepId=48213.batch. Some of the step tasks have been OOM Killed.'

  - name: systemd_oom_kill
    family: killed
    action: change
    match:
      - killed by the OOM killer|kernel OOM killer killed|Failed with result 'oom-kill'|systemd-oomd killed
    advice:
      - The kernel or systemd killed the server for lack of host memory. Raise the unit's memory limit (MemoryMax), or free or add memory on the host. The device's memory is not the cause.
    runbook: '`journalctl -k` shows whether the unit''s limit or the whole host''s memory ran out.'
    examples:
      - 'systemd: Failed with result ''oom-kill''.'

  - name: kernel_oom_kill
    family: killed
    action: change
    match:
      - '\A(?P<cgroup>Memory cgroup )?[Oo]ut of memory: Kill(ed)? process'
    advice:
      - - {say: "The kernel killed one of the server's processes at the memory limit of its container, job or unit. Raise that limit, towards which /dev/shm counts.", when: {cgroup: known}}
        - The kernel killed one of the server's processes because the host ran out of memory. Free or add memory, or lower --swap-space and --cpu-offload-gb if they are set.
      - The device's memory is not the cause.
    runbook: The kernel's line must be in the same log as the server's, as in `journalctl` without a unit.
    examples:
      - 'Out of memory: Killed process 212 (VLLM::EngineCor)'
      - text: 'Memory cgroup out of memory: Killed process 212 (python3)'
        advises: Raise that limit

  - name: gpu_xid
    family: device
    action: host
    match:
      - '\ANVRM: Xid (?P<xid>\d+)'
    advice:
      - The driver reported error {xid} just before the death, which is a fault of a GPU or its links and not of vLLM. Drain the node, and reset the GPU or have it checked.
    runbook: Only the Xids of the hardware count, such as 48, 94 and 95 for ECC, 74 for NVLink and 79 for a GPU that has left the bus. The kernel's line must be in the same log as the server's, and does not say whose GPU it is.
    examples:
      - text: 'NVRM: Xid 79'
        advises: error 79

  - name: nccl_watchdog_abort
    family: distributed
    action: restart
    match:
      - Terminating the process after attempting to dump debug info(, due to (ProcessGroupNCCL watchdog hang|collective timeout or exception))?
    advice:
      - PyTorch's watchdog ended a worker that had hung in NCCL or CUDA. Restart the server.
      - If it recurs, run with NCCL_DEBUG=INFO to see which rank stops first.
      - Look for an Xid in dmesg on this node.
    runbook: The watchdog waits for `TORCH_NCCL_HEARTBEAT_TIMEOUT_SEC`, so the hang began several minutes before the line.
    examples:
      - 'DistBackendError: Terminating the process after attempting to dump debug info, due to ProcessGroupNCCL watchdog hang.'

  - name: slurm_node_failure
    family: killed
    action: host
    match:
      - DUE TO NODE FAILURE
    advice:
      - Slurm ended the job because one of its nodes failed. Submit it again, and tell the cluster's administrators which node it was.
    runbook: The reason is in the log of `slurmctld`.
    examples:
      - 'slurmstepd: error: *** JOB 48213 ON gpu-12 CANCELLED AT 2026-03-14T09:26:53 DUE TO NODE FAILURE, SEE SLURMCTLD LOG FOR DETAILS ***'

  - name: systemd_timeout
    family: killed
    action: change
    match:
      - '^systemd: (start operation timed out|Watchdog timeout|Failed with result ''watchdog'')'
    advice:
      - 'systemd ended the server because it did not report in time. vLLM does not notify systemd: use Type=exec with no WatchdogSec, or raise TimeoutStartSec above the length of a start.'
    runbook: A start can take many minutes, and systemd allows 90 seconds by default.
    examples:
      - 'systemd: start operation timed out. Terminating.'

  - name: bus_error
    family: engine_died
    action: change
    match:
      - '(\A(Fatal Python error: )?|\d: )Bus error|SIGBUS|status=(7/BUS|135\b)|exit ?code:? -7\b|signal 7 \(Bus'
    advice:
      - A process ended with a bus error, which usually means that /dev/shm is full. In Docker, pass --ipc=host or a larger --shm-size. In Kubernetes, mount a memory-backed emptyDir there. If it is large enough, check that no weights file changed or went away while it was mapped.
    runbook: Writing to shared memory that the container cannot back raises this signal.
    examples:
      - 'Fatal Python error: Bus error'

  - name: cpu_instruction_missing
    family: engine_died
    action: change
    match:
      - '(\A(Fatal Python error: )?|\d: )Illegal instruction|SIGILL|status=(4/ILL|132\b)|exit ?code:? -4\b'
    advice:
      - A library uses instructions that this CPU lacks, such as AVX-512 or AVX2. Use a build for this CPU, or a virtual machine that passes the host's CPU features through.
    runbook: '`lscpu` lists the features that the server can use.'
    examples:
      - Illegal instruction (core dumped)

  - name: segmentation_fault
    family: engine_died
    action: restart
    identity: [frame]
    match:
      - '(\A(Fatal Python error: )?|\d: )Segmentation fault|Segfault encountered|SIGSEGV|status=(11/SEGV|139\b)|[Ee]xited with (exit )?code 139|exit ?code:? -11\b|Caught signal 11'
    advice:
      - - Native code crashed with a segmentation fault, under {frame}.
        - Native code crashed with a segmentation fault.
      - Try another version of vLLM or of that library, or another back end, and check that compiled packages match this PyTorch.
      - {when: {frame: not known}, say: PYTHONFAULTHANDLER=1 or a core dump shows where.}
    runbook: This is a bug or a mismatch of binaries, and not a lack of memory.
    examples:
      - 'Fatal Python error: Segmentation fault'
      - 'RuntimeError: Process RustFrontend (PID: 93) died with exit code -11'

  - name: heap_corruption
    family: engine_died
    action: restart
    identity: [frame]
    match:
      - \A(free\(\)|malloc\(\)|realloc\(\)|munmap_chunk\(\)|double free|corrupted (size|double)|\*\*\* stack smashing)
    advice:
      - - Native code corrupted the process's memory, under {frame}.
        - Native code corrupted the process's memory.
      - Try another version of that library or of vLLM, and check that LD_LIBRARY_PATH and LD_PRELOAD bring in no second copy of a library or plugin.
    runbook: The C library notices the damage and aborts the process, often some time after it was done.
    examples:
      - 'free(): double free detected in tcache 2'

  - name: native_abort
    family: engine_died
    action: restart
    rank: symptom
    identity: [frame]
    match:
      - \A(Fatal Python error|terminate called [a-z]|Aborted)|\d:\sAborted|SIGABRT|SIGFPE|Floating point exception|status=(6/ABRT|134\b)|exit ?code:? -6\b
    advice:
      - - Native code aborted the process, under {frame}.
        - Native code aborted the process.
      - The lines just before it on stderr usually say why. Search vLLM's issues for them, or try another version.
    runbook: The receiver names the cause when a `what():` line gives it.
    examples:
      - terminate called without an active exception

  - name: killed_by_signal
    family: killed
    action: unknown
    rank: symptom
    match:
      - '\AKilled|code=killed, status=9/KILL|status=137\b|tasks? [\d,-]+: (Killed|Exited with exit code 137)|\A(failed \()?exitcode: -9\b|\Aexited with code 137'
    advice:
      - The server got SIGKILL, most often from the kernel's OOM killer. Look for it in dmesg or `journalctl -k`, and if it is there raise the host's or container's memory limit. If not, find who sent the signal.
    runbook: 'The device''s memory is not the cause: that gives an exception.'
    examples:
      - Killed

  - name: process_killed
    family: engine_died
    action: unknown
    rank: symptom
    match:
      - exit code:? -9\b|died with <Signals\.SIGKILL
    advice:
      - One of the server's processes got SIGKILL, most often from the kernel's OOM killer. Look for it in dmesg, and if it is there raise the memory limit of the container or job. /dev/shm counts towards that limit.
    runbook: The OOM killer can take one process and leave the container running.
    examples:
      - 'Worker proc VllmWorker-1 died unexpectedly (exit code: -9), shutting down executor.'

  - name: process_exited
    family: engine_died
    action: unknown
    rank: symptom
    match:
      - (?:died.* exit code:? |Main process exited.* status=|exited \(code=|Exited with exit code |\Aexited with code |\A(?:failed \()?exitcode:\s)(?P<code>-?[1-9]\d*)
    advice:
      - One of the server's processes ended with exit code {code}, and the log has no error of its own. Check that stderr reaches the log, and read the logs of any other nodes.
    runbook: A negative code is the number of a signal.
    examples:
      - text: 'RuntimeError: Process ApiServer_0 (PID: 64) died with exit code 1'
        advises: exit code 1

  - name: process_vanished
    family: engine_died
    action: unknown
    rank: symptom
    identity: []
    match:
      - text: died unexpectedly|engine core exited unexpectedly|DPSupervisor (probe )?found
        source: vllm
    advice:
      - One of the server's processes ended, and the log does not say why. Look in dmesg for the OOM killer or a segfault, and if the host ran short raise its memory limit. Check that stderr reaches the log, and read the logs of any other nodes.
    runbook: A signal ends a process without a traceback.
    examples:
      - Engine core proc EngineCore_DP0 died unexpectedly, shutting down client.

  - name: container_restarted
    family: killed
    action: unknown
    advice:
      - The container was restarted, and its log shows no shutdown and no error. `kubectl describe pod` gives the last state. OOMKilled calls for a higher memory limit.
      - - {when: {phase: serving}, say: 'A failed probe calls for a look at stalls before the death, or a longer timeout.'}
        - A failed probe calls for a startup probe that allows the whole start.
    runbook: The receiver knows only at the restart, so the event comes after the death. `OOMKilled` is about host memory, and a memory-backed `/dev/shm` counts towards it. A startup probe must allow more than `vllm.startup.duration`. Exit code 139 is a segmentation fault.

  - name: startup_probe
    family: killed
    action: change
    advice:
      - The container got SIGTERM after {allowed}, in {phase}, and the pod started it again unchanged. Most likely a startup or liveness probe allows only that long.
      - The last good start took {last_good_start}.
      - Give the container a startupProbe whose failureThreshold times periodSeconds is well above a whole start. `kubectl describe pod` names the probe that failed.
    runbook: The kubelet sends SIGTERM first, so the log shows an orderly stop. The event comes once the next container has printed the same version and arguments, within six minutes. A liveness probe waits for the startup probe, if there is one.

  - name: liveness_probe
    family: killed
    action: unknown
    advice:
      - The container was shut down and started again unchanged, for the second time within an hour. Most likely its liveness probe fails, and `kubectl describe pod` says how.
      - If the probe times out under load, raise its timeoutSeconds and failureThreshold, and give the container more CPU. If /health gives an error, look at the warnings before the stop.
    runbook: The kubelet sends SIGTERM first, so the log shows an orderly stop. A node's reboot looks the same, so the first such restart is no failure. The event comes once the next container has printed the same version and arguments, within six minutes.

  - name: log_cut
    family: engine_died
    action: unknown
    rank: symptom
    advice:
      - The log is cut off before the line that names the error. Get the rest of the log, with stderr, and read it again.
    runbook: A paste, a limit on a log's size and a copy that was made too early all end like this. For a pod, `kubectl logs --previous` has the last container's whole log.

  - name: native_error
    family: engine_died
    action: restart
    rank: general
    match:
      - '\Aterminate called:|\AOMP: Error|\Alibgomp: '
    advice:
      - An error in native code ended the process, and its cause is not known. Search vLLM's issues for its text, or try another version.
    runbook: The text is the library's own last line, such as the `what():` that C++ prints when nothing catches an exception.
    examples:
      - 'terminate called: basic_string::_M_create'
