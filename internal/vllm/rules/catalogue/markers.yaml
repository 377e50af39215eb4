# Kinds of error that decide what a traceback means. Each has matches in the form that causes use.
markers:
  # The engine is dead or did not start, and the exception says no more.
  engine_gone:
    - type: EngineDeadError$
    - {type: ^RuntimeError$, text: Engine core initialization failed, source: vllm}
    - {type: ^RuntimeError$, text: 'Engine process failed to start|Engine loop has died|Engine process \(pid', source: vllm, removed: 0.11.0}
    - {text: '^RuntimeError: Process .*\) died with exit code', source: vllm}
    - {text: '^RuntimeError: Engine core process \S+ died unexpectedly', source: vllm}
    - {text: '^RuntimeError: API server process \S+ exited \(code=', source: vllm}

  # A consequence or a wrapper of another exception.
  echo:
    - type: ^$|CancelledError|ExceptionGroup|EngineGenerateError|ChildProcessError|ClientClosedError|^EOFError|RayTaskError|ChildFailedError|^SystemExit$
    - '\A[\w.]+: cancelled\z|Caught handled exception|Event loop is closed|is not initialized in the world group map|ZMQError: (Operation not supported|Socket operation on non-socket|Context was terminated)'
    - {text: 'WorkerProc initialization failed|Executor failed|Error raised in subprocess', source: vllm}

  # A failed look-up, which says less than the error that code raises in its place.
  lookup:
    - type: ^(KeyError|IndexError|StopIteration)$

  # How Python delivers Ctrl-C or SIGTERM.
  interrupt:
    - type: KeyboardInterrupt$
    - '\ASystemExit(: (0|2|15))?\z'

  # The text before a traceback says that only one request failed.
  request_error:
    - \AException in ASGI application
    - '(?s)\AError in [^'']*(preprocessing|stream generator|chat template|multi-modal|tool|parser|request)'

  # The error itself, or its frames, show that it is one request's. A paste often lacks the text before the traceback.
  in_request:
    - frame: '^(uvicorn/protocols/|fastapi/routing)|^vllm/entrypoints/\S*serving\S*\.py:(create_|_preprocess|_validate|_normalize|render|\w+_generator)'
    - VLLMValidationError|This model's maximum context length is

  # A chat was refused because the model has no template.
  no_chat_template:
    - {text: '\AAs of transformers v4\.44, default chat template is no longer allowed', source: vllm}
    - '\ACannot use (chat template functions|apply_chat_template\(\)) because tokenizer\.chat_template is not set'

  # A line or an error that only a start gives.
  of_start:
    - (EngineCore|WorkerProc|Engine process) failed to start|(Engine core|WorkerProc) initialization failed|validation errors? for \w+Config
    - '\AValueError: (Free memory on device|To serve at least one request|No available memory for the cache|User-specified max_model_len|Model architectures|The checkpoint you are trying to load)'

  # The text before a traceback says that the server goes on without something, or its frames are of the clean-up at exit.
  harmless:
    - \AException ignored |\A--- Logging error
    - {text: '\AFailed to import Triton kernels|\AError retrieving safetensors', source: vllm}
    - '\A(Cannot|[Uu]nable to) (save|load) (aot|AOT)'
    - frame: 'weakref\.py:(_exitfunc|__call__)$|:__del__$|resource_tracker\.py'

  # A library prints it as if it had ended the program, and goes on. If the import does fail, another traceback follows.
  survived:
    - '\AAttributeError: _ARRAY_API not found'

  # A frame is in vLLM's own code, and not just in a folder that is named after it.
  in_vllm:
    - frame: '^vllm/(v1|engine|entrypoints|executor|worker|core|config|model_executor|models|attention|distributed|compilation|platforms|plugins|transformers_utils|tokenizers|multimodal|lora|utils|inputs|renderers|spec_decode|triton_utils|vllm_flash_attn|device_allocator|usage|third_party)[/.]'
    - frame: '^vllm/(__init__|scripts|envs|env_override|logger|sequence|_custom_ops)\.py|^vllm_ascend/|bin/vllm:'

  # A client that is installed with vLLM.
  other_program:
    - frame: '^vllm/(benchmarks/|entrypoints/cli/(benchmark/|openai\.py|collect_env\.py)).*:[a-z_]+$'
    - frame: (benchmark_serving\w*|backend_request_func)\.py

  # A frame that runs only while a server starts.
  starting:
    - frame: '^vllm/.*:(create_engine_config|create_model_config|from_engine_args|from_vllm_config|_?init_executor|init_device|_initialize_kv_caches|determine_available_memory|determine_num_available_blocks|wait_for_engine_startup|wait_for_ready|setup_server|init_app_state|launch_core_engines|_try_inspect_model_cls|_run_in_subprocess)$'
    - frame: '^vllm/(v1/)?worker/\w+\.py:load_model$'

  # A launch that ended in its imports or its arguments, before it printed a version.
  before_version:
    - frame: '\A(.*bin/vllm:.*\n|.*runpy.*\n|<frozen .*\n)*vllm/(__init__|scripts|entrypoints/cli/\w+)\.py:<module>(\z|\n([^v]|v[^l]|.*:<module>$))'
    - frame: '\A(.*runpy.*\n)*vllm/entrypoints/\S+:<module>\n(<frozen .*\n)*.*:<module>$'
    - frame: '^vllm/.*:(subparser_init|make_arg_parser|add_cli_args|validate_parsed_serve_args|parse_args)$'
    - frame: '\A.*bin/vllm:<module>\n(<frozen .*\n)*.*:<module>$'
    - {frame: '\A.*bin/vllm:<module>\z', type: ImportError|ModuleNotFoundError}
    - frame: '^vllm/entrypoints/cli/main\.py:main\n(<frozen .*\n)*vllm/.*:<module>$'

  # A program failed as it imported vLLM, before it called any of it. `([^v\n]|v[^l]).*` is a frame outside vLLM.
  # `python -m vllm...` also shows a <module> of vLLM, but none of another program before it.
  importing:
    - frame: '\A(([^v\n]|v[^l]).*\n)*([^v\n]|v[^l]).*:<module>\n(([^v\n]|v[^l]).*\n|vllm/__init__\.py:__getattr__\n)*vllm/.*:<module>$'

  # The error was raised by code that holds a request's text, which it may repeat with no quotes.
  handles_text:
    - raised_in: 'structured_output|guided_decoding|grammar|outlines|guidance|okenizer|jinja|chat|parser|harmony|serving|renderer|logits_process|input_process|preprocess'
    - raised_in: ' .*(prompt|text|content|decode\()'

  # A sentence of an error says what to do, and is not one that a library adds to every error.
  remedy:
    - '\A((Please|Try|Consider|Set|Use|Pass|Add|Run|Install|Increase|Reduce|Decrease|Lower|Disable|Enable|Unset|Remove|Upgrade|Specify|Either|Make sure|Ensure) |You (must|need to|should|can) ).{5,220}\z'
    - '\A.{0,120}[,;:] (please|try|consider|set|use|pass|install|increase|reduce|disable|upgrade) .{5,120}\z'
  boilerplate:
    - 'TORCH_LOGS|TORCHDYNAMO_VERBOSE|LAUNCH_BLOCKING|_DSA|TORCH_SHOW_CPP|NCCL_DEBUG|suppress this exception|stack ?trace|the logs?\b|report (this|an issue|it)|(open|file|raise) an? (issue|bug)|[=(]$'

