# Facts about a run that cost speed, quality, safety or sight, with the most valuable first.
# docs/findings.md describes the keys. An entry with no `match` is found by counting, in tracker/finding_count.go.

# The facts that the receiver supplies to findings and conditions.
given: [
  log_level, release_build, http_server, engine_line, args_line, eager_asked, role, weights_seconds, weights_gib_per_second,
  count, total, percent, period, refusal_advice, pooling, takes_weights, on_loopback,
  device_config, load_format, trust_remote_code, revision_pinned, model_on_hub, cpu_offload_gb, disable_log_stats,
  api_key_logged, hf_token_logged, enable_lora, max_loras, kv_connector, kv_cache_memory_bytes, max_num_batched_tokens,
]

options:
  - {name: VLLM_DEBUG_LOG_API_SERVER_RESPONSE, since: 0.8.3}
  - {name: --tune, source: benchmark_moe.py}
  - {name: VLLM_SERVER_DEV_MODE, since: 0.7.0}
  - {name: VLLM_ALLOW_INSECURE_SERIALIZATION, since: 0.9.0}
  - {name: VLLM_ALLOW_RUNTIME_LORA_UPDATING, since: 0.6.1}

findings:
  - name: nan_values
    level: warn
    summary: The model computes NaNs, so its output is wrong
    match:
      - {text: '^NaN in (?:\w{1,40} ){0,3}\w{1,40}', when: {log_level: warning}}
    evidence: "The stats lines count {count} corrupted requests {period}."
    advice:
      - - {say: "float16 overflows easily: start with --dtype bfloat16, if the device has it.", when: {dtype: float16|half}}
        - {say: "The data type is {dtype} already, so suspect a kernel: try another build or version of vLLM.", when: {dtype: bfloat16|float32}}
        - "If the model runs in float16, try --dtype bfloat16. Otherwise try another build or version of vLLM."
      - {say: "Also try the checkpoint without its {quantization} quantization."}
    runbook: |
      Some vendors' builds warn of NaNs themselves. vLLM counts them as `Corrupted` in its stats line if
      `VLLM_COMPUTE_NANS_IN_LOGITS=1` is set. Clients see empty answers, or one token repeated. The usual cause is a
      model that was trained in bfloat16 and runs in float16. Otherwise it is a kernel or a quantized checkpoint.
    examples:
      - text: NaN in prefill attention layer 0 (frac=0.8125), replacing with zeros
        facts: {log_level: warning, dtype: float16}
        advises: bfloat16

  - name: missing_custom_op
    level: warn
    summary: A compiled kernel is missing, so slower code stands in
    match:
      - {text: '^Error in calling custom op \w{1,60}', source: vllm, removed: 0.6.6}
      - {text: '^(?P<kernel>\w{1,40}(?: \w{1,20})? kernel) failed\b.*falling back to pure PyTorch', when: {log_level: warning}}
      - {text: '^[\w ,.]{1,100}[fF]alling back to pure PyTorch', when: {log_level: warning, phase: not serving}}
    evidence: "The log says that the {kernel} failed, and that it falls back to pure PyTorch."
    advice: Use an image whose compiled kernels were built for its vLLM and its device. For a build from source, delete the old build and compile again.
    runbook: |
      vLLM's Python code calls a kernel that its compiled library, or the vendor's, does not have. The two are from
      different versions. Where a fallback exists the server goes on, often several times slower.
    examples:
      - "Error in calling custom op topk_softmax: '_OpNamespace' '_moe_C' object has no attribute 'topk_softmax'"
      - text: "FusedMoE native kernel failed (AttributeError: no 'topk_softmax'), falling back to pure PyTorch experts."
        facts: {log_level: warning}

  - name: eager_mode
    level: warn
    summary: CUDA graphs are off, so decoding is slower
    at_start: true
    match:
      - when: {enforce_eager: "True", engine_line: known, device_config: not cpu|openvino|neuron, accelerator: not cpu}
      - text: ^Skipping CUDA graph capture
        when: {device_config: not cpu|xpu|tpu, accelerator: not cpu|xpu|tpu|hpu}
        source: vllm
    evidence: {say: "The engine's config has enforce_eager=True.", when: {enforce_eager: "True"}}
    advice:
      - - say: "The arguments do not ask for it: vLLM chose eager mode for this model, quantization or device, and a warning before the config says why. A newer vLLM or another checkpoint may allow graphs."
          when: {enforce_eager: "True", args_line: known, eager_asked: not known}
        - say: Drop --enforce-eager, unless it works around a fault or the graphs' memory cannot be spared.
          when: {enforce_eager: "True"}
        - If --compilation-config sets cudagraph_mode to NONE or the level to 0, remove that. Otherwise vLLM switched graphs off for a feature in use, and an earlier warning names it.
    runbook: |
      Without graphs, every decoding step launches each kernel from Python. Small models and small batches lose the
      most. Graphs cost some device memory and a longer start, which is why the flag is in many guides for debugging.
    examples:
      - facts: {enforce_eager: "True", engine_line: "True", device_config: cuda}
        advises: --enforce-eager
      - Skipping CUDA graph capture. To turn on CUDA graph capture, ensure `cudagraph_mode` was not manually set to `NONE`

  - name: no_stats
    level: warn
    summary: The server prints no stats, so its load cannot be seen
    at_start: true
    match:
      - when: {disable_log_stats: "True", http_server: known, role: not headless|offline}
      - {text: '^AsyncLLM created with api_server_count more than 1; disabling stats logging', source: vllm}
    evidence: {say: "The arguments have disable_log_stats=True.", when: {disable_log_stats: "True"}}
    advice:
      - - {say: "Drop --disable-log-stats.", when: {disable_log_stats: "True"}}
        - Start with --api-server-count 1 if one API server can carry the load, or else scrape /metrics.
      - Until then the log gives no queue, KV cache or token figures, kv_saturated and queueing cannot be raised, and a hang can go unseen.
    runbook: |
      The receiver is blind to this server's load. Starts, failures, responses and request spans still work.
      `stalled` is raised only if the engine says that it waits for its workers, which a server on one GPU never does.
      Newer versions start one API server for each data-parallel rank unless `--api-server-count` says otherwise.
    examples:
      - {facts: {disable_log_stats: "True", http_server: "True"}, advises: --disable-log-stats}
      - text: AsyncLLM created with api_server_count more than 1; disabling stats logging to avoid incomplete stats.
        advises: --api-server-count 1

  - name: small_kv_cache
    level: info
    summary: The KV cache holds under two full requests, so a long one blocks the rest
    at_start: true
    match:
      - text: '^(?:\w+ KV cache size: [\d,]+ tokens, )?Maximum concurrency for (?P<max_model_len>[\d,]+) tokens per request: (?P<concurrency>[\d.]+)x'
        when: {concurrency: < 2, max_num_seqs: not 1, pooling: not known}
        source: vllm
    advice:
      - Lower --max-model-len from {max_model_len} to what clients need.
      - - Or give the cache more than its {kv_cache_memory_bytes} bytes with --kv-cache-memory-bytes.
        - Or give the cache more memory with VLLM_CPU_KVCACHE_SPACE.
        - say: Or raise --gpu-memory-utilization from {gpu_memory_utilization}, if nothing else uses the device.
          when: {gpu_memory_utilization: < 0.9}
        - Or make room for the cache with a quantized checkpoint or more devices.
    runbook: |
      One request of the full context length takes over half of the cache. While it runs, others wait or are
      preempted. It does no harm while all requests are short, but nothing keeps a client from sending a long one.
    examples:
      - {text: "Maximum concurrency for 131,072 tokens per request: 1.15x", advises: "from 131,072"}

  - name: preemptions
    level: warn
    summary: Requests are preempted, so work is done twice
    evidence: The log counts {count} preemptions {period}.
    advice:
      - - Lower --max-num-seqs from {max_num_seqs}, so that no more requests begin than the KV cache can finish.
        - Lower --max-num-seqs, so that no more requests begin than the KV cache can finish.
      - - say: Or enlarge the cache by raising --gpu-memory-utilization from {gpu_memory_utilization}.
          when: {gpu_memory_utilization: < 0.9, accelerator: not cpu, kv_cache_memory_bytes: not known}
        - Or add KV cache, with more devices or another replica.
    runbook: |
      Reported at 10 preemptions in a run. When the KV cache runs out, vLLM drops a running request's blocks and
      computes them again later. Its client sees a pause in the middle of the answer.

  - name: prompts_logged
    level: warn
    summary: Users' prompts or outputs are written to the log
    at_start: true
    match:
      - {text: '^CAUTION: Enabling log response in the API Server', source: vllm}
    evidence: {say: "A request's line holds text or token ids.", when: {count: known}}
    advice:
      - - {say: "Start with --max-log-len 0. That keeps the request lines and their spans, but not their text or token counts.", when: {count: known}}
        - Unset VLLM_DEBUG_LOG_API_SERVER_RESPONSE.
        - Switch off the logging of response bodies.
      - Treat the existing log files as user content.
    runbook: |
      The receiver exports none of it unless `capture_content` is set. But it is on the node's disk, and any other
      shipper of these logs copies it. Token ids are as good as text to anyone who has the tokenizer.
    examples:
      - text: "CAUTION: Enabling log response in the API Server. This can include sensitive information"
        advises: VLLM_DEBUG_LOG_API_SERVER_RESPONSE

  - name: secret_logged
    level: warn
    summary: A key is written to the log, for all its readers
    match:
      - when: {api_key_logged: known}
      - when: {hf_token_logged: known}
    evidence:
      - {say: "The arguments' line shows the value of api_key.", when: {api_key_logged: known}}
      - {say: "The arguments' line shows the value of hf_token.", when: {hf_token_logged: known}}
    advice:
      - {say: "Change the API key, and pass the new one in VLLM_API_KEY in place of --api-key.", when: {api_key_logged: known}}
      - {say: "Revoke the Hugging Face token, and pass the new one in HF_TOKEN.", when: {hf_token_logged: known}}
    runbook: |
      vLLM prints its arguments at every start, keys included. It does not print its environment. The receiver
      exports no key, but whoever can read the log or a copy of it has this one.
    examples:
      - {facts: {api_key_logged: "True"}, advises: VLLM_API_KEY}

  - name: dev_endpoints
    level: warn
    summary: Any client can put the engine to sleep or reset it
    at_start: true
    match:
      - {text: '^SECURITY WARNING: Development endpoints are enabled', when: {on_loopback: not known}, source: vllm}
    advice: Unset VLLM_SERVER_DEV_MODE. If you need sleep mode, let only its controller reach those routes.
    runbook: |
      Routes such as `/sleep`, `/reset_prefix_cache` and `/collective_rpc` are open, and the API key does not guard them.
      A server that listens only on loopback is not reported.
    examples: ["SECURITY WARNING: Development endpoints are enabled! This should NOT be used in production!"]

  - name: insecure_serialization
    level: warn
    summary: Whoever reaches the engine's sockets can run code
    at_start: true
    match:
      - {text: ^Allowing insecure serialization using pickle, source: vllm}
    advice: Unset VLLM_ALLOW_INSECURE_SERIALIZATION. If a plugin needs it, close the server's internal ports to other hosts.
    runbook: |
      vLLM's processes accept pickled objects from each other, and unpickling runs code.
    examples: [Allowing insecure serialization using pickle due to VLLM_ALLOW_INSECURE_SERIALIZATION=1]

  - name: context_refusals
    level: warn
    summary: Many requests are refused as too long
    # Each exception that matches is counted.
    match:
      - after: ^Error in preprocessing prompt inputs
        text: '\A[\w.]+Error: (?:''max_tokens'' or ''max_completion_tokens'' is too large: \d+\. )?This (?:model''s )?maximum context length is (?P<max_model_len>\d{1,9}) tokens'
      - after: ^Error in preprocessing prompt inputs
        text: '\A[\w.]+Error: You passed \d+ input [\w .,''()]{1,120} context length is only (?P<max_model_len>\d{1,9}) tokens'
    evidence: "{count} requests were over the context length, of {total} POST requests {period}."
    advice:
      - - Raise --max-model-len from {max_model_len}, if the model and the KV cache allow it.
        - Raise --max-model-len, if the model and the KV cache allow it.
      - Otherwise have clients send shorter prompts or a lower max_tokens.
    runbook: |
      Reported at 10 refusals that are also 5% of the run's POST requests. The prompt and `max_tokens` together must
      fit the context length. Newer versions of vLLM answer 400 and log no reason, so this cannot be found there.

  - name: server_errors
    level: warn
    summary: Many requests fail while the server lives on
    evidence: "{count} of {total} POST requests got a 5xx status {period}."
    advice: Read the run's first exception event, or the first traceback in the log. vllm.http.requests shows which route fails.
    runbook: |
      Reported at 10 responses of 500 or above that are also 5% of the run's POST requests. Responses after a death or a
      stop has begun do not count. Common causes are a chat template, a tool parser, or media that cannot be fetched.

  - name: mostly_refused
    level: warn
    summary: Most requests are answered with an error
    unless: [context_refusals, server_errors]
    evidence: "{count} of {total} requests for the engine got a status of 400 or above {period}."
    advice:
      - - "{refusal_advice}"
        - vllm.http.requests shows the route and the status, and the body of a response gives the reason.
    runbook: |
      Reported at 20 refusals that are also 80% of the run's requests for generation or pooling, while others are served in between.
      It may be one client that retries. [`refusing`](#refusing) lists the reasons, and is raised if nobody is served.

  - name: broken_grammar
    level: warn
    summary: Structured answers break their grammar, and still get status 200
    at_least: 3
    match:
      - {text: '^Failed to advance FSM for request ', when: {log_level: error}, source: vllm}
      - {text: '^Unexpected: grammar rejected tokens ', when: {log_level: error|warning}, source: vllm}
    evidence: "{count} lines {period} say that a request's grammar rejected a token."
    advice:
      - Have clients validate structured output and tool calls, which may be cut off or invalid.
      - Check that the reasoning and tool parsers are the model's own. Then try without speculative decoding, or with the guidance back end for structured output.
    runbook: |
      Reported from the third such line. The model produced a token that the request's JSON schema or grammar forbids, often a special
      token of a tool call or of its reasoning. Older versions go on without the constraint, and newer ones end the request early.
    examples:
      - {text: Failed to advance FSM for request chatcmpl-5d1e for tokens 2127. Please file an issue., facts: {log_level: error}}

  - name: expired_kv_blocks
    level: warn
    summary: Decode servers read KV blocks that had expired, so answers with status 200 may be wrong
    at_least: 1
    match:
      - {text: '^Potentially invalid KV blocks for unrecognized request ', when: {log_level: error}, source: vllm}
    evidence: "The log counts {count} such reads {period}."
    advice:
      - Find out why decode servers fetch so late, such as a queue there or a slow network.
      - Give them longer before blocks have expired, with kv_lease_duration in kv_connector_extra_config, or VLLM_NIXL_ABORT_REQUEST_TIMEOUT in versions with no lease.
    runbook: |
      A prefill server keeps a request's KV blocks only for a time. These were fetched after it had freed them, when they may have held
      another request's data.
    examples:
      - {text: Potentially invalid KV blocks for unrecognized request chatcmpl-5d1e were retrieved by a decode worker., facts: {log_level: error}}

  - name: unread_kv_blocks
    level: warn
    summary: Prefilled KV blocks expire before a decode server reads them
    at_least: 10
    unless: [expired_kv_blocks]
    match:
      - {text: '^Releasing expired KV blocks for request ', when: {log_level: warning}, source: vllm}
    evidence: "The log counts {count} expired requests {period}."
    advice: Check that the decode servers are up, have no long queue and reach this one, and that the proxy passes each request on. Until blocks have expired, they fill this server's cache.
    runbook: |
      Reported from the tenth such line, since a client that leaves between prefill and decode causes one too. The prefill was wasted.
    examples:
      - {text: Releasing expired KV blocks for request chatcmpl-5d1e which were retrieved by 0 decode worker(s), facts: {log_level: warning}}

  - name: untuned_moe_kernel
    level: info
    summary: The MoE kernel is not tuned for this model and device
    match:
      - {text: '^Using default MoE config', source: vllm}
    advice:
      - Tune it with vLLM's benchmarks/kernels/benchmark_moe.py --tune, on this device and with the same parallel sizes.
      - - Point VLLM_TUNED_CONFIG_FOLDER at the result.
        - Put the result at the path that the warning names.
    runbook: |
      vLLM ships tuned block sizes for some shapes of experts on some devices, and has none for this pair. Tuning
      takes from minutes to hours, once. The gain varies, so measure it.
    examples:
      - {text: "Using default MoE config. Performance might be sub-optimal!", facts: {version: 0.10.2}, advises: VLLM_TUNED_CONFIG_FOLDER}

  - name: untuned_quant_kernel
    level: info
    summary: The block-quantized matrix kernel is not tuned for this device
    match:
      - {text: '^Using default W8A8 Block (?P<number_format>FP8|INT8) kernel config', source: vllm}
    advice:
      - - {say: "Tune it on this device with vLLM's benchmarks/kernels/benchmark_w8a8_block_fp8.py, given this model's shapes.", when: {number_format: FP8}}
        - Tune the kernel's block sizes for this device.
      - Put the results at the paths that the warnings name.
    runbook: |
      vLLM has no tuned block sizes for these matrix shapes on this device. It prints one warning for each shape.
    examples: [Using default W8A8 Block FP8 kernel config. Performance might be sub-optimal!]

  - name: faster_quantization_unused
    level: warn
    summary: A flag forces a slow kernel for the quantized weights
    at_start: true
    match:
      - {text: '^Detected that the model can run with (?P<kernel>awq_marlin|gptq_marlin)', source: vllm, removed: 0.24.0}
    advice: Drop --quantization. vLLM then reads the method from the checkpoint, and uses the faster {kernel}.
    runbook: |
      `--quantization awq` and `--quantization gptq` select the oldest kernels. The Marlin kernels read the same checkpoint.
    examples: ["Detected that the model can run with awq_marlin, however you specified quantization=awq explicitly"]

  - name: slow_attention
    level: warn
    summary: A slow attention back end is in use, which costs most at long context
    at_start: true
    match:
      - {text: '^Cannot use FlashAttention(?:-\d)? backend for (?P<fp8_cache>FP8 KV cache)', source: vllm, removed: 0.11.0}
      - {text: '^Cannot use FlashAttention(?:-\d)? backend for (?P<wide_dtype>dtype other than)[\w. ]*', source: vllm, removed: 0.11.0}
      - {text: '^Cannot use FlashAttention(?:-\d)? backend for (?P<block_size>block size) not divisible by 16', source: vllm, removed: 0.11.0}
      - {text: '^Cannot use FlashAttention(?:-\d)? backend (?:for (?:head size \d+|sliding window)|due to sliding window)', source: vllm, removed: 0.11.0}
      - {text: '^Cannot use FlashAttention(?:-\d)? backend because the (?P<package>[\w.]+) package is not found', source: vllm, removed: 0.11.0}
      - {text: '^(?P<package>FlashInfer) failed to import', source: vllm, removed: 0.11.1}
      - {text: ^Using FlexAttention backend, source: vllm, removed: 0.18.0}
      - '^Using (?:AttentionBackendEnum\.)?FLEX_ATTENTION (?:attention )?backend'
      - {text: '^(?P<block_size>--block-size) \d+ precluded higher-priority backend', source: vllm}
    advice:
      - - {say: "Drop --block-size, so that vLLM can choose the faster back end.", when: {block_size: known}}
        - {say: "Keep the FP8 cache and set VLLM_ATTENTION_BACKEND=FLASHINFER, or drop --kv-cache-dtype.", when: {fp8_cache: known}}
        - Install {package} in the image.
        - {say: "The fast back ends need 16-bit numbers: use --dtype bfloat16 or float16.", when: {wide_dtype: known}}
        - {say: "The fast back ends need 16-bit numbers: use --dtype bfloat16 or float16.", when: {dtype: float32}}
        - Unless the model or the device allows no other, choose one with --attention-backend, such as TRITON_ATTN or FLASHINFER.
        - Unless the model or the device allows no other, choose one with VLLM_ATTENTION_BACKEND, such as FLASHINFER, or use a newer vLLM.
    runbook: |
      vLLM takes the fastest back end that supports the device, the data type, the head size and the block size. One
      of these ruled out FlashAttention and FlashInfer, or a slow back end was asked for.
    examples:
      - {text: Cannot use FlashAttention backend for FP8 KV cache., facts: {version: 0.9.2}, advises: FLASHINFER}
      - {text: "Using FLEX_ATTENTION attention backend out of potential backends: ['FLEX_ATTENTION']", facts: {dtype: float32}, advises: --dtype}
      - {text: --block-size 8 precluded higher-priority backend(s) FLASH_ATTN., advises: Drop --block-size}

  - name: v0_fallback
    level: info
    summary: vLLM fell back to its older engine, which 0.11 removes
    at_start: true
    match:
      - text: '^(?:(?P<flag>--[\w-]+|VLLM_\w+)|(?P<old_gpu>Compute Capability))?.{0,100} is (?:not supported by the V1 Engine|experimental on VLLM_USE_V1=1)\. Falling back to V0'
        source: vllm
        removed: 0.11.1
    advice:
      - - If you can do without it, remove {flag}. Otherwise use a newer vLLM, whose V1 engine supports more.
        - {say: "This version's V1 engine needs a GPU of compute capability 8.0 or above. Use one, or try a newer vLLM.", when: {old_gpu: known}}
        - Do without the feature that the warning names, or use a newer vLLM, whose V1 engine supports more.
    runbook: |
      Versions 0.8 to 0.10 use the V1 engine unless a flag, the model or the device needs V0. V0 is slower under
      load. Test an upgrade early, because later versions have no V0 to fall back to.
    examples:
      - {text: "--kv-cache-dtype is not supported by the V1 Engine. Falling back to V0. ", advises: remove --kv-cache-dtype}
      - {text: Compute Capability < 8.0 is not supported by the V1 Engine. Falling back to V0., advises: "8.0"}

  - name: transformers_fallback
    level: warn
    summary: The model runs on Transformers' code, which can be slower and lack features
    at_start: true
    match:
      - {text: '^(?:Transformers\w{0,60}|(?P<missing_model>\w{1,80})) has no vLLM implementation, falling back to Transformers', source: vllm}
    advice:
      - - Use a vLLM whose list of supported models has {missing_model}, if there is one.
        - Use a vLLM whose list of supported models has the architecture in the model's config.json, if there is one.
    runbook: |
      This version of vLLM has no code of its own for the architecture. New models often get it a few releases later.
    examples: ["KestrelForCausalLM has no vLLM implementation, falling back to Transformers implementation."]

  - name: uncalibrated_kv_scales
    level: warn
    summary: The FP8 KV cache has no calibrated scales, which can cost accuracy
    at_start: true
    match:
      - {text: '^Using KV cache scaling factor 1\.0 for fp8_e4m3', source: vllm}
      - {text: ^Using FP8 KV cache but no scaling factors provided, source: vllm, removed: 0.7.0}
    advice: Use a checkpoint with calibrated k and v scales, or --kv-cache-dtype auto, which halves the cache's capacity. To keep this set-up, compare its answers with those of a 16-bit cache.
    runbook: |
      With a scale of 1.0, keys and values outside FP8's range are clipped. Many models bear that well, and some
      degrade at long context.
    examples: [Using KV cache scaling factor 1.0 for fp8_e4m3. This may cause accuracy issues.]

  - name: context_beyond_model
    level: warn
    summary: The context length is over the model's, so long input gives NaNs or a crash
    at_start: true
    match:
      - text: '^User-specified max_model_len \((?P<max_model_len>\d+)\) is greater than the derived max_model_len \(\w+=(?P<model_limit>[\d.]+)'
        when: {log_level: warning}
        source: vllm
    evidence: The log says that max_model_len is {max_model_len}, and that the model's config has {model_limit}.
    advice: Lower --max-model-len from {max_model_len} to the model's {model_limit}, or set up the RoPE scaling that the model's card describes.
    runbook: |
      `VLLM_ALLOW_LONG_MAX_MODEL_LEN` turned vLLM's refusal into a warning. It does not extend the model: positions
      past the limit give NaNs or read out of bounds.
    examples:
      - text: User-specified max_model_len (16384) is greater than the derived max_model_len (max_position_embeddings=8192 or model_max_length=None
        facts: {log_level: warning}
        advises: "8192"

  - name: nccl_over_sockets
    level: warn
    summary: GPUs exchange their data over TCP
    at_start: true
    foreign: true
    match:
      - '^(?:\S+ ){0,4}NCCL INFO Channel [\d/]+ : [^''"]{1,80} via NET/Socket'
    evidence: NCCL connected a channel via NET/Socket.
    advice: Between nodes, give the containers their RDMA devices and check NCCL_IB_HCA. With no RDMA, keep tensor parallelism inside each node and use --pipeline-parallel-size across them. On one node, check that P2P and shared memory are not disabled.
    runbook: |
      NCCL found neither InfiniBand nor RoCE, and uses sockets. Tensor parallelism exchanges data in every layer, so
      it suffers most. NCCL prints this only with `NCCL_DEBUG=INFO`.
    examples: ["gpu-a:733:733 [0] NCCL INFO Channel 00/0 : 1[0] -> 0[0] [receive] via NET/Socket/0"]

  - name: no_gpu_p2p
    level: info
    summary: The GPUs cannot reach each other directly, and talk through the host
    at_start: true
    match:
      - {text: ^Custom allreduce is disabled because your platform lacks GPU P2P capability or P2P test failed, source: vllm}
    advice: If these GPUs support P2P, check the host's ACS and IOMMU settings and its driver. Most consumer cards do not; there, try --pipeline-parallel-size in place of tensor parallelism.
    runbook: |
      Every all-reduce is copied through the host's memory. Virtual machines often block P2P. Pipeline parallelism
      sends far less data between the GPUs.
    examples: [Custom allreduce is disabled because your platform lacks GPU P2P capability or P2P test failed.]

  - name: slow_tokenizer
    level: warn
    summary: The tokenizer runs in Python, which costs CPU time on every request
    at_start: true
    match:
      - {text: ^Using a slow tokenizer, source: vllm}
    advice: Supply a tokenizer.json with the model, and leave --tokenizer-mode at auto. Some models have no fast tokenizer.
    runbook: |
      Long prompts then keep the API server busy, which delays every other request.
    examples: [Using a slow tokenizer. This might cause a significant slowdown.]

  - name: slow_weight_load
    level: warn
    summary: The weights are read slowly, so every restart is long
    match:
      - when: {weights_seconds: ">= 120", weights_gib_per_second: < 1}
    evidence: Loading weights took {weights_seconds} s, at {weights_gib_per_second} GiB/s.
    advice:
      - Keep the weights on a local SSD.
      - On a network file system, try --safetensors-load-strategy eager, which reads each file in one pass.
    runbook: |
      Reported when reading takes 120 s or more at under 1 GiB/s. The size is one worker's times the tensor-parallel
      size, and a download is not counted. vLLM maps the files into memory, and the many small reads are slow over a network.
    examples:
      - facts: {weights_seconds: "412", weights_gib_per_second: "0.57"}

  - name: debug_logging
    level: warn
    summary: vLLM logs at DEBUG, which costs CPU time and disk
    evidence: One of vLLM's records has the level DEBUG.
    advice: Unset VLLM_LOGGING_LEVEL, or set it to INFO. If a logging config file sets the level, change it there.
    runbook: |
      At DEBUG, vLLM prints lines for every request and, with request logging, the prompts too.

  - name: function_tracing
    level: warn
    summary: Every Python call is written to a file, which slows the server many times over
    at_start: true
    match:
      - {text: ^VLLM_TRACE_FUNCTION is enabled, source: vllm}
    advice: Unset VLLM_TRACE_FUNCTION, and delete its trace files from the temporary folder.
    runbook: |
      The variable is meant for finding where a hang or a crash happens. Its files grow until the disk is full.
    examples: [VLLM_TRACE_FUNCTION is enabled. It will record every function executed by Python.]

  - name: dummy_weights
    level: warn
    summary: The weights are random, and so is the output
    match:
      - when: {load_format: dummy, args_line: known, takes_weights: not known}
    evidence: The config has load_format=dummy.
    advice: Drop --load-format dummy, unless this is a benchmark or a trainer sends the real weights later.
    runbook: |
      The server starts fast and answers every request with status 200, but it never read the checkpoint. A trainer starts
      vLLM so and sends the real weights later. So this is reported only if the log has the arguments, and they have no sleep mode,
      worker extension or weight transfer.
    examples:
      - facts: {load_format: dummy, args_line: "True"}

  - name: cast_to_float16
    level: info
    summary: The weights are cast to float16, which can overflow to NaN
    at_start: true
    match:
      - '^(?:Casting torch\.bfloat16|Downcasting torch\.float32) to torch\.float16'
    advice:
      - - {say: "The {quantization} kernels need float16. If answers are empty or repeat one token, use a kernel or checkpoint that runs in bfloat16.", when: {quantization: awq|gptq}}
        - Use --dtype bfloat16 if the device has it. If not, watch for answers that are empty or repeat one token.
    runbook: |
      float16 ends at 65,504, and a model that was trained in a wider type can pass that. Most do not. NVIDIA's GPUs
      have bfloat16 from compute capability 8.0.
    examples: [Casting torch.bfloat16 to torch.float16.]

  - name: low_draft_acceptance
    level: info
    summary: Most drafted tokens are thrown away
    evidence: "{percent}% of {total} drafted tokens were accepted {period}."
    advice: Lower num_speculative_tokens, or use a drafter that suits this traffic. Compare the speed with speculative decoding off.
    runbook: |
      Reported when under 20% of a run's drafted tokens were accepted, from 10,000 drafted on. Each rejected token
      still takes its place in a batch, so a busy server can be slower than with no drafts.

  - name: emulated_quantization
    level: info
    summary: The quantized weights are computed in 16 bits, so prefill is slower
    at_start: true
    match:
      - {text: '^Your GPU does not have native support for (?P<number_format>FP8|FP4) computation', source: vllm}
    evidence: vLLM uses its weight-only Marlin kernel for {number_format}.
    advice: If prefill is the limit and the GPU lacks {number_format}, use one that has it or another checkpoint. If the GPU has it, a setting, the checkpoint or this build chose Marlin, and the line that names the back end shows the others.
    runbook: |
      The Marlin kernel unpacks the weights for each multiplication. They still save memory, and decoding is hardly
      affected. vLLM blames the GPU whenever it takes this kernel, even on one that has the format.
    examples: [Your GPU does not have native support for FP8 computation but FP8 quantization is being used.]

  - name: unoptimized_quantization
    level: info
    summary: The quantization method has slow kernels
    at_start: true
    unless: [faster_quantization_unused]
    match:
      - {text: '^(?P<method>\w{1,40}) quantization is not fully optimized', when: {method: not mxfp4}, source: vllm, removed: 0.11.0}
    advice: If speed matters more than memory, compare {method} with an FP8 checkpoint, or with AWQ or GPTQ on a GPU that has the Marlin kernels.
    runbook: |
      vLLM warns of each method that is not on its list of fast ones. Such a model can be slower than an unquantized one.
    examples: [bitsandbytes quantization is not fully optimized yet.]

  - name: no_custom_all_reduce
    level: info
    summary: vLLM's fast all-reduce is off, which adds latency in every layer
    at_start: true
    match:
      - {text: "^Custom allreduce is disabled because it's not supported on more than two PCIe-only GPUs", source: vllm}
      - {text: '^Custom allreduce is disabled due to an unsupported world size: (?P<world_size>\d+)', source: vllm}
      - {text: ^Custom allreduce is disabled because this process group spans across nodes, source: vllm, removed: 0.27.0}
      - {text: ^Custom collectives are disabled because this multi-node group does not support MNNVL multicast, source: vllm}
    advice:
      - - It does not support a group of {world_size}. If latency matters, try a --tensor-parallel-size of 2, 4 or 8.
        - If latency matters, keep --tensor-parallel-size within the GPUs that NVLink joins, or at 2 on PCIe, and use --pipeline-parallel-size or replicas for the rest.
    runbook: |
      NCCL does the work in its place, and is slower for the small messages of decoding. It follows from the hardware
      and the parallel sizes, and is often the best that they allow.
    examples: [Custom allreduce is disabled because this process group spans across nodes.]

  - name: sampling_defaults_overridden
    level: info
    summary: The model's own sampling defaults apply to requests that set none
    at_start: true
    match:
      - {text: '^Default (?:vLLM )?sampling parameters have been overridden', when: {pooling: not known}, source: vllm}
    advice:
      - They are usually what the model's makers recommend.
      - For vLLM's neutral defaults, start with --generation-config vllm.
    runbook: |
      The model's `generation_config.json` sets the temperature, `top_p` or the like. The same request can then
      behave differently on another model or server.
    examples: ["Default vLLM sampling parameters have been overridden by the model's `generation_config.json`"]

  - name: slow_sampler
    level: info
    summary: Top-p and top-k sampling run in plain PyTorch
    at_start: true
    match:
      - {text: ^FlashInfer is not available\. Falling back to the PyTorch-native implementation, when: {pooling: not known}, source: vllm, removed: 0.11.1}
    advice: Install flashinfer-python in the image, if requests use top_p or top_k.
    runbook: |
      PyTorch's version sorts the whole vocabulary at each step, which shows with large batches. Greedy requests are not affected.
    examples: [FlashInfer is not available. Falling back to the PyTorch-native implementation of top-p & top-k sampling.]

  - name: jit_during_inference
    level: info
    summary: A kernel was compiled while requests waited
    match:
      - '^(?:Triton kernel|CuTeDSL|TileLang) JIT compilation during inference: \w{0,80}'
    advice: Send warm-up requests of the usual shapes before the server takes traffic, and keep the kernel cache (TRITON_CACHE_DIR for Triton) on a volume.
    runbook: |
      vLLM's warm-up did not cover this shape, so the first request that needed it paused the whole batch. It happens
      once for each kernel and shape.
    examples: ["Triton kernel JIT compilation during inference: _topk_topp_kernel. This causes a latency spike"]

  - name: compile_cache_miss
    level: info
    summary: The start compiled the model, because no cache had it
    at_start: true
    match:
      - {text: '^Compiling a graph for [\w (),]{1,60} takes (?P<seconds>[\d.]+) s', when: {seconds: ">= 20"}, source: vllm}
    advice: That is expected once for each model, version and set of flags. If every start does it, keep VLLM_CACHE_ROOT (~/.cache/vllm) on a volume.
    runbook: |
      Reported when one graph takes 20 s or more. A container loses the cache at each restart unless it is on a volume.
    examples: ["Compiling a graph for compile range (1, 2048) takes 64.18 s"]

  - name: compile_cache_not_saved
    level: info
    summary: The compiled model could not be saved, so the next start compiles again
    at_start: true
    match:
      - '^(?:Cannot save aot compilation|unable to save AOT compiled function).*(?P<disk_error>Read-only file system|Permission denied|No space left on device|Disk quota exceeded)'
      - {text: ^Cannot save aot compilation, source: vllm, removed: 0.15.0}
      - {text: ^unable to save AOT compiled function, source: vllm}
    evidence:
      - - "The log says that the AOT compilation could not be saved: {disk_error}."
        - The log says that the AOT compilation could not be saved.
    advice:
      - - {say: "Point VLLM_CACHE_ROOT at a writable volume with free space.", when: {disk_error: known}}
        - The warning names no fault of the disk, so this PyTorch probably cannot store the model's graph. Try a newer image, and check that VLLM_CACHE_ROOT is writable.
    runbook: |
      The server runs at full speed. Only its starts are longer.
    examples:
      - text: "unable to save AOT compiled function to /cache/model: [Errno 30] Read-only file system: '/cache'"
        advises: writable volume

  - name: weights_downloaded
    level: info
    summary: The start downloaded the weights
    at_start: true
    match:
      - {text: '^Time spent downloading weights for \S+: (?P<seconds>\d+)[\d.]* seconds', when: {seconds: ">= 30"}, source: vllm}
      - {text: '^Time took to download weights for \S+: (?P<seconds>\d+)[\d.]* seconds', when: {seconds: ">= 30"}}
    evidence: The download took {seconds} s.
    advice: That is expected once. If every start does it, keep HF_HOME (~/.cache/huggingface) or --download-dir on a volume.
    runbook: |
      Reported from 30 s on, since vLLM logs a check of its cache in the same words. A start that downloads also
      fails whenever the hub cannot be reached.
    examples: ["Time spent downloading weights for acme/tiny-8b: 312.204 seconds"]

  - name: cpu_offload
    level: info
    summary: Part of the weights is in the host's memory, and is fetched at every step
    match:
      - when: {cpu_offload_gb: "> 0"}
    evidence: The arguments have cpu_offload_gb={cpu_offload_gb}.
    advice:
      - For speed, fit the whole model on the devices, with a quantized checkpoint or more of them.
      - Then drop --cpu-offload-gb.
    runbook: |
      Over PCIe, that copy usually takes longer than the step itself.
    examples:
      - facts: {cpu_offload_gb: "8.0"}

  - name: unpinned_remote_code
    level: info
    summary: Any code that the model's repository holds at a start may be run
    match:
      - when: {trust_remote_code: "True", engine_line: known, model_on_hub: "True", revision_pinned: not known}
    evidence: The config has trust_remote_code=True and no fixed revision.
    advice: Pin --revision to a commit that you have checked, or drop --trust-remote-code if the model loads without it.
    runbook: |
      Whoever can push to the repository can run code on the server at its next start. A model in a local folder is not reported.
    examples:
      - facts: {trust_remote_code: "True", engine_line: "True", model_on_hub: "True"}

  - name: runtime_lora_updates
    level: info
    summary: Clients can load and unload LoRA adapters
    at_start: true
    match:
      - {text: '^Lo(?:RA|ra) dynamic loading & unloading is enabled', source: vllm}
    advice:
      - Let only trusted callers reach /v1/load_lora_adapter and /v1/unload_lora_adapter.
      - If none needs them, unset VLLM_ALLOW_RUNTIME_LORA_UPDATING.
    runbook: |
      A client can make the server read an adapter from any path or repository, or replace one that others use.
    examples: [LoRA dynamic loading & unloading is enabled in the API server.]

  - name: unknown_env_var
    level: info
    summary: An environment variable is set that this vLLM does not know
    at_start: true
    match:
      # Variables that earlier releases had, and that guides still name.
      - "^Unknown vLLM environment variable detected: (?P<variable>VLLM_(?P<retired>USE_V1|(?:ATTENTION|ALL2ALL|FLASHINFER_MOE|NVFP4_GEMM)_BACKEND|\
        FLASH_ATTN_VERSION|USE_TRITON_FLASH_ATTN|V1_USE_PREFILL_DECODE_ATTENTION|USE_AITER_UNIFIED_ATTENTION|ROCM_CUSTOM_PAGED_ATTN|\
        SLEEP_WHEN_IDLE|RPC_TIMEOUT|MM_INPUT_CACHE_GIB|MXFP4_USE_MARLIN|FUSED_MOE_CHUNK_SIZE|MOE_DP_CHUNK_SIZE|SKIP_DEEP_GEMM_WARMUP|\
        USE_RAY_COMPILED_DAG|USE_RAY_SPMD_WORKER|(?:TORCH_PROFILER|USE_FLASHINFER_MOE|USE_TRTLLM)_[A-Z0-9_]+))$"
      # Forks and platform plugins read variables of their own, and Kubernetes and images set some that are no settings.
      - text: '^Unknown vLLM environment variable detected: (?P<variable>\w*(?P<no_setting>_SERVICE_|_PORT|LLM_BUILD_|_IMAGE|_VERSION\b|_BRANCH|_REPO|_BASE_DIR)\w*|\w{1,80})'
        when: {no_setting: not known, release_build: known, accelerator: not npu|tpu|hpu}
        source: vllm
    advice:
      - - {say: "This version has dropped {variable}, so its setting is not in force. Remove it, and look for a flag that replaces it.", when: {retired: known}}
        - Correct or remove {variable}, unless a plugin or a script reads it.
      - The log has one such warning for each variable.
    runbook: |
      The name is misspelt, or an upgrade removed the variable, often in favour of a flag. Forks and platform plugins
      read variables that vLLM does not know, so on those only well-known retired names are reported. The variables
      that Kubernetes makes for a service named `vllm`, and those that describe an image, are never reported.
    examples:
      - {text: "Unknown vLLM environment variable detected: VLLM_USE_V1", advises: dropped VLLM_USE_V1}
      - {text: "Unknown vLLM environment variable detected: VLLM_LOGING_LEVEL", facts: {release_build: "True"}, advises: VLLM_LOGING_LEVEL}
