type: vllm
display_name: vLLM Receiver
description: Turns a vLLM server's log into metrics, request spans and events.
github_project: otelcol-vllm/otelcol-vllm
scope_name: github.com/otelcol-vllm/otelcol-vllm

status:
  class: receiver
  stability:
    alpha: [metrics, traces, logs]
  disable_codecov_badge: true

resource_attributes:
  container.id:
    description: "A Docker container's id, from its log's folder or the journal."
    type: string
    enabled: true
  container.image.name:
    description: "A Docker container's image, without tag or digest."
    type: string
    enabled: true
  container.name:
    description: "A Docker container's name."
    type: string
    enabled: true
  host.name:
    description: The Collector's host. Not set for pod logs, where it would name the Collector's own pod.
    type: string
    enabled: true
  k8s.container.name:
    description: The container in a pod log's path, or in a prefix of `kubectl logs` or `stern`.
    type: string
    enabled: true
  k8s.namespace.name:
    description: The namespace in a pod log's path.
    type: string
    enabled: true
  k8s.pod.name:
    description: The pod in a pod log's path, or in a prefix of `kubectl logs` or `stern`.
    type: string
    enabled: true
  k8s.pod.uid:
    description: The pod's uid in a pod log's path.
    type: string
    enabled: true
  service.instance.id:
    description: "`namespace.pod.container` for a pod log, else `host:path`, with `#name` where a wrapper names several servers in one file, and `#port` for a further server that shares it."
    type: string
    enabled: true
  service.name:
    description: Always `vllm`, unless `resource` replaces it.
    type: string
    enabled: true
  service.version:
    description: The vLLM version, once the log has named it.
    type: string
    enabled: true
  slurm.job.id:
    description: "The Slurm job, from the file's name or Slurm's own lines."
    type: string
    enabled: true
  systemd.unit.name:
    description: "The systemd unit, in the journal."
    type: string
    enabled: true
  vllm.server.role:
    description: "`headless`, `offline`, `prefill` or `decode`. Absent for an ordinary server."
    type: string
    enabled: true
  vllm.workload.name:
    description: "What was deployed: a pod's name less what its controller added, a Compose service, a container or a systemd unit."
    type: string
    enabled: true

