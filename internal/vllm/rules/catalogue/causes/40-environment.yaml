# The image or the host lacks something.
causes:
  - name: shared_memory_too_small
    family: environment
    action: change
    match:
      - text: Insufficient space in \S+ (?P<needed>[\d.]+) MiB required, (?P<free>[\d.]+) MiB free
        source: vllm
      - (creating|extend|attaching to) (shared memory segment )?/dev/shm/|/dev/shm.*No space left|No space left.*/dev/shm
      - unable to (write to|allocate shared memory.* for) file </torch_
      - text: No space left on device
        raised_in: multiprocessing/(synchronize|shared_memory)\.py
      - text: NCCL error
        after: NCCL WARN.*(/dev/shm/|posix_fallocate)
    advice:
      - - vLLM needs {needed} MiB of /dev/shm, and {free} MiB are free.
        - /dev/shm is too small for the workers.
      - 'In Docker, pass --ipc=host or a larger --shm-size. In Kubernetes, mount an emptyDir with `medium: Memory` at /dev/shm.'
    runbook: A container has 64 MiB of shared memory by default. vLLM's queues and NCCL both need more.
    examples:
      - text: 'RuntimeError: Insufficient space in /dev/shm: 160 MiB required, 64 MiB free.'
        advises: 160 MiB
      - text: 'RuntimeError: NCCL error: unhandled system error'
        after: 'node:7:7 [0] misc/shmutils.cc:72 NCCL WARN Error: failed to extend /dev/shm/nccl-x1 to 9637892 bytes'
      - text: 'OSError: [Errno 28] No space left on device'
        frames: ['/usr/lib/python3.12/multiprocessing/synchronize.py:__init__']

  - name: disk_full
    family: environment
    action: host
    match:
      - '(?:No space left on device|Disk quota exceeded): ''(?P<path>[^'']{0,80}/(?P<triton>\.triton)/[^'']{0,160})'''
      - '(?:No space left on device|Disk quota exceeded)(?:: ''(?P<path>[^'']{1,120})'')?'
      - text: &build_failed CalledProcessError|[Nn]inja|Error building extension|CppCompileError|[Cc]ompilation failed
        after: No space left on device|Disk quota exceeded
    advice:
      - - The disk that holds {path} is full, or its quota is used up.
        - A disk is full, or its quota is used up.
      - - {say: "Free space on it, or point TRITON_CACHE_DIR at a larger volume.", when: {triton: known}}
        - 'Free space on it, or move the caches to a larger volume: HF_HOME holds models, and VLLM_CACHE_ROOT compiled graphs.'
        - Free space on it, or move HF_HOME to a larger volume.
    runbook: Triton and FlashInfer also write under the home directory, and compilers under `TMPDIR`. `df -i` shows whether inodes ran out.
    examples:
      - text: 'OSError: [Errno 28] No space left on device: ''/root/.cache/huggingface/hub/tmp1'''
        advises: /root/.cache/huggingface
      - text: 'OSError: [Errno 122] Disk quota exceeded: ''/home/a/.triton/cache/x'''
        advises: TRITON_CACHE_DIR

  - name: port_not_allowed
    family: invalid_config
    action: change
    match:
      - text: \[Errno 13\] Permission denied\z
        raised_in: \.bind\(
      - 'attempting to bind on address.*permission denied'
    advice:
      - The server's user may not listen on this port. Choose a --port above 1023.
    runbook: Lower ports need root or the `NET_BIND_SERVICE` capability. SELinux can refuse others too.
    examples:
      - text: 'PermissionError: [Errno 13] Permission denied'
        frames: ['vllm/entrypoints/openai/api_server.py:create_server_socket']
        source: sock.bind(addr)

  - name: path_not_writable
    family: environment
    action: change
    match:
      - '(?:Permission denied|Read-only file system): ''(?P<path>[^'']{0,80}/(?P<triton>\.triton)(?:/[^'']{0,160})?)'''
      - '(?:Permission denied|Read-only file system): ''(?P<path>[^'']{0,80}/\.cache/(?P<cache>huggingface|vllm)(?:/[^'']{0,160})?)'''
      - text: '(?:\[Errno (?:13|30)\] )(?:Permission denied|Read-only file system)(?:: ''(?P<path>[^'']{1,120})'')?'
        when: {path: not nvcc}
      - PermissionError at (?P<path>\S{1,120}) when downloading|(Permission denied|Read-only file system) \(os error
    advice:
      - - The server's user may not use {path}.
        - The server's user may not use a file or folder that it needs.
      - - {say: "Correct its owner or its mount, or point TRITON_CACHE_DIR at a writable volume.", when: {triton: known}}
        - {say: "Correct its owner or its mount, or point HF_HOME at a writable volume.", when: {cache: huggingface}}
        - {say: "Correct its owner or its mount, or point VLLM_CACHE_ROOT at a writable volume.", when: {cache: vllm}}
        - Correct its owner or its mount. If it is in the home folder, where all the caches are by default, point HOME at a writable volume.
    runbook: Containers that run as an arbitrary user, or with a read-only root, need a writable home for the caches.
    examples:
      - text: 'PermissionError: [Errno 13] Permission denied: ''/.cache'''
        advises: /.cache
      - text: 'PermissionError: [Errno 13] Permission denied: ''/.triton'''
        advises: TRITON_CACHE_DIR
      - text: 'OSError: [Errno 30] Read-only file system: ''/root/.cache/vllm/torch_compile_cache'''
        advises: VLLM_CACHE_ROOT

  - name: too_many_open_files
    family: environment
    action: change
    match:
      - Too many open files
    advice:
      - 'The process ran out of file descriptors. Raise its `nofile` limit: `ulimit -n`, LimitNOFILE in systemd, or --ulimit in Docker.'
    runbook: Each client's connection takes a descriptor, and so does each shard of the weights.
    examples:
      - 'OSError: [Errno 24] Too many open files'

  - name: thread_limit
    family: environment
    action: change
    match:
      - 'can''t start new thread|pthread_create failed|Thread creation failed|ThreadPoolBuildError'
      - text: \[Errno 11\] Resource temporarily unavailable
        raised_in: fork|spawn|:_execute_child
    advice:
      - The process could not start a thread. Raise the limit on processes (`ulimit -u`, the pod's PID limit, or --pids-limit in Docker), or set OMP_NUM_THREADS and RAYON_NUM_THREADS to a few.
    runbook: Libraries start a thread for each of the host's cores, in every worker.
    examples:
      - 'RuntimeError: can''t start new thread'

  - name: user_has_no_name
    family: environment
    action: change
    match:
      - 'getpwuid\(\): uid not found'
    advice:
      - The container's user id has no entry in /etc/passwd, and PyTorch asks for its name. Set USER to any name, or set TORCHINDUCTOR_CACHE_DIR to a writable folder.
    fix: USER=vllm
    runbook: OpenShift and `runAsUser` give a container such an id.
    examples:
      - text: 'KeyError: ''getpwuid(): uid not found: 1000710000'''
        fix: [USER=vllm]

  - name: python_headers_missing
    family: environment
    action: change
    match:
      - 'Python\.h: No such file'
      - text: *build_failed
        after: 'Python\.h: No such file'
    advice:
      - The compiler cannot find Python.h. Install the headers of this Python, such as python3-dev or python3-devel, in the image.
    runbook: Triton builds a small C module the first time that it runs.
    examples:
      - text: 'CalledProcessError: Command ''[''/usr/bin/gcc'', ''/tmp/t/cuda_utils.c'']'' returned non-zero exit status 1.'
        after: '/tmp/t/cuda_utils.c:5:10: fatal error: Python.h: No such file or directory'

  - name: c_compiler_missing
    family: environment
    action: change
    match:
      - 'Failed to find C compiler|InvalidCxxCompiler|No working C\+\+ compiler|No such file or directory: ''(\S*[/-])?(gcc|g\+\+|cc|c\+\+)'''
      - text: *build_failed
        after: '(stddef|stdlib|stdio)\.h: No such file|cannot execute .cc1'
    advice:
      - The image has no working C and C++ compiler, which kernels need at run time. Install gcc and g++ (build-essential), or set CC and CXX to them.
    runbook: Triton and `torch.compile` build code when the server starts, so a slim image is not enough.
    examples:
      - 'RuntimeError: Failed to find C compiler. Please specify via CC environment variable.'

  - name: libcuda_not_linkable
    family: environment
    action: change
    match:
      - cannot find -l:?(lib)?cuda\b|libcuda\.so cannot found
      - text: *build_failed
        after: cannot find -l:?(lib)?cuda\b
    advice:
      - The linker cannot find libcuda.so. Put the driver's folder, or the CUDA toolkit's lib64/stubs, on LIBRARY_PATH. For Triton, TRITON_LIBCUDA_PATH names the folder.
    runbook: A container often has only `libcuda.so.1`, and the linker wants the name without the number.
    examples:
      - text: 'CalledProcessError: Command ''[''/usr/bin/gcc'']'' returned non-zero exit status 1.'
        after: '/usr/bin/ld: cannot find -lcuda: No such file or directory'

  - name: nvcc_missing
    family: environment
    action: change
    match:
      - 'Could not find nvcc|nvcc: (command )?not found|nvcc: No such file|No such file or directory: ''\S*nvcc''|Permission denied: ''nvcc''|CUDA_HOME environment variable is not set'
      - text: *build_failed
        after: 'nvcc: (command not found|not found|No such file)'
    advice:
      - A kernel is compiled at run time, and nvcc is missing. Install the CUDA toolkit that matches PyTorch and set CUDA_HOME, or, if it is FlashInfer's, install its prebuilt kernels (flashinfer-jit-cache).
      - If only the sampler needs it, set VLLM_USE_FLASHINFER_SAMPLER=0.
    runbook: FlashInfer and DeepGEMM compile kernels on first use. The driver and PyTorch's wheels do not include the compiler. Python says `Permission denied` for a missing program if a folder on the `PATH` is closed to the user.
    examples:
      - 'RuntimeError: Could not find nvcc and default cuda_home=''/usr/local/cuda'' doesn''t exist'
      - 'PermissionError: [Errno 13] Permission denied: ''nvcc'''

  - name: program_missing
    family: environment
    action: change
    identity: [program]
    match:
      - 'No such file or directory: ''(?P<program>ninja|cmake|ldconfig|/sbin/ldconfig|ffmpeg|git|lscpu|numactl|which|hipcc|rocminfo)'''
    advice:
      - - The program {program} is not on the server's PATH.
        - A program that the server runs is not on its PATH.
      - Install it. If it is in the virtual environment, activate that before the server starts.
    runbook: A service that starts `vllm` by its full path does not get the environment's `bin` folder on its `PATH`.
    examples:
      - text: 'FileNotFoundError: [Errno 2] No such file or directory: ''ninja'''
        advises: ninja

  - name: toolkit_too_old
    family: environment
    action: change
    match:
      - 'nvcc fatal +: (Unsupported gpu architecture|Unknown option)|unsupported GNU version|CUDA compiler and CUDA toolkit headers are incompatible'
      - text: *build_failed
        after: 'nvcc fatal +: (Unsupported gpu architecture|Unknown option)|unsupported GNU version|CUDA compiler and CUDA toolkit headers are incompatible'
    advice:
      - The CUDA toolkit does not suit this GPU, its headers or the host's compiler. Point CUDA_HOME and PATH at a toolkit of the version that PyTorch was built with, or install FlashInfer's prebuilt kernels (flashinfer-jit-cache).
    runbook: '`nvcc --version` shows which toolkit is found first. A distribution''s own is often years older than the GPU.'
    examples:
      - "RuntimeError: Ninja build failed. Ninja output:\nnvcc fatal   : Unsupported gpu architecture 'compute_120a'"

  - name: header_missing
    family: environment
    action: change
    identity: [header]
    match:
      - 'fatal error: (?P<header>[\w/.]+): No such file'
      - text: *build_failed
        after: 'fatal error: (?P<header>[\w/.]+): No such file'
    advice:
      - - A kernel's build cannot find {header}.
        - A kernel's build cannot find a header.
      - Install the development package that has it. For CUDA's headers, install the whole toolkit and set CUDA_HOME.
    runbook: A runtime image has CUDA's libraries but not their headers.
    examples:
      - text: "RuntimeError: Ninja build failed. Ninja output:\nsampling.cuh:20:10: fatal error: curand.h: No such file or directory"
        advises: curand.h

  - name: ptxas_too_old
    family: environment
    action: change
    match:
      - &blackwell_ptxas '(?P<blackwell>ptxas-blackwell)\b.*(not defined for option ''gpu-name''|Unsupported \.version)'
      - text: PTXASError|ptxas
        after: *blackwell_ptxas
      - not defined for option 'gpu-name'|Unsupported \.version \S+ current version
      - text: PTXASError|ptxas
        after: not defined for option 'gpu-name'
    advice:
      - The ptxas that comes with Triton does not know this GPU.
      - - {when: {blackwell: known}, say: 'Set TRITON_PTXAS_BLACKWELL_PATH to the ptxas of a newer CUDA toolkit, or use a newer image.'}
        - Set TRITON_PTXAS_PATH to the ptxas of a newer CUDA toolkit, or use a newer image.
    runbook: Triton carries its own copy of `ptxas`. From Triton 3.6, GPUs of compute capability 10.0 and above use a second one, with its own variable.
    examples:
      - "triton.runtime.errors.PTXASError: PTXAS error: Internal Triton PTX codegen error\nptxas fatal   : Value 'sm_110a' is not defined for option 'gpu-name'"
      - text: "triton.runtime.errors.PTXASError: PTXAS error\nptxas-blackwell fatal   : Value 'sm_110a' is not defined for option 'gpu-name'"
        advises: TRITON_PTXAS_BLACKWELL_PATH

  - name: compile_cache_broken
    family: environment
    action: host
    match:
      - text: vLLM failed to compile the model\. The most likely reason
        source: vllm
      - text: (JSONDecodeError|UnpicklingError|FileNotFoundError|Stale file handle|Text file busy|file too short|checksum)
        # Every forward pass has frames of the compiler, so they count only as the last before Python's own readers.
        frame: ^(torch/(_inductor|_functorch|_dynamo|compiler)/|triton/(runtime|compiler)/|vllm/compilation/).*(\n[/<].*\b(json|pickle|pathlib|shutil|os|importlib|ast)\b.*)*\z
      - (No such file or directory|Stale file handle|file too short).*(torch_compile_cache|\.triton/|torchinductor_)|(torch_compile_cache|\.triton/|torchinductor_).*(No such file or directory|Stale file handle|file too short)
    advice:
      - A cache of compiled kernels is damaged, or another process changed it.
      - - Delete torch_compile_cache under VLLM_CACHE_ROOT (~/.cache/vllm) and ~/.triton/cache.
        - Delete ~/.triton/cache.
      - Give servers that start together their own cache folders, on a local disk.
    runbook: A start that was killed can leave half a file. On a shared file system, servers overwrite each other's files.
    examples:
      - text: 'OSError: [Errno 116] Stale file handle'
        frames: ['triton/compiler/compiler.py:compile']

  - name: harmony_vocabulary
    family: environment
    action: change
    match:
      - error downloading or loading vocab file|invalid tiktoken vocab file
    advice:
      - The server cannot download or read the vocabulary of the gpt-oss chat format. Put a whole o200k_base.tiktoken in a folder and set TIKTOKEN_ENCODINGS_BASE to it, or let the node reach openaipublic.blob.core.windows.net.
    runbook: The file is not among the model's own, so a local copy of the model is not enough.
    examples:
      - 'openai_harmony.HarmonyError: error downloading or loading vocab file: failed to download or load vocab file'

  - name: driver_library_missing
    family: device
    action: change
    match:
      - 'libcuda\.so\.1: cannot open shared object|NVML Shared Library Not Found|libnvidia-ml\.so\.1: cannot open'
      - text: &import_failed Failed to infer device type|Tried to instantiate class|'_OpNamespace'|Device string must not be empty|'NoneType' object
        after: Failed to import from vllm\._C.*libcuda\.so\.1
    advice:
      - - &built_for_nvidia {when: {accelerator: rocm|npu|xpu|tpu|hpu|cpu}, say: 'A package that was built for NVIDIA GPUs is installed, and this server runs on {accelerator}. Replace the package in the last frames of the stack trace with its build for this device, or remove it.'}
        - 'The NVIDIA driver''s library is not visible, so the server has no GPU. Run it on a GPU node and give the container a device: --gpus in Docker, or an nvidia.com/gpu limit and the NVIDIA runtime in Kubernetes. With no NVIDIA GPU, use vLLM''s build for your device, or its CPU build.'
    runbook: The container runtime mounts this library from the host. It is never part of the image.
    examples:
      - 'ImportError: libcuda.so.1: cannot open shared object file: No such file or directory'

  - name: torch_for_another_device
    family: environment
    action: change
    match:
      - '(?P<library>libtorch_(?:hip|cuda|xpu)\.so|libc10_(?:hip|cuda)\.so): cannot open shared object'
      - Torch not compiled with (CUDA|XPU)
      - text: *import_failed
        after: 'Failed to import from vllm\._\w+.*(?P<library>libtorch_(?:hip|cuda|xpu)\.so|libc10_(?:hip|cuda)\.so): cannot open'
    advice:
      - - vLLM's kernels need {library}, which the installed PyTorch lacks.
        - The code asks for a device that the installed PyTorch cannot use.
      - That PyTorch is built for another kind of device, or for none. Install builds of PyTorch and vLLM that are both for this host's device.
    runbook: Installing another package can replace a ROCm or CUDA build of PyTorch with the default one.
    examples:
      - 'ImportError: libtorch_hip.so: cannot open shared object file: No such file or directory'
      - 'AssertionError: Torch not compiled with CUDA enabled'

  - name: cuda_runtime_mismatch
    family: environment
    action: change
    identity: [library]
    match:
      - '(?P<library>lib(?:cudart|cublas|cublasLt|cudnn|cusparse|cusparseLt|nvrtc|nvJitLink|cupti|nccl|nvshmem_host)\.so[.\d]*): cannot open shared object'
      - text: *import_failed
        after: 'Failed to import from vllm\._C.*(?P<library>libcudart\.so[.\d]*): cannot open'
    advice:
      - - A compiled package needs {library}, which is not installed or not on the library path.
        - A compiled package needs a CUDA library that is not installed or not on the library path.
      - - *built_for_nvidia
        - Install builds of vLLM and PyTorch for the same CUDA version, or add that version's libraries to LD_LIBRARY_PATH.
    runbook: The number after `.so` is the CUDA version that the wheel was built for. `torch.version.cuda` shows PyTorch's.
    examples:
      - text: 'ImportError: libcudart.so.12: cannot open shared object file: No such file or directory'
        advises: libcudart.so.12
      - text: 'ImportError: libcudart.so.12: cannot open shared object file: No such file or directory'
        facts: {accelerator: rocm}
        advises: this server runs on rocm

  - name: ascend_toolkit_not_loaded
    family: environment
    action: change
    match:
      - 'lib(atb|ascend\w*|hccl)\.so: cannot open shared object'
    advice:
      - Ascend's libraries are not on the library path. Source set_env.sh of both ascend-toolkit and nnal/atb under /usr/local/Ascend before the server starts, and mount the driver into the container.
    runbook: '`libatb.so` comes with the NNAL package, which is installed apart from the toolkit.'
    examples:
      - 'OSError: libatb.so: cannot open shared object file: No such file or directory'

  - name: ascend_operator_missing
    family: environment
    action: change
    match:
      - not in libopapi\.so
    advice:
      - The installed CANN lacks an operator that vllm-ascend calls. Install the CANN version and its kernels package that this vllm-ascend names, or rebuild vllm-ascend's custom operators for this chip.
    runbook: The kernels package is installed apart from the toolkit, and is made for one kind of chip.
    examples:
      - 'RuntimeError: aclnnFir or aclnnFirGetWorkspaceSize not in libopapi.so'

  - name: library_missing
    family: environment
    action: change
    identity: [library]
    match:
      - '(?P<library>[\w.+-]+): cannot open shared object file'
    advice:
      - - The shared library {library} is missing.
        - A shared library is missing.
      - Install the package that has it, or add its folder to LD_LIBRARY_PATH.
    runbook: '`ldd` on the module that failed to load lists all that it lacks.'
    examples:
      - text: 'ImportError: libGL.so.1: cannot open shared object file: No such file or directory'
        advises: libGL.so.1

  - name: library_not_mappable
    family: environment
    action: change
    match:
      - failed to map segment from shared object
    advice:
      - A compiled library could not be loaded, usually because its folder is mounted noexec. Mount it with exec, or point TMPDIR, TRITON_CACHE_DIR and TORCHINDUCTOR_CACHE_DIR at a volume that allows it. Otherwise check `ulimit -v`.
    runbook: Kernels that are compiled at run time are loaded from the caches. Docker mounts a `tmpfs` with `noexec` by default.
    examples:
      - 'ImportError: /tmp/kernels/cuda_utils.so: failed to map segment from shared object'

  - name: mkl_threading_conflict
    family: environment
    action: change
    match:
      - &mkl_conflict MKL_THREADING_LAYER=INTEL is incompatible
      - text: failed to be inspected|vllm\.model_executor\.models\.registry
        after: *mkl_conflict
    advice:
      - Intel's MKL, which comes with conda's NumPy, conflicts with PyTorch's OpenMP library. Set MKL_THREADING_LAYER=GNU, or install NumPy with pip.
    fix: MKL_THREADING_LAYER=GNU
    runbook: It ends the subprocess in which vLLM inspects the model. The model is not at fault.
    examples:
      - text: "RuntimeError: Error raised in subprocess:\nError: mkl-service + Intel(R) MKL: MKL_THREADING_LAYER=INTEL is incompatible with libgomp.so.1 library."
        fix: [MKL_THREADING_LAYER=GNU]

  - name: fips_self_test
    family: environment
    action: change
    match:
      - &fips_failed FATAL FIPS SELFTEST FAILURE
      - text: Aborted|SIGABRT|status=(6/ABRT|134\b)|exit code:? -6\b
        after: *fips_failed
    advice:
      - A package's own copy of OpenSSL fails the FIPS self-test. It is often that of opencv-python-headless. Use a build of the package that takes the system's OpenSSL, or an image made for FIPS. On a host that does not need FIPS, unset OPENSSL_FORCE_FIPS_MODE.
    runbook: '`python -c "import cv2"` shows whether it is OpenCV. Its older releases start, but have a known flaw in video decoding.'
    examples:
      - text: Aborted (core dumped)
        after: 'OpenSSL internal error: FATAL FIPS SELFTEST FAILURE'

  - name: system_library_too_old
    family: environment
    action: change
    match:
      - version .(?P<symbol>(?:GLIBC|GLIBCXX|CXXABI)_[\d.]+)' not found
    advice:
      - - A compiled package needs {symbol}, which the system's C or C++ library lacks.
        - The system's C or C++ library is too old for a compiled package.
      - Use a newer base image or a wheel built for this system. For libstdc++, put a newer one, such as conda's, first on LD_LIBRARY_PATH.
    runbook: The message names the library that was found, and the file that needs a newer one.
    examples:
      - 'ImportError: /lib64/libstdc++.so.6: version `GLIBCXX_3.4.29'' not found'

  - name: binary_mismatch
    family: environment
    action: change
    identity: [module]
    match:
      - '(?:(?P<module>[\w+-]+)[\w.-]*\.so[.\d]*: )?undefined symbol'
      - operator (?P<module>torchvision)::nms does not exist|Detected that PyTorch and (?P<module>\w+) were compiled with different CUDA
      - text: *import_failed
        after: Failed to import from (?P<module>vllm\._\w+).*undefined symbol
    advice:
      - - The compiled module {module} was built for another PyTorch or CUDA library than the one that is loaded.
        - A compiled module was built for another PyTorch or CUDA library than the one that is loaded.
      - Reinstall or rebuild its package for this PyTorch, or install vLLM in a new environment. Check that LD_LIBRARY_PATH brings in no other copy.
    runbook: This usually follows an upgrade of PyTorch by another package. An optional package such as `flash-attn` can simply be removed.
    examples:
      - text: 'ImportError: /venv/lib/python3.10/site-packages/flash_attn_2_cuda.cpython-310-x86_64-linux-gnu.so: undefined symbol: _ZN3c105ErrorC2E'
        advises: flash_attn_2_cuda

  - name: vllm_kernels_missing
    family: environment
    action: change
    match:
      - cannot import name '\w+' from 'vllm\.vllm_flash_attn|vllm_flash_attn requires the CUDA flash attention
      - '''_OpNamespace'' ''_\w*C\w*'' object has no attribute|No module named ''vllm\.(_\w*C\w*|vllm_flash_attn\S*)'''
      - Could not run '_\w*C\w*::\w+' with arguments from the
      - Tried to instantiate class '_\w*C\.\w+', but it does not exist
    advice:
      - vLLM's compiled kernels are missing, or do not match its Python code or this device. Reinstall or rebuild vLLM for this PyTorch and platform, and do not start it from inside a source checkout that hides the installed package.
    runbook: An earlier warning, `Failed to import from vllm._C`, often gives the reason.
    examples:
      - 'AttributeError: ''_OpNamespace'' ''_C'' object has no attribute ''rms_norm'''

  - name: numpy_mismatch
    family: environment
    action: change
    match:
      - numpy\.dtype size changed|compiled using NumPy 1\.x cannot be run|numpy\.core\.multiarray failed to import|Numba needs NumPy|No module named 'numpy\.lib\.function_base'
    advice:
      - A package was built for another version of NumPy. Install the NumPy that it needs, or upgrade the package in the last frames of the stack trace.
    runbook: NumPy 2 changed its binary interface. Packages from the system or the user's home can leak into an environment.
    examples:
      - 'ValueError: numpy.dtype size changed, may indicate binary incompatibility. Expected 96 from C header, got 88 from PyObject'

  - name: transformers_too_new
    family: environment
    action: change
    match:
      - is already used by a Transformers config
      - has no attribute '?all_special_tokens_extended
    advice:
      - The installed transformers is newer than this vLLM supports. Upgrade vLLM, or install the transformers version that it was released with.
    runbook: vLLM's requirements often give only a lower bound for `transformers`, so a later install picks up a version that breaks it.
    examples:
      - 'ValueError: ''aimv2'' is already used by a Transformers config, pick another name.'

  - name: package_version_refused
    family: environment
    action: change
    identity: [package]
    match:
      - text: Support for (?P<package>Transformers) v4 is deprecated
        source: vllm
      - text: (?P<package>bitsandbytes) version is wrong
        source: vllm
      - (?P<package>[\w-]+)[<>=]\S* is required for a normal functioning of this module
      - (?P<package>flashinfer)[\w-]* version \(\S+\) does not match flashinfer version
    advice:
      - - The installed version of {package} does not suit the other packages.
        - A package's version does not suit the others.
      - Install the version that the message names. `pip check` lists such conflicts.
    runbook: Installing vLLM in a new environment gives a set of versions that fit.
    examples:
      - text: 'ImportError: tokenizers>=0.21,<0.22 is required for a normal functioning of this module, but found tokenizers==0.19.1.'
        advises: tokenizers

  - name: torch_too_old
    family: environment
    action: change
    match:
      - 'infer_schema\(func\): Parameter \w+ has unsupported type'
    advice:
      - The installed PyTorch is older than this vLLM or transformers needs. Install the PyTorch version that this vLLM pins, or a vLLM that was released for this PyTorch.
    runbook: An older PyTorch cannot read the type hints of newer custom operators.
    examples:
      - 'ValueError: infer_schema(func): Parameter block_size has unsupported type list[int].'

  - name: torch_install_mixed
    family: environment
    action: change
    match:
      - 'AssertionError: duplicate (template name|extern kernel)'
    advice:
      - PyTorch's folder holds files of two versions. Uninstall torch, delete what is left of its folder in site-packages, and install it again.
    runbook: An upgrade in place, or a copied image layer, leaves the old files.
    examples:
      - 'AssertionError: duplicate template name'

  - name: python_too_old
    family: environment
    action: change
    match:
      - text: 'unsupported operand type\(s\) for \|: ''(type|\w*Meta|types\.GenericAlias|_GenericAlias)''|''(type|ABCMeta)'' object is not subscriptable|type ''array\.array'' is not subscriptable'
        when: {phase: not serving}
    advice:
      - A package uses syntax of a newer Python. Use a Python that this vLLM supports, such as 3.12, or an older version of the package.
    runbook: The last frame of the stack trace names the package.
    examples:
      - 'TypeError: unsupported operand type(s) for |: ''type'' and ''NoneType'''

  - name: storage_error
    family: environment
    action: host
    match:
      - \[Errno 5\] Input/output error|Input/output error \(os error 5\)|Transport endpoint is not connected|Stale file handle
    advice:
      - A read or write failed in the file system. Check the disk or the network volume that holds the model and the caches, and mount it again or use another node.
    runbook: '`dmesg` on the node has the storage driver''s side.'
    examples:
      - 'OSError: [Errno 5] Input/output error'

  - name: model_code_not_importable
    family: environment
    action: change
    match:
      - No module named 'transformers_modules
    advice:
      - A process cannot import the model's own code, which is no package to install. If the name of the model's folder has a dot, rename it or upgrade transformers. Otherwise give all workers and nodes the same writable HF_HOME, or try a newer vLLM.
    runbook: '`transformers` copies that code to `modules` under `HF_HOME`, and names the module after the model''s folder.'
    examples:
      - 'ModuleNotFoundError: No module named ''transformers_modules.Fir-2'''

  - name: package_hidden
    family: environment
    action: change
    identity: [package]
    match:
      - cannot import name '\w+' from '(?P<package>\w+)' \(unknown location\)
    advice:
      - - Python found a folder named {package} that is not the whole package.
        - Python found a folder of the package's name that is not the whole package.
      - If it is in the working directory or on PYTHONPATH, start from elsewhere or rename it. Otherwise install the package again.
    runbook: A checkout beside the script and the remains of an uninstalled package both do this.
    examples:
      - text: 'ImportError: cannot import name ''LLM'' from ''vllm'' (unknown location)'
        advises: named vllm

  - name: python_incomplete
    family: environment
    action: change
    match:
      - No module named '_(lzma|bz2|sqlite3|ctypes|ssl)'
    advice:
      - This Python was built without a part of its standard library, which pip cannot add. Use the Python of a distribution, of uv or of conda, or build it again with that library's headers installed.
    runbook: A build from source leaves out each module whose headers it does not find.
    examples:
      - 'ModuleNotFoundError: No module named ''_lzma'''

  - name: hub_accelerator_missing
    family: environment
    action: change
    match:
      - '''hf_transfer'' package is not available'
    advice:
      - The environment asks for downloads through hf_transfer, which is not installed. Set HF_HUB_ENABLE_HF_TRANSFER=0, or install hf_transfer.
    fix: HF_HUB_ENABLE_HF_TRANSFER=0
    runbook: Some cloud images set the variable for every environment. Downloads work without it.
    examples:
      - text: "ValueError: Fast download using 'hf_transfer' is enabled (HF_HUB_ENABLE_HF_TRANSFER=1) but 'hf_transfer' package is not available in your environment."
        fix: [HF_HUB_ENABLE_HF_TRANSFER=0]

  - name: checkout_hides_package
    family: environment
    action: change
    match:
      - cannot import name '\w+' from partially initialized module 'vllm'
      - cannot import name '(\w+_ops|cuda_utils|_C)' from 'vllm'
    advice:
      - Python imported a vllm that is not the installed one. Start from outside any vLLM checkout, and rename any script or folder called vllm in the working directory. If you meant the checkout, build it with `pip install -e .` first.
    runbook: Python looks in the working directory first, and a checkout has no compiled kernels until it is built.
    examples:
      - 'ImportError: cannot import name ''LLM'' from partially initialized module ''vllm'' (most likely due to a circular import)'

  - name: package_version_conflict
    family: environment
    action: change
    identity: [package]
    match:
      - cannot import name '\w+' from (?:partially initialized module )?'(?P<package>\w+)
      - No module named '(?P<package>\w+)\.[\w.]+'
      - 'AttributeError: module ''(?P<package>\w+)[\w.]*'' has no attribute'
    advice:
      - - The installed {package} lacks a name that other code expects, so their versions do not match.
        - A package lacks a name that other code expects, so their versions do not match.
      - - Install the version that the code in {frame} was written for, or install vLLM and its plugins anew in a clean environment.
        - Install vLLM and its plugins anew in a clean environment.
    runbook: 'The last frame is the code that expects the name: vLLM, a plugin, or a model''s own code. `pip check` lists known conflicts.'
    examples:
      - text: 'ImportError: cannot import name ''default_cache_dir'' from ''triton.runtime.cache'''
        advises: triton

  - name: package_missing
    family: environment
    action: change
    identity: [package]
    match:
      - text: (?P<package>OpenTelemetry) is not available
        source: vllm
      - No module named '(?P<package>\w+)'
      - (ImportError|ModuleNotFoundError)(?s:.*)pip install (?:-U |--upgrade )?[`'"]?(?P<package>\w[\w\[\]-]*)(?:[^\w+\[\]-]|$)
      - text: (ImportError|ModuleNotFoundError)(?s:.*)[Pp]lease install `?(?P<package>\w[\w\[\]-]*)
        when: &is_a_name {package: not it|them|the|a|an|this|with|via|from|using|package|module|library|which}
      - No package metadata was found for (?P<package>[\w-]+)
      - text: (?P<package>FlashInfer) backend is not available|(?P<package>DeepGEMM) (backend )?is (not |un)available|Failed to import (?P<package>Ray)
        source: vllm
      - You need to have (?P<package>sentencepiece)
      - text: (?P<package>DeepEP|MoRI) kernels not found
        source: vllm
      - text: (?P<package>NIXL|MoRIIO) is not available|(?P<package>[\w-]+) is not installed
        when: *is_a_name
    advice:
      - - {when: {package: pkg_resources|distutils}, say: 'The module {package} is missing. It comes with the package setuptools, in a version below 81.'}
        - {when: {package: DeepGEMM|bitsandbytes}, say: 'The Python package {package} is missing or too old.'}
        - {when: {package: OpenTelemetry|opentelemetry}, say: 'vLLM''s tracing needs the package opentelemetry-sdk, with opentelemetry-exporter-otlp and opentelemetry-semantic-conventions-ai.'}
        - The Python package {package} is missing.
        - A Python package is missing.
      - Install it in the environment or image that runs the server, on every node.
    runbook: Audio, some quantization formats, KV connectors and a model's own code need packages that vLLM does not install. A module's name can differ from its package's.
    examples:
      - text: 'ModuleNotFoundError: No module named ''bitsandbytes'''
        advises: bitsandbytes
      - text: 'ImportError: Please install vllm[audio] for audio support'
        advises: vllm[audio]

  - name: socket_path_too_long
    family: environment
    action: change
    match:
      - (?P<owner>ipc) path .* is longer than 107 characters
      - is longer than 107 characters|AF_UNIX path (length cannot exceed|too long)
    advice:
      - The path of a local socket is too long.
      - - {when: {owner: ipc}, say: 'Set VLLM_RPC_BASE_PATH, which defaults to TMPDIR, to a short folder such as /tmp.'}
        - Set TMPDIR, and for Ray RAY_TMPDIR, to a short folder such as /tmp.
    fix: {when: {owner: ipc}, set: VLLM_RPC_BASE_PATH=/tmp}
    runbook: A Unix socket's path has at most 107 bytes, and a job's scratch folder can take most of them.
    examples:
      - text: 'zmq.error.ZMQError: ipc path "/scratch/a/very/long/path" is longer than 107 characters (sizeof(sockaddr_un.sun_path)).'
        fix: [VLLM_RPC_BASE_PATH=/tmp]

  - name: kernel_build_failed
    family: environment
    action: change
    rank: general
    match:
      - Ninja build failed|Error building extension|CppCompileError|PTXASError|NVCC compilation failed
    advice:
      - A kernel that is compiled at run time did not build. The compiler's own error is in the log.
      - - {when: {accelerator: not rocm|npu|xpu|cpu}, say: 'Check that the CUDA toolkit matches PyTorch''s version and that the host has memory for the build (MAX_JOBS limits it), or use vLLM''s own image.'}
        - Check that the toolchain matches PyTorch's, or use vLLM's own image.
    runbook: After a change of toolkit, delete `~/.cache/flashinfer`, which keeps the failed build.
    examples:
      - 'RuntimeError: Ninja build failed.'

  - name: import_failed
    family: environment
    action: change
    rank: general
    match:
      - type: ^(ImportError|ModuleNotFoundError)$
    advice:
      - A Python import failed. Install or repair the package that the message names, or install vLLM anew in a clean environment.
    runbook: '`python -c "import vllm"` in the same environment often shows the same error at once.'
    examples:
      - 'ImportError: dynamic module does not define module export function'
      - 'ImportError: The fir kernels are needed. Please install them first.'

  - name: file_missing
    family: environment
    action: change
    rank: general
    match:
      - text: 'FileNotFoundError: \[Errno 2\] No such file or directory(?:: ''(?P<path>[^'']{1,120})'')?'
        when: {phase: not serving}
    advice:
      - - The server needs {path}, which does not exist.
        - A file that the server needs does not exist.
      - Correct the argument that names it, or mount or install it.
    runbook: A name without a folder is usually a program that is not on the `PATH`.
    examples:
      - text: 'FileNotFoundError: [Errno 2] No such file or directory: ''/certs/tls.key'''
        advises: /certs/tls.key
      - text: 'FileNotFoundError: [Errno 2] No such file or directory: ''/opt/tools/cuobjdump'''
        frames: ['vllm/compilation/decorators.py:__call__', 'torch/_inductor/codecache.py:load', '/usr/lib/python3.12/subprocess.py:_execute_child']

  - name: interface_mismatch
    family: environment
    action: change
    rank: general
    match:
      - text: 'TypeError: [\w.]+\(\) (takes .* positional arguments? but|got an unexpected keyword argument|missing \d+ required)|expected at most \d+ argument\(s\) but received'
        when: {phase: setup|model_load|engine_init|api_server}
    advice:
      - - A function was called with arguments that it does not take, in {frame}.
        - A function was called with arguments that it does not take.
      - Either two packages' versions do not match, or this build has a bug. Use a release of vLLM, with the versions of plugins and libraries that it pins.
    runbook: The last frames of the stack trace show the two packages.
    examples:
      - text: 'TypeError: varlen_fwd() takes 14 positional arguments but 15 were given'
        facts: {phase: engine_init}

  - name: code_broken
    family: _OTHER
    action: change
    rank: general
    match:
      - type: ^(NameError|SyntaxError|IndentationError|UnboundLocalError)$
        raised_in: ^(vllm|vllm_ascend)/
    advice:
      - 'This build''s own code has a mistake: {exception} in {frame}. Use another release or commit of vLLM, or mend the patch or fork that changed that file.'
    runbook: Python found a name or a line that cannot work, whatever the settings.
    examples:
      - text: 'NameError: name ''Fir'' is not defined'
        frames: ['vllm/v1/engine/core.py:step']

  - name: helper_build_failed
    family: environment
    action: change
    rank: symptom
    match:
      - 'CalledProcessError: Command ''\[''\S*(gcc|cc|clang|g\+\+|ninja|nvcc)'''
    advice:
      - A compiler failed on code that is built at run time. Its own error is on stderr, just before the traceback. Check that the image has gcc, Python's headers (python3-dev) and the driver's library.
    runbook: The receiver names the exact cause when the compiler's line is in the same log.
    examples:
      - 'subprocess.CalledProcessError: Command ''[''/usr/bin/gcc'', ''/tmp/t/main.c'']'' returned non-zero exit status 1.'
