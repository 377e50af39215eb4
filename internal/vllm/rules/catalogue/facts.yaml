# The facts that the receiver supplies.
given: [
  version, accelerator, phase, device_monitor, exception, frame, plugin, raised_by, allowed, last_good_start,
  several_nodes, had_device, device_fault,
  tensor_parallel_size, pipeline_parallel_size, data_parallel_size, max_model_len, max_num_seqs, gpu_memory_utilization,
  enforce_eager, enable_prefix_caching, dtype, kv_cache_dtype, quantization,
]

# The facts that lines of a start give.
facts:
  - {text: '^Automatically detected platform (?P<accelerator>cuda|rocm|cpu|xpu|tpu|hpu)', source: vllm}
  # AMD's GPUs are a `cuda` device to PyTorch, so that value shows nothing.
  - {text: 'device_config=(?P<accelerator>cpu|npu|xpu|tpu|hpu)\b', source: vllm}
  - text: '\+rocm\d|Using ROCM_|Using ROCm|not supported on AMD GPUs|^\[aiter\]|HIP error|HIP out of memory|No HIP GPUs|hipError|Memory access fault by GPU|HSA_STATUS_ERROR|/opt/rocm|AMD_Instinct|^aiter/|^vllm/platforms/rocm'
    set: {accelerator: rocm}
  - text: '^Platform plugin ascend is activated|NPU out of memory|NPU function error|^(vllm_ascend|torch_npu)/'
    set: {accelerator: npu}
  - text: XPU out of memory|UR_RESULT_ERROR_
    set: {accelerator: xpu}
  - text: 'CUDA error|CUDA out of memory|NVIDIA|\[CUDA\]|^Using (FLASH_ATTN|FLASHINFER|Flash ?Attention|FlashInfer|XFormers)'
    set: {accelerator: cuda}
    weak: true
  - {text: '^Model loading took (?P<weights_gib>\d+(?:\.\d)?)\d* Gi?B', source: vllm}
  - {text: '^Loading model weights took (?P<weights_gib>\d+(?:\.\d)?)\d* GB', source: vllm, removed: 0.8.0}
  - {text: '^Available KV cache memory: (?P<kv_cache_gib>-?[\d.]+) GiB', source: vllm}
  - {text: '^model weights take .* reserved for KV Cache is (?P<reserved_kv_gib>[\d.]+)GiB', source: vllm, removed: 0.11.0}
  - {text: '^the current vLLM instance can use .* = (?P<budget_gib>[\d.]+)GiB', source: vllm, removed: 0.11.0}
  - {text: '^Free memory on device .* Desired GPU memory utilization is \([\d.]+, (?P<budget_gib>[\d.]+) GiB', source: vllm}
  - {text: '^Using (?:AttentionBackendEnum\.)?(?P<attention_in_use>[A-Z][A-Z0-9_]{3,40}) (?:attention backend|backend\.)'}
  - {text: '^Using (?P<attention_in_use>(?:Flash ?|Flex|Triton |Rocm |ROCmFlash|Aiter Flash )Attention|FlashInfer|FlashMLA|Triton MLA|XFormers|Torch SDPA) backend(?: on V1 engine)?\.'}
  - {text: 'as specified by kv_cache_memory_bytes', set: {fixed_cache_size: "yes"}, source: vllm}
  - {text: '^Maximum concurrency for [\d,]+ tokens per request: (?P<full_requests>[\d.]+)x', source: vllm}
  - {text: '\bnnodes(?:'': |=)(?P<nodes>\d+)'}
  - {text: 'distributed_init_method=tcp://127\.0\.0\.1:', set: {meets_on_loopback: "yes"}}
  - {text: '\bload_format(?:'': ''|=)(?P<forced_format>pt|safetensors|mistral|npcache)\b'}
  - {text: '^Using max model len (?P<max_model_len>\d+)', source: vllm}
  - {text: '^Chunked prefill is enabled with max_num_batched_tokens=(?P<max_num_batched_tokens>\d+)', source: vllm}
  - {text: '(?:version|LLM engine \(v) ?\d\S*\.dev\d', set: {development_build: "yes"}}
  - {text: '^Resolved architecture: (?P<architecture>\w+)', source: vllm}

monitors: {cuda: nvidia-smi, rocm: amd-smi, npu: npu-smi info, xpu: xpu-smi, hpu: hl-smi}