# mdatagen has no section for spans. docs/spans.md lists their attributes, and a test holds it against what is sent.
attributes:
  error.type:
    description: "On a failure: `out_of_memory`, `kv_cache_too_small`, `invalid_config`, `model_load`, `distributed`, `device`, `port_in_use`, `environment`, `engine_died`, `killed` or `_OTHER`. On a request: `aborted`, `engine_died`, `bad_request` or `_OTHER`."
    type: string
    requirement_level: conditionally_required
  event.name:
    description: The event's name again, for back ends that do not read the log record's own field.
    type: string
    requirement_level: required
  exception.message:
    description: The exception's text, redacted and capped.
    type: string
    requirement_level: conditionally_required
  exception.stacktrace:
    description: The traceback's frames and exceptions, redacted and capped, without source lines.
    type: string
    requirement_level: conditionally_required
  exception.type:
    description: The Python class of the exception.
    type: string
    requirement_level: conditionally_required
  gen_ai.input.messages:
    description: The prompt as a list of GenAI messages, capped. A span has it as JSON text. Only with `capture_content`.
    type: slice
    requirement_level: conditionally_required
  gen_ai.operation.name:
    description: "`chat`, `text_completion`, `embeddings` and so on, from the request id's prefix; `inference` where the id does not tell."
    type: string
    requirement_level: required
  gen_ai.output.messages:
    description: The output as a list of GenAI messages, capped. A span has it as JSON text. Only with `capture_content`.
    type: slice
    requirement_level: conditionally_required
  gen_ai.provider.name:
    description: Always `vllm`.
    type: string
    requirement_level: required
  gen_ai.request.model:
    description: The served model name. Absent until the log or the `model` option names it.
    type: string
    requirement_level: conditionally_required
  gen_ai.response.finish_reasons:
    description: Why each choice ended.
    type: slice
    requirement_level: conditionally_required
  gen_ai.response.id:
    description: The request id, of at most 256 bytes. One that is not a plain word is cut after its first, and ends in `~` and a hash.
    type: string
    requirement_level: required
  gen_ai.token.type:
    description: Prompt tokens or generated tokens.
    type: string
    enum: [input, output]
    requirement_level: required
  gen_ai.usage.input_tokens:
    description: Prompt tokens, where the log lists or counts them.
    type: int
    requirement_level: conditionally_required
  gen_ai.usage.output_tokens:
    description: Generated tokens, where the log lists or counts them.
    type: int
    requirement_level: conditionally_required
  http.request.method:
    description: A standard HTTP method, else `_OTHER`.
    type: string
    requirement_level: required
  http.response.status_code:
    description: The status of the response.
    type: int
    requirement_level: required
  http.route:
    description: One of vLLM's routes, else `_OTHER`.
    type: string
    requirement_level: required
  log.record.uid:
    description: The event's id, which is the same whenever its lines are read again. A back end can drop repeats by it.
    type: string
    requirement_level: required
  process.exit.code:
    description: "The exit code of the process that died, where the log gives it. A negative one is a signal."
    type: int
    requirement_level: conditionally_required
  reason:
    description: Which limit or fault caused the skip.
    type: string
    enum: [line_length, traceback_length, json_depth, open_requests, engines, series, servers, exceptions, unreadable_file, refused, unfinished_lines]
  slurm.job.id:
    description: "The Slurm job that failed."
    type: string
    requirement_level: conditionally_required
  vllm.advice:
    description: "What to do, in at most 400 characters, with the log's own figures and only flags that this vLLM version has."
    type: string
    requirement_level: conditionally_required
  vllm.cache.name:
    description: The cache.
    type: string
    enum: [prefix, cpu_prefix, external_prefix, multimodal]
    requirement_level: required
  vllm.changes:
    description: "How the version, the settings and the startup phases differ from the last good start of the server, or else of its workload, one difference to an item."
    type: slice
    requirement_level: conditionally_required
  vllm.changes.text:
    description: "`vllm.changes` on one line, of at most 400 characters."
    type: string
    requirement_level: conditionally_required
  vllm.compile_cache.hit:
    description: "Whether all compiled graphs came from the cache."
    type: bool
    requirement_level: conditionally_required
  vllm.condition.duration:
    description: Seconds for which the condition's cause had held when it was raised, or for which it was raised when it cleared.
    type: double
    requirement_level: conditionally_required
  vllm.condition.name:
    description: The condition. The runbook has an entry for each.
    type: string
    requirement_level: required
  vllm.condition.runs:
    description: Runs in a row that ended without a clean stop.
    type: int
    requirement_level: conditionally_required
  vllm.config.data_parallel_size:
    description: "`--data-parallel-size`."
    type: int
    requirement_level: conditionally_required
  vllm.config.dtype:
    description: "`--dtype`, as resolved."
    type: string
    requirement_level: conditionally_required
  vllm.config.enable_prefix_caching:
    description: Whether prefix caching is on.
    type: bool
    requirement_level: conditionally_required
  vllm.config.enforce_eager:
    description: "`--enforce-eager`."
    type: bool
    requirement_level: conditionally_required
  vllm.config.gpu_memory_utilization:
    description: "`--gpu-memory-utilization`, where the log prints it."
    type: double
    requirement_level: conditionally_required
  vllm.config.kv_cache_dtype:
    description: "`--kv-cache-dtype`."
    type: string
    requirement_level: conditionally_required
  vllm.config.max_model_len:
    description: The context length.
    type: int
    requirement_level: conditionally_required
  vllm.config.max_num_seqs:
    description: "`--max-num-seqs`, where the log prints it."
    type: int
    requirement_level: conditionally_required
  vllm.config.pipeline_parallel_size:
    description: "`--pipeline-parallel-size`."
    type: int
    requirement_level: conditionally_required
  vllm.config.quantization:
    description: The quantization method.
    type: string
    requirement_level: conditionally_required
  vllm.config.tensor_parallel_size:
    description: "`--tensor-parallel-size`."
    type: int
    requirement_level: conditionally_required
  vllm.engine.index:
    description: The data-parallel engine. Absent where the log gives only a sum over engines.
    type: int
    requirement_level: conditionally_required
  vllm.exception.count:
    description: How often the traceback had appeared when the event was sent.
    type: int
    requirement_level: required
  vllm.failure.action:
    description: "`restart`: a restart may cure it. `change`: it will fail again until a flag, the model or the image changes. `host`: the node needs repair or clearing."
    type: string
    enum: [restart, change, host, unknown]
    requirement_level: conditionally_required
  vllm.failure.cause:
    description: "The catalogue entry that matched, or `unknown`. The runbook lists them."
    type: string
    requirement_level: conditionally_required
  vllm.failure.fingerprint:
    description: "Equal for the same fault on any pod, pid, rank, path or size, and different for another fault."
    type: string
    requirement_level: conditionally_required
  vllm.failure.fix:
    description: "The change that the advice puts first, as `--flag=value`, `--flag` or `NAME=value`. Set them all, in place of any earlier value. Absent where a person must choose."
    type: slice
    requirement_level: conditionally_required
  vllm.failure.role:
    description: "`witness` for a node that only saw a peer go or time out, else `origin`."
    type: string
    enum: [origin, witness]
    requirement_level: conditionally_required
  vllm.finding.level:
    description: "`warn` if most operators would act, `info` if it is often intended."
    type: string
    enum: [warn, info]
    requirement_level: required
  vllm.finding.name:
    description: "The finding. The runbook lists them."
    type: string
    requirement_level: required
  vllm.group.id:
    description: "Equal on every node of one multi-node server, and different for its replicas. Absent on a single node."
    type: string
    requirement_level: conditionally_required
  vllm.kv_cache.utilization:
    description: KV cache use, from 0 to 1, in the report that decided a condition.
    type: double
    requirement_level: conditionally_required
  vllm.lora.name:
    description: The LoRA adapter's name.
    type: string
    requirement_level: conditionally_required
  vllm.process.name:
    description: "The process that failed first, such as `Worker_PP1_TP3`."
    type: string
    requirement_level: conditionally_required
  vllm.rank:
    description: "That process's global rank."
    type: int
    requirement_level: conditionally_required
  vllm.record.kind:
    description: The family of the record. `unparsed` starts like a known message and then does not fit.
    type: string
    enum: [stats, request, access, lifecycle, error, other, unparsed]
    requirement_level: required
  vllm.request.duration:
    description: Seconds from arrival to the closing line. Only with exact timing.
    type: double
    requirement_level: conditionally_required
  vllm.request.outcome:
    description: How the request ended. It is `unknown` unless the log proves otherwise.
    type: string
    enum: [finished, aborted, failed, unknown]
    requirement_level: required
  vllm.request.running:
    description: Running requests in the report that decided a condition.
    type: int
    requirement_level: conditionally_required
  vllm.request.state:
    description: Whether the requests were in the running batch, or waited for a place in it.
    type: string
    enum: [running, waiting]
    requirement_level: required
  vllm.request.time_to_first_token:
    description: Seconds from arrival to the first streaming delta.
    type: double
    requirement_level: conditionally_required
  vllm.request.timing:
    description: How well the log bounds the request in time.
    type: string
    enum: [exact, upper_bound, start_only, end_only]
    requirement_level: required
  vllm.request.waiting:
    description: Waiting requests in the report that decided a condition.
    type: int
    requirement_level: conditionally_required
  vllm.runbook.url:
    description: "The entry in the runbook, behind the option `runbook_url`."
    type: string
    requirement_level: conditionally_required
  vllm.server.activity:
    description: Whether a ready server's last stats lines showed work. Absent for a server that prints none.
    type: string
    enum: [busy, idle]
    requirement_level: conditionally_required
  vllm.server.phase:
    description: Whether the server had been ready.
    type: string
    enum: [startup, serving]
    requirement_level: required
  vllm.server.state:
    description: The server's state.
    type: string
    enum: [starting, ready, stopped, failed]
    requirement_level: required
  vllm.setting.name:
    description: "`version`, `model`, or one of the arguments that `vllm.changes` compares."
    type: string
    requirement_level: required
  vllm.setting.value:
    description: "The setting as the log has it."
    type: string
    requirement_level: required
  vllm.spec_decode.kind:
    description: Tokens that the draft proposed, or those of them that were accepted.
    type: string
    enum: [drafted, accepted]
    requirement_level: required
  vllm.startup.duration:
    description: Seconds from the run's first record to ready.
    type: double
    requirement_level: conditionally_required
  vllm.startup.phase:
    description: A phase of the start. `model_load` holds `download` and `weights`; `engine_init` holds `compile` and `graph_capture`. `setup` and `api_server` are spans only.
    type: string
    enum: [total, setup, download, weights, model_load, compile, graph_capture, engine_init, api_server]
    requirement_level: required
  vllm.statistic:
    description: "How the window's transfers are summed up."
    type: string
    enum: [mean, p90]
    requirement_level: required
  vllm.token.basis:
    description: "On input tokens: `all` counts cache hits too, `computed` (from about vLLM 0.16) leaves them out, `unknown` is for a log without a version."
    type: string
    enum: [all, computed, unknown]
    requirement_level: conditionally_required

