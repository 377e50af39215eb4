# Known causes that fit no family, and the entry for an error that nothing matches.
causes:
  - name: engine_ready_timeout
    family: _OTHER
    action: change
    match:
      - text: Timed out waiting for (new )?engine core processes to start(?:.*Waited (?P<waited>\d+)s)?
        source: vllm
      - Timed out waiting for engines to send
    advice:
      - The engines took longer to start than the API server waits.
      - Raise VLLM_ENGINE_READY_TIMEOUT_S.
      - Put the weights on faster storage, or download them beforehand.
    values:
      longer: {of: waited, times: 3}
    fix: VLLM_ENGINE_READY_TIMEOUT_S={longer}
    runbook: The default is 600 seconds. If the engines' own lines have stopped, they hang, and a longer wait will not help.
    examples:
      - text: 'TimeoutError: Timed out waiting for engine core processes to start.'
        advises: VLLM_ENGINE_READY_TIMEOUT_S
      - text: 'TimeoutError: Timed out waiting for engine core processes to start. Waited 600s (configured by VLLM_ENGINE_READY_TIMEOUT_S).'
        fix: [VLLM_ENGINE_READY_TIMEOUT_S=1800]

  - name: memory_profiling_race
    family: _OTHER
    action: restart
    match:
      - text: Error in memory profiling
        source: vllm
    advice:
      - Another process on the same device freed memory while vLLM measured its own use. Start again, and start servers that share a device one at a time.
    runbook: Nothing ran out. `--kv-cache-memory-bytes` skips the measurement.
    examples:
      - 'AssertionError: Error in memory profiling. Initial free memory 41.28 GiB, current free memory 66.90 GiB.'

  - name: main_guard_missing
    family: _OTHER
    action: change
    match:
      - finished its bootstrapping phase
    advice:
      - The script creates its engine at import, so each worker process runs it again. Put that code under `if __name__ == "__main__":`.
    runbook: Python imports the main script again in each process that it spawns.
    examples:
      - 'RuntimeError: An attempt has been made to start a new process before the current process has finished its bootstrapping phase.'

  - name: daemon_process
    family: _OTHER
    action: change
    match:
      - daemonic processes are not allowed to have children
    advice:
      - vLLM was started inside a daemon process, such as a multiprocessing pool's worker, which may not start its engine. Start it from an ordinary process.
    runbook: Celery's default pool has such workers too.
    examples:
      - 'AssertionError: daemonic processes are not allowed to have children'

  - name: grammar_crash
    family: _OTHER
    action: restart
    match:
      - frame: :(compile_grammar|_create_grammar|grammar_bitmask|accept_tokens)$|^vllm/model_executor/guided_decoding/|^(xgrammar|llguidance|outlines\w*)/
        when: {phase: serving}
    advice:
      - 'A request for structured output crashed the engine. Upgrade vLLM, and until then block the request or its schema: a retry can crash it again.'
    runbook: The error can quote the client's schema, so its text is cut short.
    examples:
      - text: 'RuntimeError: Invalid regex'
        frames: ['vllm/v1/structured_output/backend_xgrammar.py:compile_grammar']
        facts: {phase: serving}

  - name: multimodal_token_mismatch
    family: _OTHER
    action: restart
    match:
      - text: multimodal tokens to \d+ placeholders
        source: vllm
    advice:
      - A request's images or audio gave another number of tokens than its prompt had room for. Upgrade vLLM and transformers together, and check that prompts hold no placeholder tokens of their own.
    runbook: One request causes it, and will again if the client retries.
    examples:
      - 'ValueError: Attempted to assign 1 x 576 = 576 multimodal tokens to 575 placeholders'

  - name: priority_tie
    family: _OTHER
    action: restart
    match:
      # From the start of the text, because words that follow a quote name no cause while a server serves.
      - \ATypeError. '[<>]' not supported between instances of 'Request'
    advice:
      - Two requests had the same priority and arrival time, which this vLLM cannot order. Upgrade vLLM.
      - Until then, drop --scheduling-policy priority.
    runbook: Only the priority scheduler compares requests.
    examples:
      - text: 'TypeError: ''<'' not supported between instances of ''Request'' and ''Request'''
        facts: {phase: serving}

  - name: v0_step_timeout
    family: _OTHER
    action: restart
    match:
      - text: Engine iteration timed out
        removed: 0.11.0
        source: vllm
      - type: TimeoutError
        frame: async_llm_engine\.py:run_engine_loop$
      - No heartbeat received from MQLLMEngine
    advice:
      - 'One step of the engine took too long. It is usually a hung worker: try --disable-custom-all-reduce, or a newer vLLM. If steps are only slow, raise VLLM_ENGINE_ITERATION_TIMEOUT_S.'
    runbook: The V0 engine allows 60 seconds for a step.
    examples:
      - 'TimeoutError: Engine iteration timed out. This should never happen!'

  - name: prompt_too_long
    family: invalid_config
    action: change
    match:
      - text: is longer than the maximum model length of (?P<limit>\d+)
        frame: ^vllm/entrypoints/(llm|offline_utils)\.py
        source: vllm
      - text: maximum context length is (?P<limit>\d+) tokens
        frame: ^vllm/entrypoints/(llm|offline_utils)\.py
    advice:
      - The script gave vLLM a prompt that does not fit in the context of {limit} tokens. Raise max_model_len, or shorten or skip such prompts.
    runbook: A server refuses such a request and goes on. In an offline script the exception ends the run.
    examples:
      - text: 'ValueError: The decoder prompt (length 9000) is longer than the maximum model length of 8192.'
        frames: ['vllm/entrypoints/llm.py:generate']
        advises: '8192'

  - name: too_many_media_items
    family: invalid_config
    action: change
    match:
      - text: At most (?P<limit>\d+) \w+\(s\) may be provided in one
        frame: &in_script ^vllm/entrypoints/(llm|offline_utils)\.py
        source: vllm
      - text: You set (or defaulted to )?.*in `--limit-mm-per-prompt`
        frame: *in_script
    advice:
      - - The script put more images, videos or sounds into a prompt than the limit of {limit}.
        - The script put more images, videos or sounds into a prompt than the limit allows.
      - Raise limit_mm_per_prompt (--limit-mm-per-prompt) if the model takes more, or send fewer.
    runbook: A server refuses such a request and goes on. In an offline script the exception ends the run.
    examples:
      - text: 'ValueError: At most 2 image(s) may be provided in one prompt.'
        frames: ['vllm/entrypoints/llm.py:generate']

  - name: flashinfer_workspace_too_small
    family: _OTHER
    action: change
    match:
      - Buffer overflow when allocating memory for \w+ with size (?P<size>\d+).* in AlignedAllocator
      - (Buffer overflow when allocating|Failed to allocate) memory for \w+ with size.* in AlignedAllocator|Out of workspace memory in Aligned
      - (?s)\ARuntimeError. Error in function 'aligned_alloc'.* in AlignedAllocator
    advice:
      - FlashInfer's workspace has a fixed size, and a batch needs more. The device is not full.
      - - Raise VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE (in bytes) well above the size in the message, or lower --max-num-seqs.
        - Lower --max-num-seqs, or upgrade vLLM.
      - Another attention back end also avoids it.
    values:
      twice: {of: size, times: 2}
    # Below the default size of the workspace, the log does not tell how much the other buffers took.
    fix: {when: {size: '> 400000000'}, set: 'VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE={twice}'}
    runbook: The need grows with the model's heads and the batch. `--gpu-memory-utilization` does not change the workspace.
    examples:
      - text: 'RuntimeError: Buffer overflow when allocating memory for batch_prefill_tmp_v with size 500000000 and alignment 16, but only 400000000 bytes available in AlignedAllocator.'
        advises: VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE
        fix: [VLLM_FLASHINFER_WORKSPACE_BUFFER_SIZE=1000000000]
      - text: 'RuntimeError: Error in function ''aligned_alloc'' at allocator.h:49: Buffer overflow when allocating memory for batch_prefill_tmp_v with size 500000000 and alignment 16 in AlignedAllocator.'
        facts: {phase: serving}

  - name: compiled_graph_stale
    family: _OTHER
    action: host
    match:
      - text: values to unpack \(expected
        raised_in: torch_compile_cache/
    advice:
      - A cached compiled graph does not fit this model or version.
      - - Delete torch_compile_cache under VLLM_CACHE_ROOT (~/.cache/vllm). If it recurs, upgrade vLLM.
        - Delete vLLM's compile cache.
    runbook: The cache's key does not cover every change to the code or the environment.
    examples:
      - text: 'ValueError: not enough values to unpack (expected 22, got 21)'
        frames: ['/root/.cache/vllm/torch_compile_cache/58e2/rank_0_0/inductor_cache/ep/cepq.py:call']

  - name: input_refused
    family: invalid_config
    action: change
    rank: general
    match:
      - type: ValueError|TypeError|ValidationError
        frame: ^vllm/entrypoints/(llm|offline_utils)\.py:\w*(add_request|validate|preprocess)\w*$
        when: {raised_by: vllm}
      - type: ValueError|ValidationError
        raised_in: ^vllm/(sampling|pooling)_params\.py:\S+ raise\b
        when: {phase: not serving}
    advice:
      - vLLM refused an input of the script, in {frame}. Correct the prompt or the parameter that the message names.
    runbook: A server refuses such a request and goes on. In an offline script the exception ends the run.
    examples:
      - text: 'ValueError: Requested sample logprobs of 50, which is greater than max allowed: 20'
        frames: ['vllm/entrypoints/llm.py:_add_request', 'vllm/v1/engine/processor.py:_validate_logprobs']
        source: raise ValueError(

  - name: request_state_lost
    family: _OTHER
    action: restart
    rank: general
    match:
      - type: KeyError
        raised_in: ^vllm/v1/(core/sched/\w+|worker/\w*(model_runner|input_batch))\.py:\S+ .*\[(req_id|request_id|request\.request_id)\]
    advice:
      - The scheduler and the workers disagree about which requests are running, which is a bug in this build. Try a newer vLLM version, and search its issues for KeyError in {frame}.
      - --no-async-scheduling rules out one source of it.
    runbook: Pipeline parallelism, speculative decoding and KV connectors make it more likely.
    examples:
      - text: 'KeyError: ''cmpl-2b26-0'''
        frames: ['vllm/v1/core/sched/scheduler.py:update_from_output']
        source: req_index = model_runner_output.req_id_to_index[req_id]

  - name: kv_connector_fault
    family: _OTHER
    action: unknown
    rank: general
    match:
      - frame: (?:kv_connector/(?:v1/)?(?P<connector>[a-z0-9]+)\w*|(?P<connector>kv_offload))(?:/\S+|\.py):.*(?:\n(?:[^v]|v[^l]|vllm/distributed/).*)*\z
    advice:
      - - The error came from the KV connector {connector}.
        - The error came from the KV connector.
      - - Check its settings in --kv-transfer-config, that its peer or store is reachable, and that its version suits this vLLM. A start without it shows whether it is at fault.
        - Check its settings, and that its version suits this vLLM.
    runbook: A connector runs inside the engine and the workers, so its errors end them.
    examples:
      - text: 'RuntimeError: NIXL_ERR_BACKEND'
        frames: ['vllm/distributed/kv_transfer/kv_connector/v1/nixl_connector.py:register_kv_caches', 'nixl/_api.py:register_memory']
        advises: connector nixl

  - name: remote_code_failed
    family: _OTHER
    action: change
    rank: general
    match:
      - frame: /transformers_modules/.*(?:\n(?:[^v]|v[^l]).*)*\z
    advice:
      - 'The model''s own Python code failed, in {frame}. It is often written for another version of transformers: install the one that the model''s card names, or use a vLLM that supports the model without --trust-remote-code.'
    runbook: That code is downloaded with the model, and kept under `modules` in `HF_HOME`.
    examples:
      - text: 'AttributeError: ''FirConfig'' object has no attribute ''pad_token_id'''
        frames: ['vllm/transformers_utils/config.py:get_config', '/root/.cache/huggingface/modules/transformers_modules/fir/configuration_fir.py:__init__']

  - name: compilation_failed
    family: _OTHER
    action: change
    rank: general
    match:
      - text: InductorError|BackendCompilerFailed|torch\._dynamo\.exc\.|triton\.compiler\.errors\.|PassManager::run failed
        when: {phase: not serving}
      - text: \A(torch\._inductor\.exc\.InductorError|triton\.compiler\.errors\.|RuntimeError. PassManager::run failed)
    advice:
      - The model's kernels could not be compiled. Check that torch and triton are the versions that this vLLM pins, or try another vLLM version or attention back end.
      - {when: {enforce_eager: not True, phase: not serving}, say: '--enforce-eager skips torch.compile, and costs speed.'}
    runbook: The compiler's own reason follows the exception's name. Old GPUs lack features that Triton's kernels use.
    examples:
      - 'torch._dynamo.exc.Unsupported: Graph break due to unsupported builtin'

  - name: flashinfer_fault
    family: _OTHER
    action: unknown
    rank: general
    match:
      - frame: (?:^|/)flashinfer/.*(?:\n(?:[^v]|v[^l]).*)*\z
      - include/flashinfer/
    advice:
      - FlashInfer raised {exception} in {frame}. Check that its version is the one that this vLLM pins, or switch to another back end for that step.
      - - For attention, that is --attention-backend.
        - For attention, that is VLLM_ATTENTION_BACKEND.
      - For sampling, it is VLLM_USE_FLASHINFER_SAMPLER=0.
    runbook: FlashInfer's kernels each support only some GPUs, shapes and data types.
    examples:
      - text: 'RuntimeError: Unsupported group_size: 7'
        frames: ['vllm/v1/attention/backends/flashinfer.py:forward', 'flashinfer/decode.py:run']

  - name: deep_gemm_fault
    family: _OTHER
    action: unknown
    rank: general
    match:
      - raised_in: deep_gemm
    advice:
      - DeepGEMM raised {exception}. Check that it supports this GPU and that the CUDA toolkit is installed.
      - VLLM_USE_DEEP_GEMM=0 uses other kernels.
    runbook: DeepGEMM compiles its kernels on first use, for Hopper and newer data-center GPUs.
    examples:
      - text: 'RuntimeError: Assertion error (csrc/apis/layout.hpp:56): Unknown SF transformation'
        frames: ['vllm/utils/deep_gemm.py:fp8_gemm_nt']

  - name: aiter_fault
    family: _OTHER
    action: unknown
    rank: general
    match:
      - frame: ^aiter/.*(?:\n(?:[^v]|v[^l]).*)*\z
    advice:
      - AMD's AITER kernels raised {exception}. Check that they support this GPU and model, or try another ROCm image.
      - VLLM_ROCM_USE_AITER=0 uses other kernels.
    runbook: AITER supports only some GPUs and shapes.
    examples:
      - text: 'RuntimeError: wrong! device_gemm does not support this GEMM problem'
        frames: ['vllm/_aiter_ops.py:gemm', 'aiter/jit/core.py:wrapper']
        advises: VLLM_ROCM_USE_AITER=0

  - name: transformers_mismatch
    family: environment
    action: change
    rank: general
    match:
      - type: TypeError|AttributeError
        raised_in: ^transformers/
        when: {phase: setup|model_load|engine_init|api_server}
    advice:
      - transformers raised {exception} in {frame}. At startup that usually means that its version does not suit this vLLM or this model. Install the transformers that this vLLM was released with, or upgrade both.
    runbook: vLLM calls into `transformers` for the configuration, the tokenizer and a multimodal model's processor.
    examples:
      - text: 'TypeError: Received a CachedFirTokenizer for argument tokenizer, but a FirTokenizer was expected.'
        frames: ['transformers/processing_utils.py:check_argument_for_proper_class']
        facts: {phase: engine_init}

  - name: model_not_built
    family: model_load
    action: change
    rank: general
    match:
      - frame: ^vllm/\S+:_?initialize_model$
        raised_in: ^vllm/
    advice:
      - 'vLLM could not build the model from its config.json: {exception} was raised in {frame}. Check that this version supports this variant of the model with these parallel sizes, or try a newer vLLM.'
    runbook: No weight had been read yet. The line of code in the log shows which assumption the configuration broke.
    examples:
      - text: AssertionError
        frames: ['vllm/model_executor/model_loader/utils.py:initialize_model', 'vllm/model_executor/models/fir.py:__init__']

  - name: kernel_refused_input
    family: _OTHER
    action: change
    rank: general
    match:
      - raised_in: '^torch/_ops\.py:'
        frame: ^vllm/(_custom_ops|_aiter_ops|_ipex_ops|_xpu_ops|vllm_flash_attn/\w+)\.py
        when: {phase: not serving}
    advice:
      - One of vLLM's compiled kernels refused this model's shapes or data types on this device. Choose another data type, quantization, attention back end or --tensor-parallel-size, or try a newer vLLM.
    runbook: The last frames of the stack trace name the kernel.
    examples:
      - text: 'RuntimeError: size_n = 1072 is not divisible by tile_n_size = 64'
        frames: ['vllm/_custom_ops.py:gptq_marlin_repack', 'torch/_ops.py:__call__']

  - name: speculative_decoding_failed
    family: _OTHER
    action: unknown
    rank: general
    match:
      - raised_in: ^vllm/(v1/)?(worker/gpu/)?spec_decode/
    advice:
      - The cause is not known. {exception} was raised in speculative decoding, in {frame}.
      - A start without --speculative-config shows whether it is at fault.
      - Check that the draft model suits the target, or try a newer vLLM version.
    runbook: Drafters support fewer models, back ends and parallel sizes than the engine.
    examples:
      - text: AssertionError
        frames: ['vllm/v1/spec_decode/eagle.py:propose']

  - name: lora_failed
    family: _OTHER
    action: unknown
    rank: general
    match:
      - raised_in: ^vllm/lora/
    advice:
      - The cause is not known. {exception} was raised in LoRA's code, in {frame}. Check that the adapter was trained for this base model. Merging it into the weights avoids that code, or try a newer vLLM version.
    runbook: An adapter for another size or variant of the model has other shapes.
    examples:
      - text: 'RuntimeError: The size of tensor a (8) must match the size of tensor b (16)'
        frames: ['vllm/lora/layers/base_linear.py:set_lora']

  - name: tokenizer_failed
    family: model_load
    action: change
    rank: general
    match:
      - frame: ^vllm/(transformers_utils/tokenizer\.py:get_tokenizer|tokenizers/\w+\.py:from_pretrained)$
        when: {phase: not serving}
    advice:
      - 'The tokenizer did not load: {exception} was raised in {frame}. Check that the model has all its tokenizer files, and that transformers is recent enough for them. --tokenizer can name the base model''s, and --tokenizer-mode must suit their format.'
    runbook: A model in Mistral's own format needs `--tokenizer-mode mistral`.
    examples:
      - text: 'KeyError: ''added_tokens'''
        frames: ['vllm/tokenizers/hf.py:from_pretrained', 'transformers/tokenization_utils_base.py:_from_pretrained']

  - name: model_config_unreadable
    family: model_load
    action: change
    rank: general
    match:
      - frame: ^vllm/transformers_utils/config\.py:get_config$
        when: {phase: not serving}
    advice:
      - 'The model''s configuration did not load: {exception} was raised in {frame}. Check the model''s name or path and its config.json, and that this vLLM and transformers are recent enough for the model.'
    runbook: vLLM reads `config.json` through `transformers`, before anything else of the model.
    examples:
      - text: 'KeyError: ''text_config'''
        frames: ['vllm/transformers_utils/config.py:get_config', 'transformers/configuration_utils.py:from_dict']

  - name: import_crashed
    family: environment
    action: change
    rank: general
    match:
      - raised_in: ^[a-zA-Z]\S*:<module>\s
        frame: ^vllm/
        when: {phase: not serving}
    advice:
      - 'A package failed while it was imported: {exception} was raised in {frame}. That points to versions that do not match. Install vLLM and its plugins anew in a clean environment, or use its own image.'
    runbook: '`pip check` lists known conflicts.'
    examples:
      - text: 'AttributeError: type object ''Fir'' has no attribute ''Cone'''
        frames: ['vllm/config/model.py:<module>', 'torchao/dtypes.py:<module>']

  - name: ranks_not_connected
    family: distributed
    action: unknown
    rank: general
    match:
      - frame: ^vllm/\S+:(init_distributed_environment|initialize_ray_cluster|_init_workers_ray|stateless_init_\w+)$
        raised_in: ^(torch/distributed|ray|zmq)/
    advice:
      - 'The ranks could not be set up: {exception} was raised in {frame}.'
      - - {when: {nodes: '> 1'}, say: 'Check that all nodes run the same image and arguments and can reach --master-addr, and read the other nodes'' logs.'}
        - Check that all nodes run the same image and arguments and can reach each other (VLLM_HOST_IP, the firewall), and read the other nodes' logs.
    runbook: Under Ray, `ray status` must show every node before vLLM starts.
    examples:
      - text: 'ValueError: bad rendezvous'
        frames: ['vllm/distributed/parallel_state.py:init_distributed_environment', 'torch/distributed/rendezvous.py:_tcp_handler']

  - name: device_not_set_up
    family: device
    action: unknown
    rank: general
    match:
      - raised_in: ^(torch/(cuda|xpu|accelerator)/|torch_npu/npu/|torch_xla/(core|runtime)|amdsmi/|vllm/third_party/pynvml|pynvml)
        when: {phase: setup}
    advice:
      - 'The device could not be set up: {exception} was raised in {frame}. Check that the container or job has the device, that the variable for visible devices is right, and that the host''s driver suits this build.'
      - '{device_monitor} must work in the same place.'
    runbook: The error came from the device's own library, before any weight was read.
    examples:
      - text: 'AssertionError: Invalid device id'
        frames: ['torch/cuda/__init__.py:get_device_properties']
        facts: {phase: setup}

  - name: start_refused
    family: invalid_config
    action: change
    rank: general
    match:
      - type: ^(ValueError|NotImplementedError)$
        when: {raised_by: vllm|vllm_ascend, phase: setup|model_load|engine_init|api_server}
    advice:
      - vLLM refused to start this model on this device with these settings, in {frame}. Change what the message names.
    runbook: vLLM's own code raised the error on purpose, so another start will fail in the same way.
    examples:
      - text: 'ValueError: The page size of all layers must be equal.'
        frames: ['vllm/v1/engine/core.py:_initialize_kv_caches', 'vllm/v1/core/kv_cache_utils.py:unify_page_size']
        source: raise ValueError(

  - name: plugin_fault
    family: _OTHER
    action: unknown
    rank: general
    match:
      - when: {plugin: known}
    advice:
      - The cause is not known. {exception} was raised in {frame}, through {plugin}, which is not part of vLLM. Check that its version suits this vLLM, and report it to its authors.
    runbook: vLLM called into a plugin or another package that it is not built on, and the error came from there.
    examples:
      - text: 'ValueError: no budget'
        frames: ['vllm/v1/worker/gpu_input_batch.py:refresh_metadata', '/opt/plugins/budget.py:update_state']
        advises: budget.py

  - name: compiler_gave_up
    family: _OTHER
    action: change
    rank: symptom
    match:
      - \ALLVM ERROR
    advice:
      - LLVM could not compile a kernel, most likely one of Triton's, for this GPU. Choose another attention back end or data type, or another version of vLLM with the Triton that it pins.
    runbook: Triton often outlives this line and raises an exception, which names the kernel and is preferred.
    examples:
      - 'LLVM ERROR: Unsupported rounding mode for conversion.'

  - name: model_inspection_failed
    family: environment
    action: change
    rank: symptom
    match:
      - text: failed to be inspected
        source: vllm
      - vllm\.model_executor\.models\.registry'\]' (returned non-zero|died with)
    advice:
      - 'vLLM could not import the model''s code in a subprocess, which points to a broken installation. The reason follows `Error raised in subprocess` in the log. If it is empty, the import crashed: install vLLM anew in a clean environment.'
    runbook: The architecture is supported. The receiver names the real cause when the log has the subprocess's traceback.
    examples:
      - 'ValueError: Model architectures [''FirForCausalLM''] failed to be inspected. Please check the logs for more details.'

  - name: cause_not_shown
    family: _OTHER
    action: unknown
    rank: symptom
    advice:
      - This error only follows from another, which is not in these lines. Look further up in the log for the first traceback, usually of an EngineCore or Worker process, or give vllm-report the whole log.
    runbook: Only `vllm-report` gives this, for a pasted part of a log. The last traceback of a death is the API server's, and says only that the engine is gone.

  - name: unknown
    family: _OTHER
    action: unknown
    advice:
      - The cause is not known.
      - - '{exception} was raised in {frame}.'
        - The exception is {exception}.
      - {when: {development_build: known}, say: 'This is a development build, so check its own changes, or try a release.'}
      - - {when: {exception: OSError|PermissionError|FileNotFoundError|FileExistsError|NotADirectoryError|IsADirectoryError|ConnectionError|ConnectionRefusedError|ConnectionResetError|BlockingIOError|TimeoutError}, say: 'Check the file, address or service that the message or that code names.'}
        - {when: {raised_by: known}, say: '{raised_by} raised it on purpose, so begin with what the message says. Then search its issues for those words.'}
        - {when: {exception: ValueError|ValidationError|NotImplementedError, frame: not known}, say: 'Begin with what the message says. Then search vLLM''s issues for those words.'}
        - Search vLLM's issues for it. If it began with an upgrade, roll back; otherwise try a newer vLLM version.
    runbook: No entry matches the exception. A [rule of your own](rules.md) can give it a name and advice.
    examples:
      - text: 'KeyError: 7'
        frames: ['vllm/v1/core/sched/scheduler.py:schedule']
        advises: KeyError was raised in vllm/v1/core/sched/scheduler.py:schedule
      - text: 'BlockingIOError: [Errno 11] Resource temporarily unavailable'
        frames: ['filelock/_unix.py:_acquire']
      - 'ctypes.ArgumentError: argument 2: wrong type'
      - text: 'OSError: [Errno 99] Cannot assign requested address'
        frames: ['urllib3/util/connection.py:create_connection']
        source: sock.connect(sa)
      - text: 'RuntimeError: The fir store is not open'
        frames: ['vllm/v1/engine/core.py:step', 'torch/storage.py:read']
        source: raise RuntimeError(
        advises: torch raised it on purpose
