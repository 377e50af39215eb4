# The wording of each condition. Its file in the tracker decides when it holds, and supplies the facts that are its own.
# Every condition has `held`, and if an engine's report decided it, `report`, `running` and `waiting`.
conditions:
  - name: kv_saturated
    summary: Requests wait for KV cache
    evidence: "The KV cache has been full for {held} while requests wait: {report}."
    advice:
      - - "The cache holds {capacity} tokens, enough for {full_requests} requests of the full {max_model_len}, and each running request takes about {tokens_each}."
        - The cache holds {capacity} tokens.
        - Each running request takes about {percent_each}% of the cache; if they are needlessly long, cap them with --max-model-len.
      - {say: "Requests are long: cap them with a lower --max-model-len.", when: {share_of_context: ">= 0.25"}}
      - - Raise --kv-cache-memory-bytes from {kv_cache_memory_bytes}, if the device has room.
        - Raise VLLM_CPU_KVCACHE_SPACE.
        - say: Raise --gpu-memory-utilization from {gpu_memory_utilization}, if nothing else uses the device.
          when: {gpu_memory_utilization: < 0.9}
        - {say: "--kv-cache-dtype fp8 doubles the capacity, at some cost in accuracy.", when: {kv_cache_dtype: auto, accelerator: not npu|hpu|tpu|xpu}}
        - say: Raise --gpu-memory-utilization to 0.95, if nothing else uses the device.
          when: {gpu_memory_utilization: not >= 0.94, args_line: known}
        - say: The log does not show this server's settings; if the device has free memory, raise --gpu-memory-utilization.
          when: {args_line: not known, engine_line: not known}
      - {say: "Lower --max-num-seqs to under {running} to end the preemptions.", when: {preempts: known, running: "> 2"}}
      - For more load, add a replica.
    runbook: |
      KV cache use has been at or over `conditions.kv_saturated.threshold` while requests waited. The server is healthy and
      overloaded: clients wait for their first token, and running requests may be preempted and computed again. The condition
      clears when use falls or the queue empties. The event's advice picks from these steps by the server's own figures.

      1. Add replicas, or limit concurrency at the gateway. If only one replica is saturated, look at the routing.
      2. Enlarge the cache: raise `--gpu-memory-utilization`, or set `--kv-cache-dtype fp8`. `vllm.kv_cache.capacity` shows the result.
      3. If few requests fill it, they are long. Lower `--max-model-len`, or have clients set `max_tokens`.
      4. If requests are preempted, lower `--max-num-seqs`, so that fewer begin than must later give way.

  - name: queueing
    summary: Requests wait although the KV cache has room
    evidence: "Requests have waited for {held} while the KV cache had room: {report}."
    advice:
      - - say: "Running requests are at the limit of {sequence_limit}, and the KV cache reaches {kv_percent}%, so more at once would be preempted. Add a replica, or enlarge the cache before the limit."
          when: {kv_percent: ">= 75"}
        - say: "Running requests stop at {default_limit}, and the KV cache reaches {kv_percent}%, so more at once would be preempted. Add a replica, or enlarge the cache before the limit."
          when: {kv_percent: ">= 75"}
        - Running requests are at the limit of {sequence_limit}. Raise --max-num-seqs from {sequence_limit}, which slows each request a little, or add a replica.
        - Running requests stop at {default_limit}, which is a default of --max-num-seqs. Set it higher, which slows each request a little, or add a replica.
        - say: Requests wait while their KV cache comes from elsewhere. Look at the prefill servers, the KV connector and the network between them.
          when: {fetches_kv: known}
        - say: "{deferred} requests are deferred, most likely for a LoRA slot. Raise --max-loras from {max_loras}, or route each adapter to replicas of its own."
          when: {enable_lora: "True", kv_connector: not known}
        - say: "{deferred} requests are deferred, most likely for a LoRA slot. Raise --max-loras from its default of 1, or route each adapter to replicas of its own."
          when: {enable_lora: "True", kv_connector: not known}
        - say: "{deferred} requests are deferred while their KV cache comes from elsewhere. Look at the prefill servers, the KV connector and the network between them."
          when: {kv_connector: known}
        - say: The KV cache holds under two requests of the full length, so the next prompt may not fit in what is free. If prompts are long, lower --max-model-len or add a replica.
          when: {small_cache: known}
        - say: Prompts take nearly all of each step, and at most {most_running} requests ran. Add a replica. A --max-num-batched-tokens above {max_num_batched_tokens} may also help, at the cost of slower decoding.
          when: {mostly_prefill: known}
        - say: Prompts take nearly all of each step, and at most {most_running} requests ran. Add a replica. A higher --max-num-batched-tokens may also help, at the cost of slower decoding.
          when: {mostly_prefill: known}
        - At most {most_running} requests ran while {waiting} wait, and the log does not show which limit binds. Add a replica, or limit concurrency at the gateway.
    runbook: |
      Every report of an engine, for `conditions.queueing.for`, had waiting requests and KV cache use under
      `conditions.kv_saturated.threshold`. More memory will not help. The condition clears when the queue empties or
      the cache fills. The advice names the first limit in this table that fits.

      | The log shows | Limit | Change |
      |---|---|---|
      | The highest `Running` is the limit in the arguments, or a default: 128, 256 or 1024 | Sequences | Raise `--max-num-seqs`. If the cache is 75% full, add replicas |
      | `Deferred` requests, with LoRA | Adapters in one batch | Raise `--max-loras` |
      | `KV fetch`, or `Deferred` requests with a KV connector | KV transfer | The prefill side or the connector |
      | The finding `small_kv_cache` | Probably room for the next prompt | Lower `--max-model-len` |
      | Over 10 prompt tokens for each generated one | Probably tokens in one step | Add replicas; try a higher `--max-num-batched-tokens` |
      | None of these, or the log lacks the start | Not known | Add replicas |

      A batch job that sends all its requests at once raises this too, and is working as meant.

  - name: uneven_engines
    summary: One data-parallel engine holds the queue while others have room
    evidence: "Engine {engine} has held a queue for {held}, while {light} of the {others} other engines had little to do: {report}."
    advice:
      - "The load is uneven: requests wait for engine {engine} while other engines have room, so fix the balancing before adding capacity."
      - If a router or the X-data-parallel-rank header picks the engine, spread its sessions or prefixes. If vLLM picks it, try a newer version, or balance over one server for each rank.
    runbook: |
      Requests have waited for one engine for `conditions.uneven_engines.for`. Meanwhile at least half of the other engines had
      no queue, and at most half of its running requests and KV cache use. The condition clears when that ends.

      A request stays on the engine that it was given to. Routing by session or prefix sends a busy client's requests all to
      one engine. vLLM's own balancer counts requests and not their length, so a few long ones can fill an engine's cache.
      `kv_saturated` and `queueing` give this advice too when their engine is the only busy one.

  - name: slowdown
    summary: At a like load, tokens take several times as long as before
    evidence: "For {held}, a token has taken about {token_ms} ms, where this run took {usual_token_ms} ms at a like load: {report}."
    advice:
      - - {say: "Drafted tokens are no longer accepted, which can explain it: see drafts_rejected.", when: {drafts_rejected: known}}
        - {say: "Check first whether draft acceptance has fallen.", when: {drafts: known}}
      - - Look in {device_monitor} for throttled clocks and for another process on the device.
        - Look for throttled clocks and for another process on the device.
      - Check the container's CPU throttling, and whether clients began to ask for structured output, logprobs or adapters. If none explains it, save a py-spy dump of the engine and restart it.
    runbook: |
      For `conditions.slowdown.for`, an engine's tokens have taken `conditions.slowdown.factor` times as long as they did earlier
      in this run at a like load. The time for a token is the running requests over the output rate, in groups of six stats lines.

      A load is like an earlier one if it has from half to one and a half times its running requests, at most one and a half times
      the KV cache for each, and at most a quarter more prompt tokens. So a bigger batch, longer contexts or more prefill raise
      nothing. Nor does a server that was slow from its start, or one whose batch grew because it became slow: that shows as a
      queue. The condition clears when the speed returns, the load changes or the engine goes idle.

      1. Look at the device's clocks, temperature and power limit, and for another process on it. With several devices, one slow one holds up all.
      2. Look at the container's CPU throttling. The engine needs a whole core, and so does each worker.
      3. Ask what clients changed. Structured output, logprobs and LoRA adapters cost time that the stats line does not show.
      4. If a restart cures it, save a `py-spy dump` of the engine first, for a report to vLLM.

  - name: refusing
    summary: Every request is answered with an error
    evidence:
      - - {say: "The first {count} requests were all answered with an error, and none has been served.", when: {never_served: known}}
        - "{count} requests in a row were answered with an error, and the engine served nobody meanwhile."
      - /health still answers 200.
    advice:
      - - say: The model has no chat template. Start with --chat-template and the model's template file, or serve its instruct variant. A base model takes /v1/completions.
          when: {no_template: known}
        - say: The requests are longer than the context. Raise --max-model-len from {max_model_len} if the model and the KV cache allow it, or have clients send shorter prompts or a lower max_tokens.
          when: {too_long: known}
        - say: The requests are longer than the context. Raise --max-model-len if the model and the KV cache allow it, or have clients send shorter prompts or a lower max_tokens.
          when: {too_long: known}
        - say: "The status is 401: clients send no key, or another than the server's --api-key or VLLM_API_KEY. Give both sides the same key."
          when: {unauthorized: known}
        - say: "The status is 404: clients most likely ask for another model's name. Have them ask for {served_model}, or add their name to --served-model-name. If the name is right, this model does not serve that route."
          when: {not_found: known}
        - say: "The status is 404: clients most likely ask for another model's name. Have them use one that /v1/models lists, or add theirs to --served-model-name. If the name is right, this model does not serve that route."
          when: {not_found: known}
        - say: The server fails on each request. Read the run's first exception event, or the first traceback in the log.
          when: {failed: known}
        - The log does not give the reason, but each response's body does. Send one such request by hand and read it. Common reasons are a prompt that is too long, a missing chat template and tools that are not enabled.
    runbook: |
      Ten requests in a row for generation or pooling got a status of 400 or above, and the server has served nobody since its start,
      or for `conditions.refusing.for`. Where a saved log shows no time passing, 30 in a row on an idle engine are enough. One bad client on
      a server that serves others raises nothing. The condition clears when a request is served, or 10 minutes after the last refusal.

      | Status | The log shows | Change |
      |---|---|---|
      | 400 | `default chat template is no longer allowed` | Give `--chat-template`, or serve an instruct model |
      | 400 | `maximum context length is` | Raise `--max-model-len`, or send less |
      | 400 | Nothing, as in newer versions | Read the reason in a response's body |
      | 401 | | Give clients the server's key |
      | 404 | | Ask for a name that `/v1/models` lists, or add it to `--served-model-name` |
      | 5xx | A traceback | Read the first one |

  - name: drafts_rejected
    summary: Speculative decoding has next to no token accepted
    evidence:
      - "Of the last {drafted} drafted tokens, over {held} or more, {accepted} were accepted."
      - Before that, {usual_percent}% were.
    advice:
      - - {say: "Drafts were accepted earlier in this run, so the drafter's state may be broken. Check that answers still make sense, and restart the server.", when: {usual_percent: ">= 10"}}
        - Check that the draft model was made for this model, and that its weights were loaded.
      - Until drafts are accepted they only cost time, so serve without speculative decoding if it recurs.
    runbook: |
      Under 1% of an engine's drafted tokens were accepted in every stats interval for `conditions.drafts_rejected.for`, after the
      first 1,000 of them. Requests still get 200, at less than the speed of a server with no drafts. A sudden fall to zero can also mean
      that the model itself computes NaNs, so read some answers. The condition clears when drafts are accepted again.

  - name: stalled
    summary: The engine has work and moves no token
    evidence:
      - - "No token has moved for {held}, and the last report had work: {report}."
        - "{unanswered} requests got their 200 in {held}, and the engine has reported no token."
        - This node has waited for {waits_for} for {held}, and does no work.
        - The engine has waited for its workers for {held}, and no token has moved.
      - {say: /health may still answer 200., when: {waits_for: not known}}
    advice:
      - "The log has been silent for {silent}, so the process may be gone: check that it exists."
      - - "{wait_advice}"
        - Send a short request. If it hangs, save a py-spy dump of the engine and each worker, and restart the server.
      - - {say: "If it recurs, try --disable-custom-all-reduce, and look for a rank that is stuck in a collective.", when: {waits_for: not known, tensor_parallel_size: "> 1", accelerator: not cpu|npu|tpu|hpu|xpu}}
        - {say: "If it recurs, try --enforce-eager.", when: {waits_for: not known, enforce_eager: not True}}
    runbook: |
      No token has moved for `conditions.stalled.for`, and one of these shows that there is work:

      - The last report had running or waiting requests. A hung engine prints one such line and then no more.
      - The engine has said each minute that it waits for its workers (`No available shared memory broadcast block`).
        vLLM prints that from 0.11 on, with more than one GPU, even if stats are off.
      - Requests keep getting their 200, as a stream does before its first token, and no report follows.
      - A worker keeps saying that the head node's store does not answer.

      `/health` can go on answering 200, and so can a streamed request. A sleeping server is not stalled, nor is a
      pod whose log breaks off in the middle of its work, as in an eviction. The condition clears when tokens move, the work or the wait is gone, or the run ends.

      1. Send a completion with `max_tokens: 1`. If it is answered, the last report was stale and the server is well. If the
         connection is refused, the server was killed while it had work, which a plain file cannot show.
      2. If it hangs, save `py-spy dump --pid` of the engine and of each worker, and the output of `nvidia-smi`. GPUs that are
         fully busy at low power usually wait in a collective: see [`distributed`](#distributed).
      3. Restart the server. A probe that generates a token will do so by itself next time.

      A very long prefill looks the same until its first token. If your prompts take minutes, raise `conditions.stalled.for`.

  - name: long_generation
    summary: Output goes on with no new prompt
    evidence: "Tokens have been generated for {held} with no new prompt, now at {generation_rate} a second: {report}."
    advice:
      - It may be a long answer. If not, have the client set max_tokens, and check that --chat-template and the stop tokens are the model's own.
      - Without max_tokens it can go on up to the --max-model-len of {max_model_len}.
    runbook: |
      Tokens have been generated for `conditions.long_generation.for` with no new prompt, and no request has ended. It may be a long answer,
      or a model that repeats itself until the context is full. It shows only on a quiet server. Do not page on it.

      If such answers are not wanted, have clients set `max_tokens`, and check that the chat template and stop tokens are the
      model's own. Closing the client's connection aborts the request.

  - name: startup_stuck
    summary: A start has gone silent, or only waits
    evidence:
      - - The start has made no progress for {held}, in {phase}. It waits for {waits_for}.
        - The server has printed nothing for {held} while starting, in {phase}.
    advice:
      - "The log has been silent for {silent}, so the process may be gone: check that it exists."
      - - "{wait_advice}"
        - say: Check whether the model's folder (HF_HOME or --download-dir) still grows, and that its disk answers.
          when: {phase: model_load}
        - say: A py-spy dump of each worker shows whether it compiles or waits. If it compiles, give it more CPU, or skip that with --enforce-eager.
          when: {phase: engine_init, enforce_eager: not True}
        - say: Check that every rank is up and reaches the others; NCCL_DEBUG=INFO shows what they try. A py-spy dump shows where each one waits.
          when: {phase: setup, tensor_parallel_size: "> 1", accelerator: not cpu|npu|tpu|hpu|xpu}
        - say: Check that the node reaches the model's hub, or give --model a local folder. A py-spy dump shows where the process waits.
          when: {phase: setup}
        - A py-spy dump of each process shows where it waits.
    runbook: |
      For `conditions.startup_stuck.for`, a starting server has printed nothing, or only lines that say that it waits.
      The event names the phase, and what the server waits for if the log says so. The condition clears when the start goes on.

      | Last lines are about | Look at |
      |---|---|
      | Loading or downloading the model | Whether the model's folder still grows. A download can be silent for a long time; fetch the weights beforehand |
      | NCCL, Ray or waiting for engines | Whether every node has joined and has its GPUs. Then see [`distributed`](#distributed) |
      | A shared memory broadcast block | The workers, for which the engine waits. `py-spy dump` shows whether they compile or hang in a collective |
      | Compilation or graph capture | The container's CPU limit. `--enforce-eager` skips both steps |

      In a plain file, a server that was killed while it started looks the same: check that the process exists.

  - name: crash_loop
    summary: Run after run ends badly
    evidence:
      - "{runs} runs in a row have ended without a clean stop."
    advice:
      - - The loop's first failure was {first_cause} ({first_family}); later ones can be its leftovers.
        - The loop's first failure was of the type {first_family}; its vllm.server.failed event has the error.
        - The log shows no error, so something outside ended the runs. Look for an out-of-memory kill, a failed liveness probe or a supervisor's time limit.
      - - "{first_advice}"
        - {say: "Its vllm.server.failed event has the fix.", when: {first_cause: known}}
    runbook: |
      `conditions.crash_loop.runs` runs in a row ended without a clean stop. The event names the first failure of the loop
      and repeats its advice. Start there: later failures are often its leftovers, such as a GPU or a port still held.

      Failures at `startup` point to the last change of image, flags or model, which `vllm.changes` on the failed event lists.
      Failures while `serving` point to load, or to one request that a client keeps retrying. The condition clears after
      15 minutes of being ready, or at a clean stop. A restart by a probe is no clean stop: see [`liveness_probe`](#liveness_probe).

# Lines that only report a wait, and so are no progress. Of several in one wait, the first in this list is named.
waits:
  - name: ray_resources
    for: Ray to find its GPUs
    match:
      - {text: ^Waiting for creating a placement group of specs for, source: vllm}
      - 'No available node types can fulfill resource request'
    advice: "`ray status` shows what is free. Check that every node has joined with its GPUs, and that the parallel sizes ask for no more than the cluster has."
  - name: workers
    for: its workers
    stalls: true
    match:
      - {text: '^No available shared memory broadcast block found in (?P<seconds>\d{1,6}) seconds', source: vllm}
    advice:
      - Take a py-spy dump of each worker.
      - {say: "If they compile, give them more CPU.", when: {enforce_eager: not True}}
      - - say: If they hang in a collective, check the links between the GPUs with NCCL_DEBUG=INFO, and try --disable-custom-all-reduce.
          when: {accelerator: not cpu|npu|tpu|hpu|xpu}
        - If they hang in a collective, check the links between the devices.
  - name: head_node
    for: its head node
    stalls: true
    native: true
    match:
      - 'Failed to check the "should dump" flag on TCPStore'
    advice: Rank 0 is gone, and this node will not exit by itself. Read the head node's log for the cause, and restart all of the server's nodes together.
  - name: data_parallel_ranks
    for: the other data-parallel ranks
    match:
      - {text: ^Waiting for READY message from DP Coordinator, source: vllm}
      - {text: ^Waiting for init message from front-end, source: vllm}
    advice: Check that every rank's node has started, with the same --data-parallel-size, and that each reaches --data-parallel-address.
  - name: remote_engines
    for: engines on other nodes
    match:
      - '^Waiting for \d+ local, [1-9]\d* remote core engine proc'
    advice: Check that the other nodes have started, and that each reaches --data-parallel-address at --data-parallel-rpc-port.
  - name: engines
    for: its engine
    match:
      - {text: '^Waiting for \d+ local, \d+ remote core engine proc', source: vllm}
  # Up to 0.10 idle workers print this too.
  - name: idle_or_waiting
    for: another of its processes
    match:
      - {text: '^No available (?:shared memory broadcast )?block found in \d+ second\.', source: vllm, removed: 0.11.0}