metrics:
  gen_ai.server.request.duration:
    enabled: true
    description: Duration of requests with exact timing, on a server that logs the end of successful requests too.
    stability: alpha
    unit: s
    histogram:
      value_type: double
      aggregation_temporality: cumulative
      bucket_boundaries: [0.01, 0.02, 0.04, 0.08, 0.16, 0.32, 0.64, 1.28, 2.56, 5.12, 10.24, 20.48, 40.96, 81.92]
    attributes: [gen_ai.request.model, gen_ai.operation.name, gen_ai.provider.name, error.type]
  gen_ai.server.time_to_first_token:
    enabled: true
    description: Time to the first streaming delta, where deltas are logged and times are finer than a second. Failed and aborted requests are left out.
    stability: alpha
    unit: s
    histogram:
      value_type: double
      aggregation_temporality: cumulative
      bucket_boundaries: [0.001, 0.005, 0.01, 0.02, 0.04, 0.06, 0.08, 0.1, 0.25, 0.5, 0.75, 1, 2.5, 5, 7.5, 10]
    attributes: [gen_ai.request.model, gen_ai.operation.name, gen_ai.provider.name]
  vllm.cache.hit_ratio:
    enabled: true
    description: Share of lookups that hit, over a window that vLLM chooses.
    stability: alpha
    unit: "1"
    gauge:
      value_type: double
    attributes: [gen_ai.request.model, vllm.engine.index, vllm.cache.name]
  vllm.condition.active:
    enabled: true
    description: "1 while the condition is raised, else 0."
    stability: alpha
    unit: "{condition}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, vllm.condition.name, vllm.group.id]
  vllm.device.compute.rate:
    enabled: true
    description: "vLLM's estimate of floating-point operations a second on each device, with `--enable-mfu-metrics`. Divide by the device's peak for MFU."
    stability: alpha
    unit: "{operation}/s"
    gauge:
      value_type: double
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.device.count:
    enabled: true
    description: Devices that the last run's parallel sizes take on this node. Under Ray it includes those of workers on other nodes.
    stability: alpha
    unit: "{device}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model]
  vllm.device.memory.rate:
    enabled: true
    description: "vLLM's estimate of memory traffic on each device, with `--enable-mfu-metrics`."
    stability: alpha
    unit: "By/s"
    gauge:
      value_type: double
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.finding.active:
    enabled: true
    description: "1 for each finding of the run, while that run lasts."
    stability: alpha
    unit: "{finding}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, vllm.finding.name, vllm.finding.level]
  vllm.http.requests:
    enabled: true
    description: HTTP responses, one for each access line.
    stability: alpha
    unit: "{request}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, http.request.method, http.route, http.response.status_code]
  vllm.kv_cache.capacity:
    enabled: true
    description: Size of the KV cache.
    stability: alpha
    unit: "{token}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.kv_cache.swap.utilization:
    enabled: true
    description: Share of the CPU swap space in use, from 0 to 1. V0 engine only.
    stability: alpha
    unit: "1"
    gauge:
      value_type: double
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.kv_cache.utilization:
    enabled: true
    description: Share of the device's KV cache in use, from 0 to 1.
    stability: alpha
    unit: "1"
    gauge:
      value_type: double
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.kv_transfer.count:
    enabled: true
    description: "Successful KV transfers, where the connector reports them."
    stability: alpha
    unit: "{transfer}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.kv_transfer.duration:
    enabled: true
    description: "Duration of the KV transfers in the last window."
    stability: alpha
    unit: "s"
    gauge:
      value_type: double
    attributes: [gen_ai.request.model, vllm.engine.index, vllm.statistic]
  vllm.kv_transfer.throughput:
    enabled: true
    description: "Speed of the KV transfers in the last window, while they ran."
    stability: alpha
    unit: "By/s"
    gauge:
      value_type: double
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.log.records:
    enabled: true
    description: Log records read. A rising `unparsed` means that vLLM changed a wording.
    stability: alpha
    unit: "{record}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [vllm.record.kind]
  vllm.lora.loads:
    enabled: true
    description: "LoRA adapters that were loaded."
    stability: alpha
    unit: "{load}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model]
  vllm.model.memory:
    enabled: true
    description: Device memory that the model's weights take, on the worker with the most.
    stability: alpha
    unit: By
    gauge:
      value_type: int
    attributes: [gen_ai.request.model]
  vllm.request.count:
    enabled: true
    description: Requests that the log names, counted when their span ends.
    stability: alpha
    unit: "{request}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, vllm.request.outcome]
  vllm.request.deferred:
    enabled: true
    description: Waiting requests that the scheduler passed over. They are part of `vllm.request.waiting`.
    stability: alpha
    unit: "{request}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.request.preemptions:
    enabled: true
    description: Preemptions, only where the log reports them. On V0 a lower bound, up to 49 short.
    stability: alpha
    unit: "{preemption}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.request.running:
    enabled: true
    description: Requests in the running batch.
    stability: alpha
    unit: "{request}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.request.swapped:
    enabled: true
    description: Requests whose KV blocks were moved to CPU memory. V0 engine only.
    stability: alpha
    unit: "{request}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.request.time:
    enabled: true
    description: Seconds that all requests spent in the engine, estimated as each stats line's count times its interval. Divide by responses or output tokens for a mean latency.
    stability: alpha
    unit: s
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, vllm.engine.index, vllm.request.state]
  vllm.request.waiting:
    enabled: true
    description: Requests in the queue. V0 calls them pending.
    stability: alpha
    unit: "{request}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, vllm.engine.index]
  vllm.server.asleep:
    enabled: true
    description: "1 while the server is asleep or paused, else 0. Only in a run that has slept."
    stability: alpha
    unit: "{server}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model]
  vllm.server.diagnosis.time:
    enabled: true
    description: "When the latest failure happened, and when each condition that holds was raised, as Unix time. Its attributes bring the advice and the culprit to an alert."
    stability: alpha
    unit: "s"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, vllm.condition.name, error.type, vllm.failure.cause, vllm.failure.action, vllm.failure.role, vllm.group.id, vllm.process.name, vllm.rank, vllm.advice, vllm.runbook.url, vllm.changes.text, slurm.job.id]
  vllm.server.exceptions:
    enabled: true
    description: Tracebacks outside a failure, repeats included.
    stability: alpha
    unit: "{exception}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, exception.type]
  vllm.server.failures:
    enabled: true
    description: Deaths of the server, one for each however many tracebacks follow.
    stability: alpha
    unit: "{failure}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, error.type, vllm.server.phase, vllm.failure.cause, vllm.failure.action, vllm.failure.role, vllm.group.id]
  vllm.server.last_failure.time:
    enabled: true
    description: "When the series of `vllm.server.failures` with the same attributes last grew, as Unix time. It tells a new pod's first failure from an old log's."
    stability: alpha
    unit: "s"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, error.type, vllm.server.phase, vllm.failure.cause, vllm.failure.action, vllm.failure.role, vllm.group.id]
  vllm.server.setting:
    enabled: true
    description: "The run's version and each of its compared arguments: 1 once it has been ready, else 0. It shows what a rollout changed, across nodes."
    stability: alpha
    unit: "{setting}"
    gauge:
      value_type: int
    attributes: [vllm.setting.name, vllm.setting.value]
  vllm.server.start.time:
    enabled: true
    description: "When the run began, as Unix time."
    stability: alpha
    unit: "s"
    gauge:
      value_type: int
  vllm.server.starts:
    enabled: true
    description: Launches of the server, failed ones included.
    stability: alpha
    unit: "{start}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
  vllm.server.status:
    enabled: true
    description: "1 for the server's state, 0 for the others."
    stability: alpha
    unit: "{server}"
    gauge:
      value_type: int
    attributes: [gen_ai.request.model, vllm.server.state]
  vllm.server.time:
    enabled: true
    description: Seconds that the server spent in each state. While its log is silent, they are added once a minute.
    stability: alpha
    unit: s
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, vllm.server.state, vllm.server.activity]
  vllm.spec_decode.tokens:
    enabled: true
    description: Tokens of speculative decoding.
    stability: alpha
    unit: "{token}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, vllm.engine.index, vllm.spec_decode.kind]
  vllm.startup.duration:
    enabled: true
    description: Duration of the latest start and its phases.
    stability: alpha
    unit: s
    gauge:
      value_type: double
    attributes: [gen_ai.request.model, vllm.startup.phase]
  vllm.token.throughput:
    enabled: true
    description: Tokens per second over vLLM's logging interval. A value above zero stops being sent if no report follows it.
    stability: alpha
    unit: "{token}/s"
    gauge:
      value_type: double
    attributes: [gen_ai.request.model, vllm.engine.index, gen_ai.token.type]
  vllm.token.usage:
    enabled: true
    description: Tokens, rebuilt from the logged rates. An estimate, not for billing.
    stability: alpha
    unit: "{token}"
    sum:
      value_type: int
      monotonic: true
      aggregation_temporality: cumulative
    attributes: [gen_ai.request.model, vllm.engine.index, gen_ai.token.type, vllm.token.basis]

