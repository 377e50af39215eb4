# vLLM refused its arguments, or cannot run the model with them.
when: {phase: not serving}
causes:
  - name: bad_argument
    family: invalid_config
    action: change
    identity: [argument]
    match:
      - 'unrecognized arguments: (?P<argument>-[\w.-]{1,60})?'
    advice:
      - - This vLLM does not know the argument {argument}.
        - This vLLM does not know one of its arguments.
      - 'Remove or correct it: flags are renamed and dropped between versions. `vllm serve --help` in the same image lists them.'
    runbook: In the official image the entry point is the server itself, so a command that repeats `vllm serve` is refused too.
    examples:
      - text: 'ArgumentError: unrecognized arguments: --disable-log-requests'
        advises: --disable-log-requests

  - name: unknown_parser
    family: invalid_config
    action: change
    match:
      - text: invalid (?P<kind>tool call|reasoning) parser
        source: vllm
      - '(?P<kind>[Rr]easoning|[Tt]ool) parser ''\S+'' not found|argument --(?P<kind>reasoning|tool-call)-parser: invalid choice'
    advice:
      - - This vLLM has no {kind} parser of that name.
        - This vLLM has no parser of that name.
      - Choose one from the list in the message, or upgrade to a version that has it.
    runbook: A new model's parser arrives in the same release as the model, or in a plugin.
    examples:
      - 'KeyError: ''invalid tool call parser: fir (chose from { hermes,mistral })'''

  - name: memory_share_invalid
    family: invalid_config
    action: change
    match:
      - text: GPU memory utilization must be less than 1\.0\. Got (?P<given>\d+(?:\.\d+)?)
        removed: 0.11.1
        source: vllm
      - gpu_memory_utilization\s+Input should be less than or equal to 1(?:.*input_value=(?P<given>[\d.]+))?
    values:
      share: {of: given, times: 0.01, decimals: 2}
    advice:
      - --gpu-memory-utilization is a share between 0 and 1, and no percentage.
      - - {when: &percentage {given: '>= 10', share: '<= 0.95'}, say: 'Set it to {share}.'}
        - Set it to 0.9.
    fix:
      - - {when: *percentage, set: '--gpu-memory-utilization={share}'}
        - --gpu-memory-utilization=0.9
    runbook: A share close to 1 does not fit either, since the driver takes some memory first.
    examples:
      - text: 'ValueError: GPU memory utilization must be less than 1.0. Got 85.0.'
        fix: [--gpu-memory-utilization=0.85]
      - text: "ValidationError: 1 validation error for CacheConfig\ngpu_memory_utilization\n  Input should be less than or equal to 1 [type=less_than_equal, input_value=100.0, input_type=float]"
        fix: [--gpu-memory-utilization=0.9]

  - name: lora_rank_not_allowed
    family: invalid_config
    action: change
    match:
      - max_lora_rank \((?P<rank>\d+)\) must be one of
      - 'argument --max-lora-rank: invalid choice: ''?(?P<rank>\d+)'
      - max_lora_rank\s+Input should be .*input_value=(?P<rank>\d+)
    values: &allowed_rank
      allowed_rank: {of: rank, next_of: [8, 16, 32, 64, 128, 256, 320, 512]}
    advice:
      - - vLLM takes only some values for --max-lora-rank, and {rank} is none of them. Set it to {allowed_rank}, which also serves adapters of a lower rank.
        - vLLM serves no adapter of rank {rank}. Merge the adapter into the weights.
    fix: --max-lora-rank={allowed_rank}
    runbook: The limit sizes the adapters' buffers, and need not equal any adapter's rank.
    examples:
      - text: 'ValueError: max_lora_rank (24) must be one of (8, 16, 32, 64, 128, 256, 320, 512).'
        fix: [--max-lora-rank=32]

  - name: cpu_loras_too_few
    family: invalid_config
    action: change
    match:
      - text: max_cpu_loras \(\d+\) must be >= max_loras \((?P<needed>\d+)\)
        source: vllm
    advice:
      - Host memory must hold every adapter of a batch. Raise --max-cpu-loras to {needed} or more.
    fix: --max-cpu-loras={needed}
    runbook: Without the flag, it equals `--max-loras`.
    examples:
      - text: 'ValueError: max_cpu_loras (1) must be >= max_loras (4).'
        fix: [--max-cpu-loras=4]

  - name: log_level_unknown
    family: invalid_config
    action: change
    match:
      - text: '\AValueError: Unknown level: '
        frame: logging/config\.py
    advice:
      - Python knows no such log level. Set VLLM_LOGGING_LEVEL to INFO, or to DEBUG, WARNING or ERROR, in capitals. If VLLM_LOGGING_CONFIG_PATH names a file, correct the level there.
    fix: VLLM_LOGGING_LEVEL=INFO
    runbook: vLLM sets up its logging when it is imported, so this ends it before its first line.
    examples:
      - text: 'ValueError: Unknown level: ''VERBOSE'''
        frames: ['/usr/lib/python3.12/logging/config.py:configure_handler', '/usr/lib/python3.12/logging/__init__.py:_checkLevel']
        fix: [VLLM_LOGGING_LEVEL=INFO]

  - name: parser_unfit
    family: invalid_config
    action: change
    match:
      - text: '[Pp]arser could not locate .*tokens? in the tokenizer'
        frame: ^vllm/(?P<kind>reasoning)/
      - '[Pp]arser could not locate .*tokens? in the tokenizer'
    advice:
      - The parser is for another family of models, whose special tokens this tokenizer lacks.
      - - {when: {kind: reasoning}, say: 'Drop --reasoning-parser, or name the one that the model''s card gives.'}
        - Set --reasoning-parser and --tool-call-parser as the model's card says, or drop them.
    runbook: A model that does not think aloud needs no reasoning parser.
    examples:
      - text: 'RuntimeError: Fir reasoning parser could not locate think start/end tokens in the tokenizer!'
        frames: ['vllm/reasoning/fir_reasoning_parser.py:__init__']
        advises: Drop --reasoning-parser

  - name: bad_argument_value
    family: invalid_config
    action: change
    identity: [argument]
    match:
      - '(?:\A|argparse\.)ArgumentError: argument (?P<argument>--dtype): invalid choice: ''(?P<short_name>fp16|bf16|fp32)'''
      - '(?:\A|argparse\.)ArgumentError: (?:argument (?P<argument>[\w/-]{1,60}): )?'
    advice:
      - - The value of {argument} was refused.
        - The command line was refused.
      - - {when: {short_name: fp16}, say: Write it as float16.}
        - {when: {short_name: bf16}, say: Write it as bfloat16.}
        - {when: {short_name: fp32}, say: Write it as float32.}
        - Correct it as the message says, and check the shell's quoting of any JSON. `vllm serve --help` in the same image lists the choices.
    fix:
      - - {when: {short_name: fp16}, set: --dtype=float16}
        - {when: {short_name: bf16}, set: --dtype=bfloat16}
        - {when: {short_name: fp32}, set: --dtype=float32}
    runbook: An empty variable in a script leaves a flag without its value.
    examples:
      - text: 'ArgumentError: argument --dtype: invalid choice: ''fp16'''
        advises: --dtype
        fix: [--dtype=float16]

  - name: unknown_engine_argument
    family: invalid_config
    action: change
    identity: [argument]
    match:
      - (?:EngineArgs|LLM)\.__init__\(\) got an unexpected keyword argument '(?P<argument>\w+)'
    advice:
      - - The calling program passes {argument}, which this vLLM does not take.
        - The calling program passes an argument that this vLLM does not take.
      - Remove it, or install the vLLM version that the program was written for.
    runbook: Engine arguments are renamed and dropped between versions.
    examples:
      - text: 'TypeError: EngineArgs.__init__() got an unexpected keyword argument ''swap_space'''
        advises: swap_space

  - name: max_model_len_too_large
    family: invalid_config
    action: change
    match:
      - text: 'User-specified max_model_len \((?P<wanted>\d+)\) is greater(?: than the derived max_model_len \(\w+=(?P<limit>\d+))?'
        source: vllm
    advice:
      - - The model's context is {limit} tokens, and {wanted} were asked for. Set --max-model-len to {limit} or less.
        - Lower --max-model-len from {wanted} to the model's limit.
      - A longer context needs the RoPE scaling that the model's card gives.
    fix: --max-model-len={limit}
    runbook: '`VLLM_ALLOW_LONG_MAX_MODEL_LEN=1` lifts the check, but without scaling a longer request gives wrong output or a crash.'
    examples:
      - text: 'ValueError: User-specified max_model_len (200000) is greater than the derived max_model_len (max_position_embeddings=32768 or model_max_length=None in model''s config.json).'
        advises: to 32768 or less
        fix: [--max-model-len=32768]

  - name: model_type_unknown
    family: invalid_config
    action: change
    identity: [model_type]
    match:
      - (?:model type `(?P<model_type>[\w.-]+)` but )?Transformers does not recognize this architecture
    advice:
      - - The installed transformers does not know the model type {model_type}.
        - The installed transformers does not know this model's type.
      - Upgrade vLLM and transformers to versions released after the model.
    runbook: If the model's card names a special image or branch, its support is not released yet.
    examples:
      - text: 'ValueError: The checkpoint you are trying to load has model type `fir3` but Transformers does not recognize this architecture.'
        advises: fir3

  - name: architecture_removed
    family: invalid_config
    action: change
    match:
      - text: was supported in vLLM until v(?P<last>\d+\.\d+\.\d+)
        source: vllm
    advice:
      - - vLLM dropped this architecture after {last}. Use that version, or another model.
        - vLLM has dropped this architecture. Use an older version, or another model.
    runbook: The message names the last version that has it.
    examples:
      - text: 'ValueError: Model architecture FirForCausalLM was supported in vLLM until v0.10.2, and is not supported anymore.'
        advises: 0.10.2

  - name: architecture_unsupported
    family: invalid_config
    action: change
    identity: [name]
    match:
      - text: (?:Model architectures \['(?P<name>\w+)'.*)?are not supported for now
        source: vllm
      - text: The Transformers implementation of .* is not compatible with vLLM|Cannot find model module
        source: vllm
      - has no vLLM implementation and the Transformers implementation is not compatible
    advice:
      - - This vLLM does not support the architecture {name}.
        - This vLLM does not support the model's architecture.
      - Upgrade vLLM, or install the model's plugin. If the checkpoint is in its authors' own format, use its Hugging Face conversion.
    runbook: For a plain decoder that transformers knows, `--model-impl transformers` may work.
    examples:
      - text: 'ValueError: Model architectures [''FirForCausalLM''] are not supported for now. Supported architectures: []'
        advises: FirForCausalLM

  - name: remote_code_needed
    family: invalid_config
    action: change
    match:
      - (`|[a-z] )trust_remote_code=True|contains custom code which must be executed
    advice:
      - The model brings its own Python code. Review that code, then pass --trust-remote-code, and pin --revision.
    runbook: The flag runs the repository's code with the server's rights. A newer vLLM may support the model without it.
    examples:
      - 'ValueError: The repository m contains custom code which must be executed to correctly load the model. Please pass the argument `trust_remote_code=True`'

  - name: bfloat16_unsupported
    family: invalid_config
    action: change
    match:
      - text: Bfloat16 is only supported on GPUs(?:.*has compute capability (?P<capability>\d+\.\d))?
        source: vllm
    advice:
      - - This GPU has compute capability {capability}, and bfloat16 needs 8.0.
        - This GPU does not support bfloat16.
      - - {when: &overflows {architecture: Gemma2ForCausalLM|Gemma3ForCausalLM|Gemma3ForConditionalGeneration|Glm4ForCausalLM|Plamo2ForCausalLM}, say: 'This model overflows in float16, so pass --dtype float32, which doubles the weights'' size.'}
        - Pass --dtype half.
    fix:
      - - {when: *overflows, set: --dtype=float32}
        - --dtype=half
    runbook: A few models overflow in float16, and need `--dtype float32` or a newer GPU.
    examples:
      - text: 'ValueError: Bfloat16 is only supported on GPUs with compute capability of at least 8.0. Your Tesla T4 GPU has compute capability 7.5.'
        advises: '7.5'
        fix: [--dtype=half]

  - name: float16_unsupported
    family: invalid_config
    action: change
    match:
      - text: does not support float16
        source: vllm
    advice:
      - This model is not stable in float16. Pass --dtype auto, which takes bfloat16, or float32 on a GPU that lacks it.
    fix: --dtype=auto
    runbook: float32 doubles the memory that the weights take.
    examples:
      - text: 'ValueError: The model type ''gemma3'' does not support float16. Reason: Numerical instability.'
        fix: [--dtype=auto]

  - name: quantized_shard_size
    family: invalid_config
    action: change
    match:
      - text: not aligned with the quantized weight shape|not divisible by weight quantization block_|is not divisible by +(min_thread_[nk]|group_size)
        source: vllm
    advice:
      - - The quantized weights cannot be split into {tensor_parallel_size} parts of whole blocks.
        - The quantized weights cannot be split into parts of whole blocks.
      - - {when: {tensor_parallel_size: '1'}, say: Use a checkpoint with another group size or quantization.}
        - Lower --tensor-parallel-size, and use --pipeline-parallel-size for further devices.
      - {when: {tensor_parallel_size: not 1}, say: 'For a mixture of experts, --enable-expert-parallel avoids the split.'}
    runbook: Each device's part of a layer must be a multiple of the quantization's block or group size.
    examples:
      - 'ValueError: The output_size of gate''s and up''s weight = 192 is not divisible by weight quantization block_n = 128.'

  - name: heads_not_divisible
    family: invalid_config
    action: change
    match:
      - text: 'attention heads \((?P<heads>\d+)\) must be divisible by tensor parallel size(?: \((?P<tensor_parallel_size>\d+)\))?'
        source: vllm
      - type: AssertionError
        raised_in: '% (self\.)?(attn_)?tp_size|tp_size %|% tensor_model_parallel_world_size'
    values:
      size: {of: tensor_parallel_size, power_of_two_dividing: heads}
    advice:
      - - The model's {heads} attention heads cannot be split evenly. Set --tensor-parallel-size to {size}.
        - The model's heads cannot be split evenly. Choose a lower --tensor-parallel-size that divides its number of attention heads.
      - The size must also suit the KV heads and the vocabulary, as a power of two nearly always does. --pipeline-parallel-size can use any number of devices.
    fix: --tensor-parallel-size={size}
    runbook: '`num_attention_heads` and `num_key_value_heads` are in the model''s `config.json`. The size must divide the number of KV heads, or be a multiple of it.'
    examples:
      - text: 'ValueError: Total number of attention heads (28) must be divisible by tensor parallel size (8).'
        advises: --tensor-parallel-size to 4
        fix: [--tensor-parallel-size=4]
      - text: 'ValueError: Total number of attention heads (6) must be divisible by tensor parallel size (4).'
        fix: [--tensor-parallel-size=2]
      - text: AssertionError
        frames: ['vllm/model_executor/models/llama.py:__init__']
        source: assert self.total_num_kv_heads % tp_size == 0
        fix: []

  - name: layer_not_divisible
    family: invalid_config
    action: change
    match:
      - text: '\AAssertionError: (?P<width>\d+) is not divisible by (?P<parts>\d+)'
        frame: ^vllm/model_executor/layers/(?P<layer>vocab)_parallel_embedding\.py
      - '\AAssertionError: (?P<width>\d+) is not divisible by (?P<parts>\d+)\z'
      - type: AssertionError
        raised_in: :ensure_divisibility
    values:
      size: {of: parts, power_of_two_dividing: width}
    advice:
      - - {when: {layer: vocab}, say: 'The vocabulary, padded to {width} tokens, cannot be split into {parts} equal parts.'}
        - A layer with {width} heads or rows cannot be split into {parts} equal parts.
        - A layer cannot be split into equal parts.
      - - {when: &split_by_tensor_size {tensor_parallel_size: not < 100% of parts, parts: not < 100% of tensor_parallel_size}, say: 'Set --tensor-parallel-size to {size}.'}
        - Choose a lower --tensor-parallel-size.
      - --pipeline-parallel-size can use any number of devices.
    fix: {when: *split_by_tensor_size, set: '--tensor-parallel-size={size}'}
    runbook: The size must divide the heads, the layers' widths and the padded vocabulary, including those of a vision encoder.
    examples:
      - text: 'AssertionError: 32064 is not divisible by 5'
        frames: ['vllm/model_executor/layers/vocab_parallel_embedding.py:__init__', 'vllm/distributed/utils.py:ensure_divisibility']
        facts: {tensor_parallel_size: '5'}
        advises: vocabulary
        fix: [--tensor-parallel-size=4]
      - text: 'AssertionError: 4304 is not divisible by 32'
        facts: {tensor_parallel_size: '2'}
        fix: []

  - name: quantization_needs_newer_gpu
    family: invalid_config
    action: change
    match:
      - text: 'not supported for (?:'', '')?the current GPU\. Min(?:imum)? capability: (?P<needed>\d+).*Current capability: (?P<capability>\d+)'
        source: vllm
      - text: quantization is currently not supported in
        source: vllm
    advice:
      - - The checkpoint's quantization needs compute capability {needed}, and this GPU has {capability}.
        - This device does not support the checkpoint's quantization.
      - - {when: {needed: known}, say: 'Use a checkpoint in another format, or a newer GPU.'}
        - Use a checkpoint in another format, or see whether a newer vLLM supports this one here.
    runbook: 'vLLM writes a capability without its point: 75 is 7.5.'
    examples:
      - text: 'ValueError: The quantization method fp8 is not supported for the current GPU. Minimum capability: 80. Current capability: 75.'
        advises: needs compute capability 80

  - name: fp8_unsupported
    family: invalid_config
    action: change
    match:
      - fp8e4nv (data type is )?not supported|does not support fp8 kv-cache|_scaled_mm is only supported on CUDA devices
    advice:
      - This GPU or attention back end has no kernels for this FP8 type.
      - - {when: {kv_cache_dtype: auto}, say: 'Use a checkpoint that is not FP8, or a newer GPU.'}
        - Set --kv-cache-dtype auto, or use a checkpoint that is not FP8, or a newer GPU.
    fix: {when: {kv_cache_dtype: fp8|fp8_e4m3|fp8_e5m2, quantization: not fp8|compressed-tensors|modelopt}, set: --kv-cache-dtype=auto}
    runbook: On NVIDIA GPUs, FP8 arithmetic begins with compute capability 8.9.
    examples:
      - 'ValueError: type fp8e4nv not supported in this architecture. The supported fp8 dtypes are (''fp8e4b15'', ''fp8e5'')'
      - text: 'NotImplementedError: FlashAttention does not support fp8 kv-cache on this device.'
        facts: {kv_cache_dtype: fp8}
        fix: [--kv-cache-dtype=auto]

  - name: no_quantization_kernel
    family: invalid_config
    action: change
    match:
      - text: Failed to find a kernel that can implement the
        source: vllm
      - text: No \w+( \w+)? MoE backend|MoE backend .*does not support the deployment configuration
        source: vllm
    advice:
      - No kernel in this build runs the checkpoint's quantization on this device with these settings. Read the reasons in the message. Drop any setting that forces a back end, or use another checkpoint format or a newer vLLM.
    runbook: '`VLLM_LOGGING_LEVEL=DEBUG` prints why each back end was passed over.'
    examples:
      - 'NotImplementedError: No NvFp4 MoE backend supports the deployment configuration.'

  - name: quantization_dtype
    family: invalid_config
    action: change
    match:
      - text: 'is not supported for quantization method(?:.*Supported dtypes: \[torch\.(?P<supported>\w+))?'
        source: vllm
    advice:
      - The quantization does not work with this data type.
      - - Pass --dtype {supported}.
        - Pass a --dtype from the list in the message.
    fix: --dtype={supported}
    runbook: Some AWQ and GPTQ kernels work only in float16.
    examples:
      - text: 'ValueError: torch.bfloat16 is not supported for quantization method awq. Supported dtypes: [torch.float16]'
        advises: --dtype float16
        fix: [--dtype=float16]

  - name: quantization_mismatch
    family: invalid_config
    action: change
    match:
      - text: specified in the model config \((?P<method>[\w-]+)\) does not match the quantization method specified
        source: vllm
      - text: does not match the quantization method specified|Cannot find the config file for
        source: vllm
    advice:
      - - The checkpoint is quantized with {method}, and --quantization names another method. Set it to {method}, or drop the flag.
        - --quantization names another method than the checkpoint has. Drop the flag, so that vLLM reads the method from config.json, or use a checkpoint that was quantized in that way.
    fix: --quantization={method}
    runbook: Most methods need a checkpoint that is quantized already.
    examples:
      - 'ValueError: Cannot find the config file for awq'
      - text: 'ValueError: Quantization method specified in the model config (compressed-tensors) does not match the quantization method specified in the `quantization` argument (awq).'
        fix: [--quantization=compressed-tensors]

  - name: quantization_unknown
    family: invalid_config
    action: change
    match:
      - text: Unknown quantization method|Invalid quantization method
        source: vllm
    advice:
      - This vLLM does not know the quantization method. Upgrade vLLM or install the method's plugin, or use a checkpoint in one of the formats that the message lists.
    runbook: The method comes from `--quantization`, or from `quantization_config` in `config.json`.
    examples:
      - 'ValueError: Unknown quantization method: mxfp4. Must be one of [''awq'', ''gptq''].'

  - name: bitsandbytes_sharded
    family: invalid_config
    action: change
    match:
      - text: BitsAndBytes models with (tensor parallelism|TP)
        source: vllm
    advice:
      - A BitsAndBytes checkpoint cannot be split by tensor parallelism. Use --pipeline-parallel-size in place of --tensor-parallel-size, or another quantization.
    runbook: AWQ, GPTQ and FP8 checkpoints can be split.
    examples:
      - 'ValueError: Prequant BitsAndBytes models with tensor parallelism is not supported. Please try with pipeline parallelism.'

  - name: gguf_unsupported
    family: invalid_config
    action: change
    match:
      - GGUF model with architecture \S+ is not supported|Unknown gguf model_type|Architecture \S+ not supported
    advice:
      - This model's architecture cannot be loaded from GGUF. Use a safetensors checkpoint of it, such as an AWQ, GPTQ or FP8 one.
    runbook: GGUF support covers fewer architectures than vLLM itself.
    examples:
      - 'ValueError: GGUF model with architecture fir3 is not supported yet.'

  - name: rope_config
    family: invalid_config
    action: change
    match:
      - rope_scaling should have a 'rope_type' key|Unknown RoPE scaling type|`rope_scaling` must be a dictionary|Found conflicts between 'rope_type=|assert "factor" in rope_scaling
      - type: KeyError|AssertionError
        raised_in: rope_(scaling|parameters)
    advice:
      - This vLLM cannot read the model's RoPE settings. Upgrade vLLM and transformers, or correct rope_scaling in config.json or in your override.
    runbook: The keys changed between versions of `transformers`, so a checkpoint saved by a newer one can fail in an older server.
    examples:
      - text: 'KeyError: ''type'''
        frames: ['vllm/config.py:_get_and_verify_max_len']
        source: rope_type = rope_scaling["type"]

  - name: tool_parser_missing
    family: invalid_config
    action: change
    match:
      - text: --enable-auto-tool-choice requires
        source: vllm
    advice:
      - - --enable-auto-tool-choice needs a parser. Add --tool-call-parser with the name that the model's card gives.
        - Add the tool parser that the model's card names.
    runbook: Each family of models writes tool calls in its own format.
    examples:
      - 'TypeError: Error: --enable-auto-tool-choice requires --tool-call-parser'

  - name: chat_template_missing
    family: invalid_config
    action: change
    match:
      - text: appears path-like, but doesn't exist|looks like a file path, but it failed to be opened
        source: vllm
    advice:
      - The chat template's file does not exist. Correct --chat-template, or mount the file into the container.
    runbook: A relative path is read from the server's working directory.
    examples:
      - 'ValueError: The supplied chat template string (t.jinja) appears path-like, but doesn''t exist!'

  - name: batch_limit_too_small
    family: invalid_config
    action: change
    match:
      - text: max_num_batched_tokens \((?P<budget>\d+)\) (?:is smaller than max_model_len|must be greater than or equal to max_num_seqs) \((?P<needed>\d+)\)
        source: vllm
      - text: max_tokens_per_mm_item \((?P<needed>\d+)\) is larger than max_num_batched_tokens \((?P<budget>\d+)\)
        source: vllm
      - block_size \((?P<needed>\d+)\) must be <= max_num_batched_tokens \((?P<budget>\d+)\)
    advice:
      - One step may hold {budget} tokens, and the other settings need {needed}. Raise --max-num-batched-tokens to {needed} or more, or lower the limit that the message names.
    fix: --max-num-batched-tokens={needed}
    runbook: Without chunked prefill, a whole prompt must fit in one step.
    examples:
      - text: 'ValueError: max_num_batched_tokens (2048) is smaller than max_model_len (32768).'
        advises: to 32768 or more
        fix: [--max-num-batched-tokens=32768]

  - name: v1_unsupported
    family: invalid_config
    action: change
    match:
      - text: VLLM_USE_V1=(?P<forced>1) is not supported with|Using V[01] (Async)?LLM(Engine)?, but envs\.VLLM_USE_V1=
        removed: 0.11.1
        source: vllm
      - type: AssertionError
        raised_in: assert (not )?envs\.VLLM_USE_V1
    advice:
      - The environment forces an engine version that cannot run these settings.
      - - {when: &has_v0 {forced: known, version: < 0.11}, say: 'Unset VLLM_USE_V1 or set it to 0, or drop the feature that the message names.'}
        - Unset VLLM_USE_V1, or drop the feature that the message names.
        - Remove the variable that the message names.
    fix: {when: *has_v0, set: VLLM_USE_V1=0}
    runbook: The V0 engine is gone from 0.11.
    examples:
      - text: 'NotImplementedError: VLLM_USE_V1=1 is not supported with --kv-cache-dtype.'
        facts: {version: 0.9.1}
        advises: Unset VLLM_USE_V1
        fix: [VLLM_USE_V1=0]

  - name: attention_backend_unfit
    family: invalid_config
    action: change
    match:
      - text: No valid attention backend found|Selected backend \S+ is not valid for this configuration
        source: vllm
      - Head size \d+ is not supported|Sinks are only supported|Cannot use FA version|Unsupported FA version|Invalid attention backend|flash attention build does not support
    advice:
      - The attention back end cannot run this model on this device with these settings.
      - - Drop or change --attention-backend.
        - Unset or change VLLM_ATTENTION_BACKEND.
      - If none was forced, drop the setting that the message objects to, such as the KV cache's type or block size, or try a newer vLLM.
    runbook: The message gives each back end's reason. Some models have kernels only for recent GPUs.
    examples:
      - text: 'AssertionError: Sinks are only supported in FlashAttention 3'
        facts: {version: 0.10.2}
        advises: VLLM_ATTENTION_BACKEND
      - text: 'ValueError: No valid attention backend found for cuda with AttentionSelectorConfig(head_size=576).'
        facts: {version: 0.19.0}
        advises: --attention-backend

  - name: pipeline_unsupported
    family: invalid_config
    action: change
    match:
      - text: Pipeline parallelism is (not|only) supported
        source: vllm
    advice:
      - This model cannot be split by pipeline parallelism. Use --tensor-parallel-size in place of --pipeline-parallel-size.
    runbook: Each model's code has to support it.
    examples:
      - 'NotImplementedError: Pipeline parallelism is not supported for this model.'

  - name: wrong_runner
    family: invalid_config
    action: change
    match:
      - text: This model does not support (`--runner|the '\w+' task)|Embedding models do not support
        source: vllm
      - This model does not support the '\w+' task
    advice:
      - The model cannot do the kind of work that was asked for.
      - - Set --runner auto, or use a model that can do that work.
        - Set --task auto, or choose one from the message.
    fix: [[--runner=auto, --task=auto]]
    runbook: A model either generates text or pools it into embeddings and scores.
    examples:
      - text: 'ValueError: This model does not support `--runner generate`.'
        fix: [--runner=auto]

  - name: draft_vocabulary_differs
    family: invalid_config
    action: change
    match:
      - text: Target and draft model should have the same vocabulary size
        source: vllm
      - type: AssertionError
        raised_in: spec_decode\S*:_vocab_size
    advice:
      - The draft model's vocabulary has another size than the target's. Use a draft model with the same tokenizer and vocab_size, or n-gram drafting.
    runbook: Sizes of one family of models can pad their vocabularies differently.
    examples:
      - 'ValueError: Target and draft model should have the same vocabulary size.'

  - name: speculative_config
    family: invalid_config
    action: change
    match:
      - text: Speculative decoding with draft model is not supported
        removed: 0.15.0
        source: vllm
      - (ValueError|ValidationError|NotImplementedError)(?s:.*)(num_speculative_tokens|for SpeculativeConfig|Unsupported speculative method)
    advice:
      - The settings for speculative decoding do not suit this model or version.
      - - Correct --speculative-config as the message says, or remove it.
        - Correct them as the message says, or remove them.
    runbook: The method, the draft model and the number of tokens must fit each other and the target model.
    examples:
      - 'ValueError: num_speculative_tokens was provided but without speculative model.'

  - name: lora_rank_too_large
    family: invalid_config
    action: change
    match:
      - text: LoRA rank (?P<rank>\d+) is greater than max_lora_rank
        source: vllm
    advice:
      - - An adapter has rank {rank}. Set --max-lora-rank to {allowed_rank}, the lowest value that vLLM allows for it.
        - An adapter has rank {rank}, which is more than vLLM serves. Merge it into the weights.
    values: *allowed_rank
    fix: --max-lora-rank={allowed_rank}
    runbook: A higher limit takes more device memory for each adapter.
    examples:
      - text: 'ValueError: LoRA rank 64 is greater than max_lora_rank 16.'
        advises: to 64
        fix: [--max-lora-rank=64]
      - text: 'ValueError: LoRA rank 24 is greater than max_lora_rank 16.'
        fix: [--max-lora-rank=32]
      - text: 'ValueError: LoRA rank 1024 is greater than max_lora_rank 16.'
        advises: Merge it
        fix: []

  - name: swap_space_too_large
    family: invalid_config
    action: change
    match:
      - text: Too large swap space
        removed: 0.18.0
        source: vllm
    advice:
      - The workers' swap space would take most of the host's memory.
      - - 'Set --swap-space to 0, or lower it: it is in GiB for each worker.'
        - Lower the swap space.
    fix: --swap-space=0
    runbook: The V1 engine does not use it, and V0 only for requests with several samples.
    examples:
      - text: 'ValueError: Too large swap space. 16.00 GiB out of the 15.50 GiB total CPU memory is allocated for the swap space.'
        facts: {version: 0.10.2}
        advises: --swap-space
        fix: [--swap-space=0]

  - name: vllm_port_is_a_uri
    family: invalid_config
    action: change
    match:
      - text: VLLM_PORT .* appears to be a URI
        source: vllm
      - 'invalid literal for int\(\) with base 10: ''tcp://'
    advice:
      - 'Kubernetes set VLLM_PORT to an address, because a Service is named vllm. Set VLLM_PORT in the pod to a free port, such as 29600. Renaming the Service cures it too, as does `enableServiceLinks: false`.'
    fix: VLLM_PORT=29600
    runbook: Kubernetes gives each pod variables that are named after the Services in its namespace, unless the pod sets them itself. `VLLM_PORT` is the first port for vLLM's own processes, and not the API's.
    examples:
      - text: 'ValueError: VLLM_PORT ''tcp://10.0.0.7:8000'' appears to be a URI. This may be caused by a Kubernetes service discovery issue'
        fix: [VLLM_PORT=29600]

  - name: allocator_conflict
    family: invalid_config
    action: change
    match:
      - text: is incompatible with PYTORCH_CUDA_ALLOC_CONF
        source: vllm
      - text: Expandable segments are not compatible with memory pool
        source: vllm
        removed: 0.21.0
    advice:
      - Sleep mode and some KV connectors cannot work with PyTorch's expandable segments. Turn expandable_segments off in PYTORCH_CUDA_ALLOC_CONF.
    fix: PYTORCH_CUDA_ALLOC_CONF=expandable_segments:False
    runbook: PyTorch's message about a lack of memory suggests that setting, so it is often left in an environment.
    examples:
      - text: 'AssertionError: Expandable segments are not compatible with memory pool.'
        fix: ['PYTORCH_CUDA_ALLOC_CONF=expandable_segments:False']

  - name: device_ids_not_numbers
    family: invalid_config
    action: change
    match:
      - 'invalid literal for int\(\) with base 10: ''(MIG|GPU)-'
    advice:
      - This vLLM reads the visible devices as numbers, and they are given as UUIDs. Set CUDA_VISIBLE_DEVICES to indexes, or upgrade vLLM.
    runbook: Schedulers give UUIDs for MIG slices. Inside a job that has one slice, its index is 0.
    examples:
      - 'ValueError: invalid literal for int() with base 10: ''MIG-5c1e'''

  - name: ranks_differ
    family: invalid_config
    action: change
    match:
      - text: Configuration mismatch detected for engine|Remote engine \S+ must (not )?use --headless
        source: vllm
    advice:
      - The data-parallel nodes were started with settings that do not fit each other. Give all the same model and arguments, but for their ranks.
      - Use --headless only as the message says.
    runbook: Settings that change the collectives must be equal on every rank.
    examples:
      - 'RuntimeError: Configuration mismatch detected for engine 1.'

  - name: address_not_local
    family: invalid_config
    action: change
    match:
      - (ZMQError|bind).*[Cc]annot assign requested address
      - text: Cannot assign requested address
        raised_in: bind
      - text: Cannot assign requested address
        when: {frame: not known}
    advice:
      - The server was told to listen on an address that this host does not have. Correct --host or VLLM_HOST_IP. In a container, use 0.0.0.0 for the API.
      - {when: {data_parallel_size: '> 1'}, say: Check --data-parallel-address too.}
    runbook: A public or a Service's address is not one of the host's own interfaces.
    examples:
      - 'OSError: [Errno 99] Cannot assign requested address'

  - name: mistral_format_mixed
    family: invalid_config
    action: change
    match:
      - MistralTokenizer' object has no attribute|MistralTokenizer for argument tokenizer
    advice:
      - Mistral's own tokenizer is used with code that expects Hugging Face's.
      - - Set --tokenizer-mode, --config-format and --load-format all to mistral, or none of them.
        - Use Mistral's format for the tokenizer, the config and the weights, or for none of them.
    runbook: Mistral's repositories hold the model in two formats, which do not mix.
    examples:
      - 'AttributeError: ''MistralTokenizer'' object has no attribute ''init_kwargs'''

  - name: quantization_scheme_unsupported
    family: invalid_config
    action: change
    rank: general
    match:
      - type: ValueError|NotImplementedError|AssertionError|RuntimeError
        raised_in: ^vllm/model_executor/layers/quantization/\S+:(__init__|from_config|create_weights|_?get_\w+|_?(check|verify|validate)\w*)\b
    advice:
      - This vLLM does not support the way in which the checkpoint is quantized, on this device and with these settings. Try a newer vLLM, or a checkpoint with another scheme.
    runbook: The error came from the code that reads `quantization_config` and picks the kernels.
    examples:
      - text: 'NotImplementedError: No compressed-tensors compatible scheme was found.'
        frames: ['vllm/model_executor/layers/quantization/compressed_tensors/compressed_tensors.py:_get_scheme_from_parts']

  - name: model_config_unexpected
    family: invalid_config
    action: change
    rank: general
    match:
      - text: 'AttributeError: ''\w+Config'' object has no attribute|Unrecognized configuration class|Invalid type of HuggingFace'
        frame: ^(vllm/(model_executor/models|transformers_utils|multimodal)|transformers)/(?:.*(?:\n[^/].*)*)\z
    advice:
      - The model's config.json is not what this vLLM and transformers expect. Use the versions that the model's card names, or upgrade both. If you saved the model yourself, compare its config.json with the base model's.
    runbook: A new version of a model often changes its configuration before vLLM follows.
    examples:
      - text: 'AttributeError: ''FirConfig'' object has no attribute ''head_dim'''
        frames: ['vllm/model_executor/models/fir.py:__init__']

  - name: setting_demanded
    family: invalid_config
    action: change
    rank: general
    identity: [variable, switch]
    match:
      - text: '[.,:] +(?:[Pp]lease (?:try )?(?:set|setting|use|using|pass)|Set|Use|Pass|Try setting) `?(?:(?P<variable>VLLM_(?:USE|ENABLE|DISABLE|ATTENTION|ROCM)_\w+)=(?P<value>\w+)|--(?P<switch>(?:enable|disable|no|enforce)-[a-z-]+))`?(?: instead| to [a-z ]+)?\.?\z'
        when: {raised_by: vllm|vllm_ascend, phase: setup|model_load|engine_init|api_server}
    advice:
      - vLLM refused to start with these settings, and it will do so until they change.
    fix: [['{variable}={value}', '--{switch}']]
    runbook: The error names one setting as its remedy, and the fix repeats it.
    examples:
      - text: 'ValueError: Fir models need another layout of the cache. Please try setting VLLM_ATTENTION_BACKEND=FLASHINFER'
        frames: ['vllm/v1/worker/gpu_model_runner.py:check_layout']
        source: raise ValueError(
        facts: {phase: engine_init, version: 0.10.2}
        fix: [VLLM_ATTENTION_BACKEND=FLASHINFER]
      - text: 'ValueError: Fir models cannot share prefixes. Pass --no-enable-prefix-caching.'
        frames: ['vllm/config/vllm.py:__post_init__']
        source: raise ValueError(
        facts: {phase: setup}
        fix: [--no-enable-prefix-caching]

  - name: features_conflict
    family: invalid_config
    action: change
    rank: general
    match:
      - text: (not supported|not compatible|incompatible|cannot be used) (together )?with|(does not|doesn't|do not) (yet )?support|not (yet )?supported
        type: ValueError|ValidationError|NotImplementedError|AssertionError
        raised_in: ^(vllm|vllm_ascend|pydantic)/
        when: {phase: known}
      # PyTorch's own errors about a tensor come from vLLM's frames too, but from no `raise`.
      - text: (not supported|not compatible|incompatible|cannot be used) (together )?with|(does not|doesn't|do not) (yet )?support|not (yet )?supported
        type: RuntimeError
        raised_in: ^(vllm|vllm_ascend|pydantic)/\S+( ?$| raise )
        when: {phase: known}
      - text: '\ANotImplementedError: .'
        raised_in: ^(vllm|vllm_ascend)/
        when: {phase: known}
    advice:
      - vLLM does not support this combination of model, device and settings. Turn off or change the feature that the message names, or try a newer vLLM.
    runbook: The supported combinations grow from release to release.
    examples:
      - text: 'ValueError: Async scheduling is not supported with pipeline parallelism.'
        frames: ['vllm/config/vllm.py:__post_init__']
        facts: {phase: setup}

  - name: setting_refused
    family: invalid_config
    action: change
    rank: general
    match:
      - validation errors? for \w+Config
      - type: ValueError|NotImplementedError|AssertionError
        raised_in: ^vllm/(config[/.]|engine/arg_utils|entrypoints/(cli/|openai/cli_args)|utils/argparse_utils|envs\.py)
      - type: ValueError
        raised_in: ^(vllm|vllm_ascend)/\S+ raise ValueError
        when: {phase: setup}
      - text: (Pass|pass|Use|use|Set|set|disable|remove|with|requires) `?--[a-z]
        raised_in: ^(vllm|vllm_ascend)/\S+ (raise|assert)\b
        when: &starting {phase: setup|model_load|engine_init|api_server}
      - text: '\A(ValueError|RuntimeError|AssertionError|TypeError): .'
        raised_in: ^(vllm|vllm_ascend)/\S+:(_?(verify|validate|check)_\w+|__post_init__) (raise|assert)\b
        when: *starting
    advice:
      - vLLM refused a setting or the model's configuration. Correct what the message names, and compare the arguments and the image with those of the last good start.
    runbook: The error came from the code that checks the configuration, and no entry above fits it.
    examples:
      - text: 'ValueError: max_loras (0) must be >= 1.'
        frames: ['vllm/config/lora.py:__post_init__']
      - text: 'RuntimeError: The block size must be a multiple of 16.'
        frames: ['vllm/v1/worker/gpu_worker.py:initialize_from_config', 'vllm/v1/attention/backends/fir.py:_validate_block_size']
        source: raise RuntimeError(

  - name: model_source_invalid
    family: invalid_config
    action: change
    rank: symptom
    match:
      - text: Invalid repository ID or local directory
        source: vllm
      - Can't load the configuration of|(401|404) Client Error|Client error '40[14]|LocalEntryNotFoundError
    advice:
      - vLLM found no model under this name. Correct the name or the path, and check the volume's mount. For a model on the hub, check that the node can reach it and that HF_TOKEN may read it.
    runbook: vLLM says this for any failure to read `config.json`. The receiver names the real one when the log has it.
    examples:
      - 'ValueError: Invalid repository ID or local directory specified: ''example-org/fir-8b''.'