# Errors that only quote another.
wrappers:
  - '(?s)\AWorker failed with error ''(?P<inner>.*?)('', please check the stack trace above.*)?\z'
  - '(?s)\ACall to \w+ method failed: (?P<inner>.*)'
  - '(?s)\AThe following operation failed in the TorchScript interpreter.*\n\w+Error: (?P<inner>[^\n]+)'

# While a server serves, quoted text and unusual words are taken out of errors, since they may be a client's.
# These openings are Python's and PyTorch's own words, with names from code, and stay as they are.
phrases:
  - '\AAs of transformers v4\.44, default chat template is no longer allowed'
  - '\A(type object |module )?''[\w.]+( object)?''( object)? has no attribute ''\w+''(\. Did you mean: ''\w+''\?)?'
  - '\A''_OpNamespace'' ''\w+'' object has no attribute ''\w+'''
  - '\A''[\w.]+'' object (is not (callable|iterable|subscriptable|reversible|a mapping)|cannot be interpreted as an integer|does not support item \w+)'
  - '\A''[<>=]+'' not supported between instances of ''[\w.]+'' and ''[\w.]+'''
  - '\Aunsupported operand type\(s\) for [^ ]+ ''[\w.]+'' and ''[\w.]+'''
  - '\A(argument|object) of type ''[\w.]+'' (is not iterable|has no len\(\))'
  - '\Aunhashable type: ''[\w.]+'''
  - '\Acan only concatenate \w+ \(not "[\w.]+"\) to \w+'
  - '\Acannot unpack non-iterable \w+ object'
  - '\A(too many|not enough) values to unpack \(expected \d+(, got \d+)?\)'
  - '\A\w+ indices must be integers( or slices)?(, not ''?\w+''?)?'
  - '\A\w+\(\) argument must be a string[a-z ,-]+, not ''\w+'''
  - '\A[\w.<>]+\(\) (got an unexpected keyword argument|got multiple values for argument) ''\w+_\w+'''
  - '\A[\w.<>]+\(\) missing \d+ required [a-z-]+ arguments?: ''\w+''((,|,? and) ''\w+'')*'
  - '\A[\w.<>]+\(\) takes (from \d+ to )?\d+ positional arguments? but \d+ (was|were) given'
  - '\Aname ''\w+'' is not defined'
  - '\A(cannot access local variable ''\w+'' where it is not associated with a value|local variable ''\w+'' referenced before assignment)'
  - '\ANo module named ''[\w.]+'''
  - '\Acannot import name ''\w+'' from ''[\w.]+'''
  - '\Ainvalid literal for int\(\) with base \d+: '
  - '\Acould not convert string to float: '
  - '\A''[\w-]+'' codec can''t (en|de)code (character|byte)s?'
  - '\Amaximum recursion depth exceeded( while calling a Python object| in comparison)?'
  - '\A(dictionary|[Ss]et|deque|OrderedDict) (changed size|mutated) during iteration'
  - '\Apop from (an )?empty \w+'
  - '\A(out of range integral type conversion attempted|can''t convert negative int to unsigned)'
  - '\A(Expecting (value|property name enclosed in double quotes|''.'' delimiter)|Unterminated string starting at|Extra data|Invalid control character at): line \d+ column \d+ \(char \d+\)'
  - '\A\[Errno -?\d+\] (No such file or directory|No space left on device|Permission denied|Operation not permitted|Disk quota exceeded|Read-only file system|Input/output error|Stale file handle|Too many open files|Cannot allocate memory|Resource temporarily unavailable|Bad file descriptor|Name or service not known|Temporary failure in name resolution|Network is unreachable|No route to host|Address already in use)?'
  - '\A''(chatcmpl|cmpl|embd|resp)[-_][0-9a-f-]+''\z'
  - '\A''[\w.]*layers\.\d+\.[\w.]+''\z'
  - '\Ashape ''\[[\d, -]{0,40}\]'' is invalid for input of size \d+'
  - '\AThe (expanded )?size of (the )?tensor (a )?\(\d+\) must match the (existing size|size of tensor b) \(\d+\) at non-singleton dimension \d+'
  - '\Amat1 and mat2 shapes cannot be multiplied \(\d+x\d+ and \d+x\d+\)'
  - '\Aindex -?\d+ is out of bounds for (axis|dimension) \d+ with size \d+'
  - '\Acould not broadcast input array from shape \([\d,]*\) into shape \([\d,]*\)'
  - '\Aprobability tensor contains either `inf`, `nan` or element < 0'
  - '\A"\w+" not implemented for ''\w+'''
  - '\AFailed to execute the model status=\d+ message='
  - '\ACUDA error: CUBLAS_STATUS_\w+ when calling `\w+'

# The packages that vLLM is built on. An error that comes through any other is said to come through that package.
libraries: [
  accelerate, aiohttp, aiter, anyio, apache_tvm_ffi, bitsandbytes, cloudpickle, compressed_tensors, cuda, cupy, cutlass, deep_gemm, depyf, fastapi,
  filelock, flash_attn, flashinfer, flax, fsspec, functorch, jax, jaxlib, pynvml.py, gguf, h11, hf_xet, httpcore, httpx, huggingface_hub, jinja2, llguidance, mistral_common, modelscope, msgspec,
  numba, numpy, nvidia_cutlass_dsl, openai_harmony, outlines, outlines_core, PIL, prometheus_client, psutil, pydantic, pydantic_core, pynvml, ray, regex,
  requests, safetensors, scipy, sentencepiece, starlette, sympy, tiktoken, tokenizers, torch, torch_npu, torch_xla, torchvision, tqdm, transformers,
  triton, triton_kernels, tvm_ffi, typing_extensions.py, urllib3, uvicorn, uvloop, vllm_flash_attn, xformers, xgrammar, yaml, zmq,
]
