# The KV cache cannot hold what the settings ask for. Files are tried in the order of their names.
when: {phase: not serving}
causes:
  - name: cpu_cache_too_small
    family: kv_cache_too_small
    action: change
    match:
      - text: To serve at least one request.*estimated maximum model length is (?P<fits>\d+)
        when: {accelerator: cpu}
        source: vllm
      - text: To serve at least one request|No available memory for the cache blocks
        when: {accelerator: cpu}
        source: vllm
      - Try increasing `VLLM_CPU_KVCACHE_SPACE`
    advice:
      - The KV cache in host memory is too small for one full-length request.
      - - {when: &useful_length {fits: '>= 512'}, say: 'Set --max-model-len to {fits} or less, or raise VLLM_CPU_KVCACHE_SPACE (in GiB).'}
        - Raise VLLM_CPU_KVCACHE_SPACE (in GiB), or lower --max-model-len.
        - Give the cache more host memory, or lower --max-model-len.
    fix: {when: *useful_length, set: '--max-model-len={fits}'}
    runbook: On the CPU back end, `VLLM_CPU_KVCACHE_SPACE` sets the cache's size. Recent versions use `--gpu-memory-utilization` when it is unset.
    examples:
      - text: 'ValueError: No available memory for the cache blocks.'
        facts: {accelerator: cpu}
        advises: VLLM_CPU_KVCACHE_SPACE
      - text: 'ValueError: To serve at least one request, more KV cache is needed. Based on the available memory, the estimated maximum model length is 1024.'
        facts: {accelerator: cpu}
        fix: [--max-model-len=1024]

  - name: context_exceeds_cache
    family: kv_cache_too_small
    action: change
    match:
      - text: To serve at least one request(?:.*max seq len \((?P<length>\d+)\), \((?P<needed>[\d.]+) GiB KV cache is needed.*memory \((?P<available>[\d.]+) GiB\))?(?:.*estimated maximum model length is (?P<fits>\d+))?
        source: vllm
      - text: max seq len \((?P<length>\d+)\) is larger than the maximum number of tokens that can be stored in KV cache \((?P<fits>\d+)\)
        removed: 0.11.0
        source: vllm
    advice:
      - - One request of {length} tokens needs {needed} GiB of KV cache, and {available} GiB is left after the weights.
        - The KV cache cannot hold one request of {length} tokens.
        - The KV cache cannot hold one full-length request.
      - - {when: {fits: '< 512'}, say: 'Only {fits} tokens fit, so a lower --max-model-len is of little use.'}
        - Set --max-model-len to {fits} or less.
        - Lower --max-model-len.
      - - {when: {fixed_cache_size: known}, say: 'To keep the length, raise --kv-cache-memory-bytes, which fixes the cache''s size.'}
        - {when: {gpu_memory_utilization: '>= 0.95'}, say: 'To keep the length, raise --tensor-parallel-size.'}
        - To keep the length, raise --gpu-memory-utilization from {gpu_memory_utilization}, or --tensor-parallel-size.
        - To keep the length, raise --gpu-memory-utilization or --tensor-parallel-size.
    fix: {when: *useful_length, set: '--max-model-len={fits}'}
    runbook: '`--max-model-len` defaults to the model''s maximum, which is often far more than clients need. `--kv-cache-dtype fp8` halves the cache''s cost on GPUs that support it.'
    examples:
      - text: 'ValueError: To serve at least one request with the model''s max seq len (131072), (16.00 GiB KV cache is needed, which is larger than the available KV cache memory (5.20 GiB). Based on the available memory, the estimated maximum model length is 42592.'
        advises: Set --max-model-len to 42592 or less
        fix: [--max-model-len=42592]
      - text: 'ValueError: The model''s max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (14208).'
        advises: '14208'
      - text: 'ValueError: To serve at least one request, more KV cache is needed.'
        facts: {fixed_cache_size: "yes"}
        advises: raise --kv-cache-memory-bytes
      - text: 'ValueError: The model''s max seq len (32768) is larger than the maximum number of tokens that can be stored in KV cache (48).'
        fix: []

  - name: no_room_for_cache
    family: kv_cache_too_small
    action: change
    match:
      - text: No available memory for the cache blocks
        source: vllm
      - text: Cannot auto-fit max_model_len
        source: vllm
    advice:
      - - The weights ({weights_gib} GiB) and the warm-up leave no memory for the KV cache.
        - The weights and the warm-up leave no memory for the KV cache.
      - - {when: {fixed_cache_size: known}, say: 'Raise --kv-cache-memory-bytes, which fixes the cache''s size.'}
        - {when: {gpu_memory_utilization: '>= 0.95'}, say: 'Raise --tensor-parallel-size, or use a quantized checkpoint.'}
        - Raise --gpu-memory-utilization from {gpu_memory_utilization}, or raise --tensor-parallel-size, or use a quantized checkpoint.
        - Raise --gpu-memory-utilization or --tensor-parallel-size, or use a quantized checkpoint.
      - A lower --max-num-batched-tokens, --max-num-seqs or --max-model-len makes the warm-up smaller.
      - {when: {version: < 0.9.1}, say: Check that no other process holds the device.}
    runbook: vLLM takes its share of the device, subtracts the weights and the peak of a trial batch, and gives the rest to the cache. Older versions also subtract what other processes hold.
    examples:
      - text: 'ValueError: No available memory for the cache blocks. Try increasing `gpu_memory_utilization` when initializing the engine.'
        facts: {weights_gib: '14.9', gpu_memory_utilization: '0.5'}
        advises: from 0.5

  - name: mamba_cache_too_small
    family: kv_cache_too_small
    action: change
    match:
      - text: max_num_seqs \((?P<sequences>\d+)\) exceeds available Mamba cache blocks \((?P<blocks>\d+)\)
        source: vllm
      - type: AssertionError
        raised_in: assert num_cache_lines >= batch
    advice:
      - - Each running request needs one block of Mamba cache, and there are {blocks} for {sequences} requests. Set --max-num-seqs to {blocks} or less, or raise --gpu-memory-utilization.
        - Each running request needs one block of Mamba cache, and there are {blocks} for {sequences} requests. Set --max-num-seqs to {blocks} or less, or raise --kv-cache-memory-bytes.
        - The Mamba cache has fewer blocks than the largest captured batch has requests. Lower --max-num-seqs or --max-cudagraph-capture-size, or raise --gpu-memory-utilization.
        - The Mamba cache has too few blocks. Lower --max-num-seqs, or raise --gpu-memory-utilization.
        - The Mamba cache has too few blocks. Lower --max-num-seqs, or raise --kv-cache-memory-bytes.
    fix: {when: {blocks: '> 0'}, set: '--max-num-seqs={blocks}'}
    runbook: Hybrid models keep a fixed state for each request, beside the KV cache.
    examples:
      - text: 'ValueError: max_num_seqs (1024) exceeds available Mamba cache blocks (310). Each decode sequence requires one Mamba cache block.'
        fix: [--max-num-seqs=310]
      - text: AssertionError
        frames: ['vllm/model_executor/layers/mamba/ops/causal_conv1d.py:causal_conv1d_update']
        source: assert num_cache_lines >= batch
        advises: --max-cudagraph-capture-size
