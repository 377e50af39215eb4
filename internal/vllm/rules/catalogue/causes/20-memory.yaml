# An allocation failed. Where it failed decides the advice.
causes:
  - name: memory_share_too_large
    family: out_of_memory
    action: change
    match:
      - text: &too_little_free 'Free memory on device.*\((?P<free>[\d.]+)/(?P<total>[\d.]+) GiB\) on startup is less than desired(?: GPU memory utilization \((?P<share>[\d.]+), (?P<wanted>[\d.]+) GiB)?'
        when: {free: '> 90% of total', share: '> 0.92'}
        source: vllm
    advice:
      - - The device is nearly empty, with {free} of {total} GiB free, but vLLM asked for {wanted}. Lower --gpu-memory-utilization from {share} to 0.9.
        - The device is nearly empty, but vLLM asked for more than is free. Lower --gpu-memory-utilization to 0.9.
    fix: --gpu-memory-utilization=0.9
    runbook: The driver and the worker's own context take some memory before vLLM measures, so a share close to 1 never fits.
    examples:
      - text: 'ValueError: Free memory on device (22.9/23.55 GiB) on startup is less than desired GPU memory utilization (0.99, 23.31 GiB).'
        advises: from 0.99 to 0.9
        fix: [--gpu-memory-utilization=0.9]

  - name: device_in_use
    family: out_of_memory
    action: host
    match:
      - text: *too_little_free
        source: vllm
      - 'Free memory on device(?:.*\((?P<free>[\d.]+)/(?P<total>[\d.]+) GiB\))?.* is less than desired'
    advice:
      - - Only {free} of the device's {total} GiB were free at startup, and vLLM asked for {wanted}.
        - Only {free} of the device's {total} GiB were free at startup.
        - Too little of the device's memory was free at startup.
      - - {when: {free: '> 75% of total'}, say: 'A small part is held, as by a desktop or another process. End that if it is not wanted.'}
        - End the other process that holds the device, often a worker left from the last run, or choose a free device.
      - '{device_monitor} lists the processes.'
      - - If the device is meant to be shared, lower --gpu-memory-utilization from {share} to fit what is free.
        - If the device is meant to be shared, lower --gpu-memory-utilization.
      - {when: {total: '> 100', accelerator: not rocm|npu|xpu|hpu}, say: 'On unified memory, as in DGX Spark, the host''s page cache can count as used.'}
    runbook: '`--gpu-memory-utilization` is a share of the device''s whole memory, and all of that share must be free. Where the device and the host share their memory, `sync; echo 3 > /proc/sys/vm/drop_caches` frees the page cache.'
    examples:
      - text: 'ValueError: Free memory on device cuda:0 (10.2/79.15 GiB) on startup is less than desired GPU memory utilization (0.9, 71.24 GiB).'
        facts: {accelerator: cuda}
        advises: nvidia-smi
      - 'ValueError: Free memory on device is less than desired GPU memory utilization'

  - name: device_memory_taken
    family: out_of_memory
    action: host
    match:
      - text: out of memory.* total capaci?ty of (?P<total>[\d.]+) GiB of which (?:(?P<free_gib>[\d.]+) GiB|[\d.]+ \w+) is free(?:.*this process has (?P<process_gib>[\d.]+) GiB)?.* allocated memory (?:(?P<own_gib>[\d.]+) GiB|[\d.]+ \w+) is allocated by PyTorch.* and (?:(?P<spare_gib>[\d.]+) GiB|[\d.]+ \w+) is reserved
        when: {process_gib: not > 80% of total, own_gib: not > 65% of total, free_gib: not > 10% of total, spare_gib: not > 10% of total}
      - text: &device_oom '(?:(?:CUDA|HIP|NPU|XPU) out of memory|torch\.(?:cuda\.)?OutOfMemoryError: (?:\w+ out of memory)?|(?:CUDA|HIP|Cuda|Triton) (?:[Ee]rror|failure)\b.{0,20}out of memory|error code(?: is|:) ?207001|CUBLAS_STATUS_ALLOC_FAILED|UR_RESULT_ERROR_OUT_OF_DEVICE_MEMORY)(?:\. Tried to allocate (?P<wanted>[\d.]+ \w+))?(?:\. GPU \d+ has a total capaci?ty of (?P<total>[\d.]+) GiB of which (?P<free>[\d.]+ \w+) is free)?'
        frame: :(init_device|init_worker_distributed_environment)$
    advice:
      - - The device is full, but this worker's tensors take only {own_gib} of its {total} GiB.
        - The device was full before this worker had taken much of it.
      - 'Another process holds the rest: end it, or give each server a device of its own.'
      - '{device_monitor} lists the processes.'
      - Servers that share a device need --gpu-memory-utilization values that add up to less than 1.
    runbook: A trainer, a second server or the workers of a crashed run can hold the memory. In a container, the other process may show only on the host.
    examples:
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 224.00 MiB. GPU 0 has a total capacity of 79.15 GiB of which 90.00 MiB is free. Process 411 has 71.20 GiB memory in use. Of the allocated memory 7.31 GiB is allocated by PyTorch, and 12.10 MiB is reserved by PyTorch but unallocated.'
        advises: only 7.31 of its 79.15 GiB
      - text: 'RuntimeError: CUDA error: out of memory'
        frames: ['vllm/v1/worker/gpu_worker.py:init_device', 'torch/cuda/memory.py:mem_get_info']

  - name: cpu_memory_in_use
    family: out_of_memory
    action: change
    match:
      - text: Available memory on node \d+ \((?P<free>[\d.]+)/(?P<total>[\d.]+) GiB\) on startup is less than desired
        source: vllm
    advice:
      - Only {free} of the NUMA node's {total} GiB were free at startup. Lower --gpu-memory-utilization, which on the CPU back end is a share of host memory, or end other processes on that node.
    runbook: The CPU back end reserves its memory on the NUMA node that the worker is bound to.
    examples:
      - 'ValueError: Available memory on node 0 (9.41/32.0 GiB) on startup is less than desired CPU memory utilization (0.92, 29.44 GiB).'

  - name: cpu_share_too_small
    family: out_of_memory
    action: change
    match:
      - The worker already uses (?P<used>[\d.]+) GiB .*more than the (?P<reserved>[\d.]+) GiB of CPU memory
    advice:
      - The weights and the runtime take {used} GiB, and only {reserved} GiB are reserved. Raise --gpu-memory-utilization, which on the CPU back end is a share of host memory, or use a smaller model.
    runbook: Nothing is left of the worker's share for a KV cache.
    examples:
      - 'ValueError: The worker already uses 4.20 GiB (model weights and runtime), more than the 3.2 GiB of CPU memory reserved for it.'

  - name: cpu_cache_too_large
    family: out_of_memory
    action: change
    match:
      - text: on kv cache allocation is less than requested memory for kv
        source: vllm
      - text: 'DefaultCPUAllocator: (can''t allocate|not enough) memory'
        frame: :(initialize_kv_cache|_allocate_kv_cache\w*)$
        when: {accelerator: cpu}
    advice:
      - The host has too little free memory for the KV cache.
      - - Lower VLLM_CPU_KVCACHE_SPACE, or add memory.
        - Lower --kv-cache-memory-bytes, or add memory.
        - Make the cache smaller, or add memory.
    runbook: On the CPU back end, each worker allocates a cache of the full size.
    examples:
      - text: 'RuntimeError: DefaultCPUAllocator: can''t allocate memory: you tried to allocate 1342177280 bytes.'
        frames: ['vllm/v1/worker/gpu_model_runner.py:initialize_kv_cache']
        facts: {accelerator: cpu}

  - name: offload_memory_not_pinned
    family: out_of_memory
    action: change
    match:
      - text: '(CUDA|HIP) error: out of memory'
        raised_in: offload
        when: {phase: not serving}
    advice:
      - An allocation failed while offloading was set up, most likely of pinned host memory.
      - Lower --cpu-offload-gb or the size of the offloaded KV cache, or give the host more memory.
      - WSL allows little pinned memory.
    runbook: The device's runtime pins host memory, and reports a lack of it in the same words as a full device.
    examples:
      - text: 'RuntimeError: CUDA error: out of memory'
        frames: ['vllm/v1/worker/gpu_model_runner.py:load_model', 'vllm/model_executor/models/utils.py:maybe_offload_to_cpu']

  - name: oom_on_wake_up
    family: out_of_memory
    action: host
    match:
      - text: *device_oom
        frame: :wake_up$
    advice:
      - The engine could not take its memory back on waking from sleep. Have the other process, often a trainer, free the device first.
      - - A lower --gpu-memory-utilization leaves it less to take back.
        - A lower --kv-cache-memory-bytes leaves it less to take back.
    runbook: A sleeping engine gives up its memory, and needs the same amount again when it wakes.
    examples:
      - text: 'RuntimeError: CUDA Error: out of memory at /workspace/csrc/cumem_allocator.cpp:62'
        frames: ['vllm/v1/worker/gpu_worker.py:wake_up']

  - name: oom_in_sampler_warmup
    family: out_of_memory
    action: change
    match:
      - text: out of memory occurred when warming up (?:sampler|pooler).* with (?P<max_num_seqs>\d+) dummy requests
        source: vllm
      - text: *device_oom
        frame: :_dummy_(sampler|pooler)_run\w*$
    advice:
      - The device ran out of memory in the sampler's warm-up.
      - - Lower --max-num-seqs from {max_num_seqs} to {fewer} or less.
        - Lower --max-num-seqs.
      - - A lower --gpu-memory-utilization also leaves more room beside the KV cache.
        - A lower --kv-cache-memory-bytes also leaves more room beside the KV cache.
    values:
      fewer: {of: max_num_seqs, times: 0.25}
    fix: --max-num-seqs={fewer}
    runbook: The sampler needs memory for the whole vocabulary of each running request.
    examples:
      - text: 'RuntimeError: CUDA out of memory occurred when warming up sampler with 256 dummy requests.'
        advises: --max-num-seqs from 256
        fix: [--max-num-seqs=64]

  - name: weights_do_not_fit
    family: out_of_memory
    action: change
    match:
      - text: *device_oom
        frame: :(load_model|load_weights|initialize_model|process_weights_after_loading)$
        when: {phase: not serving}
      - text: *device_oom
        when: {phase: model_load}
    advice:
      - - The weights do not fit on a device of {total} GiB.
        - The weights do not fit on the device.
      - - Raise --tensor-parallel-size from {tensor_parallel_size} to spread them over more devices, or use a quantized or smaller model.
        - Raise --tensor-parallel-size to spread them over more devices, or use a quantized or smaller model.
      - --cpu-offload-gb keeps a part in host memory, and costs speed.
      - {when: {total: not known}, say: 'If they should fit, check that no other process holds the device.'}
    runbook: No KV cache exists yet, so a lower `--gpu-memory-utilization` or `--max-model-len` frees nothing, whatever vLLM's own line suggests.
    examples:
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 896.00 MiB. GPU 0 has a total capacity of 44.39 GiB of which 611.31 MiB is free.'
        frames: ['vllm/v1/worker/gpu_model_runner.py:load_model']
        advises: a device of 44.39 GiB
      - text: 'torch.OutOfMemoryError: HIP out of memory.'
        facts: {phase: model_load}

  - name: oom_measuring_graphs
    family: out_of_memory
    action: change
    match:
      - text: *device_oom
        frame: :profile_cudagraph_memory$
    advice:
      - The device ran out of memory in a trial capture of graphs.
      - - Lower --max-num-seqs or --max-cudagraph-capture-size, or pass --enforce-eager, which costs speed.
        - Lower --max-num-seqs, or pass --enforce-eager, which costs speed.
      - If the weights nearly fill the device, raise --tensor-parallel-size or use a quantized model.
    runbook: vLLM measures its graphs with a small cache before it sizes the real one, so `--gpu-memory-utilization` changes nothing here.
    examples:
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.50 GiB.'
        frames: ['vllm/v1/worker/gpu_worker.py:determine_available_memory', 'vllm/v1/worker/gpu_model_runner.py:profile_cudagraph_memory']

  - name: oom_in_profile_run
    family: out_of_memory
    action: change
    match:
      - text: *device_oom
        frame: :(profile_run|determine_available_memory|determine_num_available_blocks)$
    advice:
      - - {when: {weights_gib: '> 85% of total'}, say: 'The weights take {weights_gib} of {total} GiB, which leaves too little to run in. Use a quantized or smaller model.'}
        - The weights fit ({weights_gib} of {total} GiB), but the largest batch does not.
        - The weights fit, but the largest batch does not.
      - Lower --max-num-batched-tokens, --max-num-seqs or --max-model-len, or raise --tensor-parallel-size.
      - For a multimodal model, lower --limit-mm-per-prompt.
      - {when: {exception: InductorError|BackendCompilerFailed}, say: '--enforce-eager skips the compilation, in which it ran out.'}
    runbook: vLLM runs its largest batch once to measure it. No KV cache exists yet, so `--gpu-memory-utilization` changes nothing here.
    examples:
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 3.50 GiB.'
        frames: ['vllm/v1/worker/gpu_model_runner.py:profile_run']

  - name: oom_allocating_kv_cache
    family: out_of_memory
    action: change
    match:
      - text: *device_oom
        frame: :(initialize_kv_cache\w*|_allocate_kv_cache\w*|_init_cache_engine)$
    advice:
      - - {when: {fixed_cache_size: known}, say: 'The KV cache did not fit. Lower --kv-cache-memory-bytes, which fixes its size.'}
        - The KV cache that vLLM planned did not fit.
      - - Lower --gpu-memory-utilization from {gpu_memory_utilization}.
        - Lower --gpu-memory-utilization.
      - - {when: {fixed_cache_size: known}, say: Check that no other process holds the device.}
        - Check that no other process took memory on the device during the start, and that no setting fixes the cache's size.
    runbook: '`--kv-cache-memory-bytes` and `--num-gpu-blocks-override` replace vLLM''s own measurement.'
    examples:
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 1.70 GiB.'
        frames: ['vllm/v1/worker/gpu_model_runner.py:_allocate_kv_cache_tensors']

  - name: oom_in_graph_capture
    family: out_of_memory
    action: change
    match:
      - text: *device_oom
        frame: :(capture_model|_capture_cudagraphs|compile_or_warm_up_model|_warm_up_model)$
    advice:
      - Too little memory is left beside the KV cache for warm-up and graph capture.
      - - Lower --gpu-memory-utilization from {gpu_memory_utilization}, or lower --max-num-seqs.
        - Lower --gpu-memory-utilization or --max-num-seqs.
        - Lower --kv-cache-memory-bytes, which fixes the cache's size, or lower --max-num-seqs.
      - {when: {enforce_eager: not True}, say: '--enforce-eager skips the graphs, and costs speed.'}
    values: &lower_share
      lower_share: {of: gpu_memory_utilization, plus: -0.05, decimals: 2}
    # The step must cover the allocation, and leave a cache that still holds a full-length request.
    fix: &give_up_some_cache
      - - when: {wanted: '< 4% of total', kv_cache_gib: '> 15% of total', full_requests: '>= 2'}
          set: --gpu-memory-utilization={lower_share}
        - when: {wanted: '< 4% of total', kv_cache_gib: '> 15% of total', full_requests: '>= 2', gpu_memory_utilization: not known}
          set: --gpu-memory-utilization=0.85
    runbook: Graphs are captured after the cache is allocated, and can take a few GiB.
    examples:
      - text: 'RuntimeError: CUDA error: out of memory'
        frames: ['vllm/v1/worker/gpu_model_runner.py:capture_model']
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 20.00 MiB. GPU 0 has a total capacity of 44.39 GiB of which 7.44 MiB is free.'
        frames: ['vllm/v1/worker/gpu_model_runner.py:capture_model']
        facts: {kv_cache_gib: '20.1', full_requests: '9.5'}
        fix: [--gpu-memory-utilization=0.85]

  - name: oom_while_serving
    family: out_of_memory
    action: restart
    match:
      - text: *device_oom
        when: {phase: serving}
      - text: *device_oom
        frame: :(run_busy_loop|engine_step)$
    advice:
      - - {when: {wanted: '> 100% of free'}, say: 'A batch needed {wanted} more, and {free} was free.'}
        - A batch needed more device memory than vLLM measured at startup.
      - - Lower --gpu-memory-utilization from {gpu_memory_utilization} by about 0.05, or lower --max-num-batched-tokens or --max-num-seqs.
        - Lower --gpu-memory-utilization by about 0.05, or lower --max-num-batched-tokens or --max-num-seqs.
        - Lower --kv-cache-memory-bytes, which fixes the cache's size, or lower --max-num-batched-tokens or --max-num-seqs.
      - Prompt log-probabilities and large images are common triggers.
    values: *lower_share
    fix: *give_up_some_cache
    runbook: A restart brings the server back until the next such batch.
    examples:
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 864.00 MiB. GPU 1 has a total capacity of 44.39 GiB of which 97.44 MiB is free.'
        facts: {phase: serving, gpu_memory_utilization: '0.95', kv_cache_gib: '20.1', full_requests: '9.5'}
        advises: needed 864.00 MiB more
        fix: [--gpu-memory-utilization=0.9]
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 2.00 GiB. GPU 0 has a total capacity of 79.15 GiB of which 1.10 GiB is free. Including non-PyTorch memory, this process has 78.00 GiB memory in use. Of the allocated memory 49.00 GiB is allocated by PyTorch, and 1.20 GiB is reserved by PyTorch but unallocated.'
        facts: {phase: serving}
      - text: 'torch.OutOfMemoryError: CUDA out of memory.'
        frames: ['vllm/model_executor/models/fir.py:load_weights']
        facts: {phase: serving}
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 32.00 MiB. GPU 0 has a total capacity of 31.72 GiB of which 70.92 MiB is free.'
        facts: {phase: serving, gpu_memory_utilization: '0.9', kv_cache_gib: '1.2', full_requests: '1.1'}
        advises: more device memory than vLLM measured
        fix: []
      - text: 'torch.OutOfMemoryError: CUDA out of memory. Tried to allocate 864.00 MiB. GPU 1 has a total capacity of 44.39 GiB of which 97.44 MiB is free.'
        facts: {phase: serving, fixed_cache_size: "yes", kv_cache_gib: '20.1', full_requests: '9.5'}
        advises: Lower --kv-cache-memory-bytes
        fix: []

  - name: nccl_out_of_memory
    family: out_of_memory
    action: unknown
    match:
      - text: NCCL error
        after: NCCL WARN.*(Cuda failure.{0,8}out of memory|Failed to CUDA calloc)
    advice:
      - NCCL found no device memory for its buffers. Check that no other process holds the device.
      - - {when: {fixed_cache_size: known}, say: 'If none does, lower --kv-cache-memory-bytes.'}
        - {when: {phase: not setup|model_load}, say: 'If none does, lower --gpu-memory-utilization.'}
    runbook: NCCL allocates beside vLLM's share, and some of it only on first use.
    examples:
      - text: 'RuntimeError: NCCL error: unhandled cuda error'
        after: include/alloc.h:228 NCCL WARN Cuda failure 2 'out of memory'

  - name: allocator_nvml_assertion
    family: out_of_memory
    action: unknown
    match:
      - NVML_SUCCESS == r INTERNAL ASSERT FAILED.*CUDACachingAllocator
    advice:
      - PyTorch's allocator failed on a query of the GPU. On a MIG slice, that usually hides a lack of device memory.
      - - {when: {phase: model_load}, say: 'Use a quantized or smaller model, or a larger slice.'}
        - Lower --max-num-batched-tokens or --max-num-seqs, or use a larger slice. If the KV cache was allocated, lower --gpu-memory-utilization.
        - Lower --kv-cache-memory-bytes, --max-num-batched-tokens or --max-num-seqs, or use a larger slice.
      - Remove expandable_segments from PYTORCH_CUDA_ALLOC_CONF if it is set.
    runbook: PyTorch asks NVML for the figures of its out-of-memory message, and a MIG slice may not read them.
    examples:
      - 'RuntimeError: NVML_SUCCESS == r INTERNAL ASSERT FAILED at "c10/cuda/CUDACachingAllocator.cpp":1000'

  - name: allocation_in_kernel_failed
    family: out_of_memory
    action: unknown
    match:
      - \ARuntimeError. torch_call_dispatcher\( ?"aten::(new_)?(empty|zeros)
      - \ARuntimeError. aoti_torch_empty_strided\(.*API call failed
    advice:
      - A compiled kernel could not allocate a tensor. PyTorch's stable interface drops the reason, which is most likely a full device.
      - - {when: {phase: model_load}, say: 'Raise --tensor-parallel-size, or use a quantized or smaller model.'}
        - Lower --max-num-batched-tokens or --gpu-memory-utilization.
        - Lower --max-num-batched-tokens or --kv-cache-memory-bytes.
    runbook: A line on stderr just before it may give PyTorch's own error.
    examples:
      - text: 'RuntimeError: torch_call_dispatcher( "aten::new_empty", "", stack.data(), TORCH_ABI_VERSION) API call failed at stable/ops.h, line 933'
        facts: {phase: serving}

  - name: rocm_out_of_resources
    family: out_of_memory
    action: unknown
    match:
      - HSA_STATUS_ERROR_OUT_OF_RESOURCES
    advice:
      - The ROCm runtime could not get memory or a queue for a kernel. Check that no other process holds the GPU.
      - - If the KV cache was allocated, lower --gpu-memory-utilization.
        - Lower --kv-cache-memory-bytes.
      - If memory is free, check that the host's driver suits the image's ROCm.
    runbook: Kernels take scratch memory beside vLLM's share. The runtime's line often says how much was free.
    examples:
      - 'Queue aborting with error : HSA_STATUS_ERROR_OUT_OF_RESOURCES: The runtime failed to allocate the necessary resources.'

  - name: xpu_out_of_resources
    family: out_of_memory
    action: unknown
    match:
      - UR_RESULT_ERROR_OUT_OF_RESOURCES
    advice:
      - The Intel GPU ran out of memory or of another resource. Check with xpu-smi that no other process holds it, and reset it if an earlier run crashed.
      - If it is free, use a smaller model or a lower --max-num-batched-tokens, or update the driver.
    runbook: The runtime gives this one code for several limits.
    examples:
      - 'RuntimeError: level_zero backend failed with error: 40 (UR_RESULT_ERROR_OUT_OF_RESOURCES)'

  - name: tpu_hbm_exhausted
    family: out_of_memory
    action: change
    match:
      - text: RESOURCE_EXHAUSTED(?:.*memory space (?P<on_chip>vmem)|.*(?:hbm|HBM|[Aa]llocat))
        when: {on_chip: not known}
    advice:
      - - {when: {phase: model_load}, say: 'The weights do not fit in the TPU''s memory. Raise --tensor-parallel-size to use more chips, or use a quantized or smaller model.'}
        - The TPU's memory ran out. Lower --max-model-len, --max-num-batched-tokens or --gpu-memory-utilization, or raise --tensor-parallel-size to use more chips.
        - The TPU's memory ran out. Lower --kv-cache-memory-bytes or --max-num-batched-tokens.
    runbook: XLA reports this when it compiles or loads a program that does not fit beside the weights and the cache.
    examples:
      - 'RuntimeError: RESOURCE_EXHAUSTED: XLA:TPU compile permanent error. Ran out of memory in memory space hbm.'

  - name: neuron_out_of_memory
    family: out_of_memory
    action: change
    match:
      - nrt_tensor_allocate status=4|NRT_RESOURCE
    advice:
      - The Neuron device's memory ran out. Lower --max-model-len or --max-num-seqs, which size the KV cache, or raise --tensor-parallel-size to use more cores.
    runbook: The Neuron runtime prints a table of what holds the memory just before the error.
    examples:
      - 'RuntimeError: nrt_tensor_allocate status=4 message="Allocation Failure"'

  - name: ray_memory_monitor
    family: out_of_memory
    action: change
    match:
      - ray\.exceptions\.OutOfMemoryError|due to the node running low on memory
    advice:
      - - Ray ended a worker because the node's host memory ran low. Give the node or container more memory, or lower --cpu-offload-gb.
        - Ray ended a worker because the node's host memory ran low. Give the node or container more memory.
      - {when: {version: < 0.11}, say: Each worker also reserves --swap-space.}
    runbook: Ray's monitor acts at 95% of the host's memory by default. The device's memory is not the cause.
    examples:
      - 'ray.exceptions.OutOfMemoryError: Task was killed due to the node running low on memory.'

  - name: locked_memory_limit
    family: environment
    action: change
    match:
      - &rdma_refused 'ibv_(reg_mr|create_cq|create_qp)\w* failed.*Cannot allocate memory'
      - text: NCCL error
        after: *rdma_refused
    advice:
      - 'RDMA could not lock memory, usually because of the limit on it. Set `ulimit -l` to unlimited: --ulimit memlock=-1 in Docker, or the IPC_LOCK capability in Kubernetes. NCCL_IB_DISABLE=1 avoids RDMA, and costs speed across nodes.'
    runbook: The host need not be short of memory.
    examples:
      - "torch.distributed.DistBackendError: NCCL error: unhandled system error\nCall to ibv_reg_mr failed with error Cannot allocate memory"

  - name: host_memory
    family: out_of_memory
    action: change
    match:
      - '\Amemory allocation of \d+ bytes failed|LLVM ERROR: out of memory'
      - '\A(\S+\.)?(_Array)?MemoryError|std::bad_alloc|Cannot allocate memory|DefaultCPUAllocator: (can''t allocate|not enough) memory'
    advice:
      - The host's memory ran out, and not the device's. Raise the memory limit of the container or job, and check `ulimit -v`.
      - If --cpu-offload-gb or a KV cache in host memory is in use, make it smaller.
      - {when: {phase: not serving|model_load|engine_init}, say: 'If it fails in an import with memory to spare, a compiled package does not match this PyTorch.'}
    runbook: Mapping a weights file also fails in this way under a limit on virtual memory, or with `vm.overcommit_memory=2`.
    examples:
      - 'RuntimeError: unable to mmap 4976698672 bytes from file </models/a.safetensors>: Cannot allocate memory (12)'
      - MemoryError

  - name: device_out_of_memory
    family: out_of_memory
    action: unknown
    rank: general
    match:
      - *device_oom
    advice:
      - The device ran out of memory, and the log does not show in which step. Check that no other process holds it.
      - - If the weights had loaded, lower --gpu-memory-utilization or --max-num-seqs. If not, raise --tensor-parallel-size or use a quantized model.
        - Lower --kv-cache-memory-bytes, which fixes the cache's size, or lower --max-num-seqs.
    runbook: The traceback or the lines of the start are missing, and they would tell which of the entries above applies.
    examples:
      - 'torch.OutOfMemoryError: CUDA out of memory.'