events:
  vllm.condition.cleared:
    enabled: true
    description: A condition no longer holds.
    attributes:
      - event.name
      - log.record.uid
      - gen_ai.request.model
      - vllm.condition.name
      - vllm.group.id
      - vllm.condition.duration
      - vllm.engine.index
      - vllm.request.running
      - vllm.request.waiting
      - vllm.kv_cache.utilization
  vllm.condition.raised:
    enabled: true
    description: A condition holds. The body gives the figures and what to try.
    attributes:
      - event.name
      - log.record.uid
      - gen_ai.request.model
      - vllm.condition.name
      - vllm.group.id
      - vllm.condition.duration
      - vllm.condition.runs
      - vllm.engine.index
      - vllm.request.running
      - vllm.request.waiting
      - vllm.kv_cache.utilization
      - vllm.advice
      - vllm.runbook.url
  vllm.exception:
    enabled: true
    description: A distinct traceback outside a failure, sent once in a run. `vllm.server.exceptions` counts the repeats.
    attributes:
      - event.name
      - log.record.uid
      - gen_ai.request.model
      - exception.type
      - exception.message
      - exception.stacktrace
      - vllm.exception.count
  vllm.finding:
    enabled: true
    description: "A fact about a run that costs speed, quality, safety or sight. It is sent once for a run, and the body gives the evidence."
    attributes: [event.name, log.record.uid, gen_ai.request.model, vllm.finding.name, vllm.finding.level, vllm.advice, vllm.runbook.url]
  vllm.http.request:
    enabled: true
    description: An access line, except for successful probes and scrapes.
    attributes: [event.name, log.record.uid, gen_ai.request.model, http.request.method, http.route, http.response.status_code]
  vllm.lora.loaded:
    enabled: true
    description: "A LoRA adapter was loaded."
    attributes: [event.name, log.record.uid, gen_ai.request.model, vllm.lora.name]
  vllm.lora.removed:
    enabled: true
    description: "A LoRA adapter was removed."
    attributes: [event.name, log.record.uid, gen_ai.request.model, vllm.lora.name]
  vllm.request.ended:
    enabled: true
    description: A named request's span ended. It carries the span's ids.
    attributes:
      - event.name
      - log.record.uid
      - gen_ai.request.model
      - gen_ai.response.id
      - vllm.request.outcome
      - vllm.request.timing
      - vllm.request.duration
      - vllm.request.time_to_first_token
      - error.type
      - gen_ai.usage.output_tokens
      - gen_ai.response.finish_reasons
      - gen_ai.output.messages
  vllm.request.received:
    enabled: true
    description: A named request arrived. It carries the ids of its span, which has the sampling parameters.
    attributes:
      - event.name
      - log.record.uid
      - gen_ai.request.model
      - gen_ai.response.id
      - gen_ai.usage.input_tokens
      - vllm.lora.name
      - gen_ai.input.messages
  vllm.server.failed:
    enabled: true
    description: The server died, with the root cause. The body says what to try.
    attributes:
      - event.name
      - log.record.uid
      - gen_ai.request.model
      - error.type
      - vllm.server.phase
      - vllm.startup.phase
      - exception.type
      - exception.message
      - exception.stacktrace
      - vllm.failure.cause
      - vllm.failure.action
      - vllm.failure.role
      - vllm.group.id
      - vllm.process.name
      - vllm.rank
      - vllm.failure.fingerprint
      - vllm.failure.fix
      - vllm.advice
      - vllm.runbook.url
      - process.exit.code
      - vllm.changes
  vllm.server.ready:
    enabled: true
    description: The server accepts requests.
    attributes:
      - event.name
      - log.record.uid
      - gen_ai.request.model
      - vllm.startup.duration
      - vllm.config.data_parallel_size
      - vllm.config.dtype
      - vllm.config.enable_prefix_caching
      - vllm.config.enforce_eager
      - vllm.config.gpu_memory_utilization
      - vllm.config.kv_cache_dtype
      - vllm.config.max_model_len
      - vllm.config.max_num_seqs
      - vllm.config.pipeline_parallel_size
      - vllm.config.quantization
      - vllm.config.tensor_parallel_size
      - vllm.changes
      - vllm.compile_cache.hit
  vllm.server.slept:
    enabled: true
    description: "The server fell asleep or was paused."
    attributes: [event.name, log.record.uid, gen_ai.request.model]
  vllm.server.starting:
    enabled: true
    description: A run began.
    attributes: [event.name, log.record.uid, gen_ai.request.model]
  vllm.server.stopped:
    enabled: true
    description: The server was told to stop.
    attributes: [event.name, log.record.uid, gen_ai.request.model, vllm.server.phase]
  vllm.server.woke:
    enabled: true
    description: "The server woke up."
    attributes: [event.name, log.record.uid, gen_ai.request.model]

telemetry:
  metrics:
    vllm_backlog:
      enabled: true
      description: Bytes in the known files that have not been read yet.
      stability: alpha
      unit: By
      gauge:
        value_type: int
        async: true
    vllm_lag:
      enabled: true
      description: Time since every file was last read to its end.
      stability: alpha
      unit: s
      gauge:
        value_type: double
        async: true
    vllm_servers:
      enabled: true
      description: vLLM servers being followed.
      stability: alpha
      unit: "{server}"
      gauge:
        value_type: int
        async: true
    vllm_skipped:
      enabled: true
      description: Things left out because of a limit, an unreadable file, or a permanent refusal by the next consumer.
      stability: alpha
      unit: "{item}"
      sum:
        value_type: int
        monotonic: true
      attributes: [reason]

tests:
  config:
    include: [testdata/none/*.log]
