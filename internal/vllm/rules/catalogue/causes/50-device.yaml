# The device, its driver or a kernel failed. These come before NCCL's errors, which often quote them.
causes:
  - name: cuda_before_fork
    family: _OTHER
    action: change
    match:
      - Cannot re-initialize (CUDA|XPU|NPU) in forked subprocess
    advice:
      - The device was used in the parent process before the workers were forked. Set VLLM_WORKER_MULTIPROC_METHOD=spawn, or keep imports and plugins from touching the device before vLLM starts.
    fix: VLLM_WORKER_MULTIPROC_METHOD=spawn
    runbook: The device is healthy. With `spawn`, a script must create its engine under `if __name__ == "__main__":`.
    examples:
      - text: 'RuntimeError: Cannot re-initialize CUDA in forked subprocess. To use CUDA with multiprocessing, you must use the ''spawn'' start method'
        fix: [VLLM_WORKER_MULTIPROC_METHOD=spawn]

  - name: ecc_error
    family: device
    action: host
    match:
      - uncorrectable (ECC|NVLink) error
    advice:
      - The GPU reported a hardware error. Drain the node, then reset or replace the GPU.
      - nvidia-smi -q and the Xid lines in dmesg show which one.
    runbook: No flag helps. Another start on the same GPU is likely to fail again.
    examples:
      - 'torch.AcceleratorError: CUDA error: uncorrectable ECC error encountered'

  - name: driver_too_old
    family: device
    action: host
    match:
      - 'driver on your system is too old(?: \(found version (?P<found>\d+)\))?|compiled with an unsupported toolchain|driver version is insufficient for CUDA runtime'
      - text: NCCL error
        after: NCCL WARN.*driver version is insufficient
    advice:
      - - The image needs a newer CUDA than the node's driver supports (it reports {found}).
        - The image needs a newer CUDA than the node's driver supports.
      - Upgrade the driver, or use a build of vLLM and PyTorch for an older CUDA.
      - - On data-center GPUs, VLLM_ENABLE_CUDA_COMPATIBILITY=1 uses the image's cuda-compat libraries.
        - On data-center GPUs, the cuda-compat package also works.
    runbook: 'The reported number is the driver''s CUDA version: 12040 is 12.4. The GPU is healthy.'
    examples:
      - text: 'RuntimeError: The NVIDIA driver on your system is too old (found version 12040).'
        advises: '12040'

  - name: driver_library_mismatch
    family: device
    action: host
    match:
      - Error 80[34]\b|Driver/library version mismatch|unsupported display driver / cuda driver combination|forward compatibility was attempted|RM has detected an NVML/RM version mismatch
    advice:
      - The loaded CUDA driver library does not match the kernel's driver. Take the image's cuda/compat folder off LD_LIBRARY_PATH and ld.so.conf, or reboot the node if its driver was just updated.
    runbook: Compatibility libraries work only with an older driver on a data-center GPU, and break a newer one.
    examples:
      - 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 803: system has unsupported display driver / cuda driver combination'

  - name: fabric_not_ready
    family: device
    action: host
    match:
      - Error 802\b|system not yet initialized
    advice:
      - The node's NVSwitch fabric is not up. Start nvidia-fabricmanager, in the same version as the driver.
    runbook: On nodes with NVSwitch, CUDA does not start without the fabric manager.
    examples:
      - 'RuntimeError: Unexpected error from cudaGetDeviceCount(). Error 802: system not yet initialized'

  - name: attention_library_lacks_gpu
    family: device
    action: change
    match:
      - (?P<library>FlashAttention) only supports Ampere|(?P<library>FlashInfer) requires (GPUs with )?sm75
    advice:
      - - '{library} does not run on this GPU.'
        - An attention library does not run on this GPU.
      - - Choose another --attention-backend.
        - Choose another VLLM_ATTENTION_BACKEND.
      - {when: {library: FlashInfer}, say: 'For sampling, set VLLM_USE_FLASHINFER_SAMPLER=0. On a recent GPU, the CUDA toolkit is too old for it or TORCH_CUDA_ARCH_LIST names an old one: correct that first.'}
      - {when: {library: FlashAttention}, say: 'If the call came from the package flash-attn, remove that.'}
    runbook: FlashAttention needs compute capability 8.0 and FlashInfer 7.5, and no other build changes that.
    examples:
      - 'RuntimeError: FlashAttention only supports Ampere GPUs or newer.'
      - text: 'RuntimeError: FlashInfer requires GPUs with sm75 or higher'
        advises: TORCH_CUDA_ARCH_LIST

  - name: triton_kernel_rejected
    family: device
    action: change
    match:
      - 'Triton Error \[CUDA\]: device kernel image is invalid'
    advice:
      - The driver cannot load a kernel that Triton compiled for this GPU, because it is older than Triton's ptxas. Upgrade the driver, or set TRITON_PTXAS_PATH to the ptxas of a CUDA toolkit that the driver supports, and delete ~/.triton/cache.
    runbook: Triton compiles for the GPU at hand, so the build lacks no kernel. From Triton 3.6, GPUs of compute capability 10.0 and above take `TRITON_PTXAS_BLACKWELL_PATH`.
    examples:
      - 'RuntimeError: Triton Error [CUDA]: device kernel image is invalid'

  - name: no_kernel_for_gpu
    family: device
    action: change
    match:
      - no kernel image is available|invalid device function|hipErrorNoBinaryForGpu
      - No compiled \w+ (kernel )?for (CUDA device capability|a compute capability)
      - device kernel image is invalid|hipErrorInvalidImage|is not implemented for (Blackwell|sm_?\d+)|One of GPU archs of .* is invalid or not supported|[Uu]nsupported (CUDA|GPU) arch|No supported CUDA architectures
    advice:
      - This build has no kernels for the GPU's architecture. Use an image or wheels of vLLM and PyTorch that were built for this GPU, or build them for it. If the stack trace ends in an optional library, such as FlashInfer or DeepGEMM, another back end may work.
    runbook: A new GPU needs a recent build, and recent builds drop old GPUs. `torch.cuda.get_arch_list()` shows what PyTorch has.
    examples:
      - 'RuntimeError: CUDA error: no kernel image is available for execution on the device'

  - name: custom_all_reduce_failed
    family: distributed
    action: change
    match:
      - Cuda error \S*custom_all_reduce\.cuh
    advice:
      - vLLM's own all-reduce kernel failed on these GPUs. Pass --disable-custom-all-reduce, so that NCCL does the work. If PYTORCH_CUDA_ALLOC_CONF has expandable_segments, a start without that may also cure it.
    fix: --disable-custom-all-reduce
    runbook: The kernel needs direct access between the GPUs. It prints one line and ends the process.
    examples:
      - text: 'Failed: Cuda error /workspace/csrc/custom_all_reduce.cuh:455 ''invalid argument'''
        fix: [--disable-custom-all-reduce]

  - name: symmetric_memory_failed
    family: distributed
    action: change
    match:
      - text: CUDA driver error
        frame: ^vllm/distributed/device_communicators/symm_mem\.py
    advice:
      - PyTorch's symmetric memory does not work on these GPUs or in this container.
      - Set VLLM_ALLREDUCE_USE_SYMM_MEM=0.
    fix: VLLM_ALLREDUCE_USE_SYMM_MEM=0
    runbook: vLLM uses it for a faster all-reduce, and falls back on NCCL when it is switched off.
    examples:
      - text: 'RuntimeError: CUDA driver error: invalid device ordinal'
        frames: ['vllm/distributed/device_communicators/symm_mem.py:__init__']
        fix: [VLLM_ALLREDUCE_USE_SYMM_MEM=0]

  - name: ranks_share_device
    family: invalid_config
    action: change
    match:
      - &duplicate_gpu Duplicate GPU detected
      - text: NCCL error
        after: *duplicate_gpu
    advice:
      - Two ranks were put on the same GPU, which NCCL refuses. Give the server as many whole GPUs as its parallel sizes need, or lower --tensor-parallel-size. Check that CUDA_VISIBLE_DEVICES names each once, and that they are no MIG slices or time-shared copies of one GPU.
    runbook: NCCL tells GPUs apart by their PCI address.
    examples:
      - text: 'RuntimeError: NCCL error: invalid usage'
        after: 'init.cc:737 NCCL WARN Duplicate GPU detected : rank 0 and rank 1 both on CUDA device 1000'

  - name: too_few_devices
    family: invalid_config
    action: change
    match:
      - text: World size \((?P<wanted>\d+)\) is larger than the number of available GPUs \((?P<visible>\d+)\)
        source: vllm
      - text: local.rank \d+ is out of bounds
        source: vllm
      - text: Error computing (device indices|assigned_physical_gpu_ids)
        source: vllm
      - invalid device ordinal|Error setting CUDA_VISIBLE_DEVICES|please set tensor_parallel_size .*to less than max local gpu count|must be less than or equal to the number of visible devices
      - text: NVMLError_InvalidArgument
        frame: :nvmlDeviceGetHandleByIndex$
      - type: IndexError
        raised_in: :device_id_to_physical_device_id
    advice:
      - - The parallel sizes need {wanted} devices, and {visible} are visible.
        - The parallel sizes need more devices than the server can see.
      - Lower --tensor-parallel-size or the other parallel sizes, or give the server more devices. Check the container's GPU limit and the variable that sets the visible devices.
    runbook: A server needs the product of its tensor, pipeline and local data-parallel sizes. Across nodes it needs Ray or `--nnodes`.
    examples:
      - text: 'ValueError: World size (4) is larger than the number of available GPUs (2) in this node.'
        advises: need 4 devices, and 2
      - 'RuntimeError: CUDA error: invalid device ordinal'

  - name: device_disappeared
    family: device
    action: host
    match:
      - text: Failed to infer device type|No (CUDA|HIP) GPUs are available|Found no NVIDIA driver|no (CUDA|ROCm)-capable device is detected|Device string must not be empty|NVMLError_(DriverNotLoaded|GpuIsLost)
        when: {had_device: known}
    advice:
      - - The server finds no GPU since its death of {device_fault}, so the fault is the node's.
        - This pod had a GPU before and finds none now, so the fault is the node's.
      - Drain the node, then reset its GPUs or reboot it.
      - '{device_monitor} and the Xid lines in dmesg show whether a GPU is gone. If none is, only the container has lost its devices: delete the pod.'
    runbook: No flag helps. A GPU that has fallen off the bus stays away until the node is reset.
    examples:
      - text: 'RuntimeError: No CUDA GPUs are available'
        facts: {had_device: "True", device_fault: ecc_error}
        advises: since its death of ecc_error

  - name: no_device
    family: device
    action: change
    match:
      - text: Failed to infer device type
        source: vllm
      - No (CUDA|HIP) GPUs are available|Found no NVIDIA driver|no (CUDA|ROCm)-capable device is detected|Device string must not be empty|NVMLError_DriverNotLoaded
      - raised_in: '^vllm/platforms/interface\.py:\w+ raise NotImplementedError'
        after: No platform detected, vLLM is running on UnspecifiedPlatform
      - raised_in: '^vllm/platforms/interface\.py:is_async_output_supported '
        when: {accelerator: not known}
    advice:
      - vLLM found no accelerator that this build supports. Run it on a node that has one, and give the container or job a device (--gpus in Docker, a GPU limit in Kubernetes). Check that the driver is loaded and no variable hides the devices. Any device but NVIDIA's needs its own build or plugin, and a host with none needs vLLM's CPU build.
    runbook: '`VLLM_LOGGING_LEVEL=DEBUG` prints why each platform was passed over.'
    examples:
      - 'RuntimeError: Failed to infer device type, please set the environment variable `VLLM_LOGGING_LEVEL=DEBUG`'
      - text: NotImplementedError
        frames: ['vllm/platforms/interface.py:get_device_name']
        source: raise NotImplementedError
        after: No platform detected, vLLM is running on UnspecifiedPlatform

  - name: device_unavailable
    family: device
    action: host
    match:
      - is/are busy or unavailable|devices are busy or unavailable
    advice:
      - The GPU refused a new process. It is in exclusive mode and in use, or has failed. End the process that holds it, or set its compute mode to default.
      - nvidia-smi shows both.
    runbook: Clusters often set exclusive mode, in which even two of one server's processes cannot share a GPU.
    examples:
      - 'RuntimeError: CUDA error: CUDA-capable device(s) is/are busy or unavailable'

  - name: driver_init_failed
    family: device
    action: unknown
    match:
      - CUDA unknown error|CUDA driver initialization failed|NVMLError_(Unknown|GpuIsLost)|GPU is lost|Unexpected error from cudaGetDeviceCount
    advice:
      - - 'The GPU''s driver did not answer. Run nvidia-smi in the same container: if it fails, restart the container, and then reload the driver or reboot the node.'
        - The GPU's driver did not answer. Restart the container, and then reload the driver or reboot the node.
      - {when: {phase: not serving}, say: 'If the driver is well, check CUDA_VISIBLE_DEVICES, and set VLLM_WORKER_MULTIPROC_METHOD=spawn in case the parent process used the GPU.'}
    runbook: A container can lose its devices when the host's systemd reloads. A GPU that fell off the bus needs a reboot.
    examples:
      - 'RuntimeError: CUDA unknown error - this may be due to an incorrectly set up environment'

  - name: autotune_fault
    family: device
    action: change
    match:
      - text: &illegal_access 'illegal memory access|illegal instruction was encountered|(CUDA|HIP) error: misaligned address'
        frame: ':flashinfer_autotune$'
    advice:
      - A kernel made an illegal access while FlashInfer's autotuner tried it out, during the warm-up.
      - --no-enable-flashinfer-autotune skips that step.
      - - For a mixture of experts, choose another --moe-backend, or use another version of vLLM and FlashInfer.
        - Turn off any variable that selects FlashInfer's kernels, or use another version of vLLM and FlashInfer.
    fix: --no-enable-flashinfer-autotune
    runbook: The autotuner runs every variant of a kernel, including those that serving would never pick. Without it FlashInfer uses its default ones.
    examples:
      - text: 'torch.AcceleratorError: CUDA error: an illegal memory access was encountered'
        frames: ['vllm/model_executor/warmup/kernel_warmup.py:flashinfer_autotune', 'flashinfer/autotuner.py:choose_one']
        fix: [--no-enable-flashinfer-autotune]

  - name: illegal_memory_access
    family: device
    action: restart
    match:
      - text: *illegal_access
        frame: '^(?P<kernels>flashinfer|deep_gemm|deep_ep|aiter|xformers|flash_attn|triton_kernels|bitsandbytes)/|/(?P<kernels>fused_moe|mamba|lora|quantization)/.*(?:\n(?:[^v]|v[^l]|vllm/_custom_ops).*)*\z'
      - *illegal_access
    advice:
      - A device kernel made an illegal access, which is nearly always a bug in the kernel.
      - - It showed in {kernels}. Try another vLLM version, or another back end for that step.
        - Try another vLLM version or attention back end.
      - {when: {enforce_eager: not True}, say: --enforce-eager shows whether graphs are involved.}
      - - CUDA_LAUNCH_BLOCKING=1 finds the kernel. If only one node does it, look for Xid lines in dmesg.
        - AMD_SERIALIZE_KERNEL=3 finds the kernel.
    runbook: The stack trace shows where the fault was noticed, and seldom where it happened.
    examples:
      - text: 'torch.AcceleratorError: CUDA error: an illegal memory access was encountered'
        advises: CUDA_LAUNCH_BLOCKING
      - text: 'RuntimeError: HIP error: an illegal memory access was encountered'
        advises: AMD_SERIALIZE_KERNEL
      - text: 'RuntimeError: CUDA error: an illegal memory access was encountered'
        frames: ['vllm/utils/deep_gemm.py:fp8_gemm_nt', 'deep_gemm/gemm.py:run']
        advises: It showed in deep_gemm

  - name: multimodal_device_assert
    family: device
    action: restart
    match:
      - text: device-side assert triggered
        after: masked_scatter_size_check
    advice:
      - A request's prompt had more placeholders than its images or audio gave embeddings, and an assertion failed on the device. The GPU is not at fault. Upgrade vLLM and transformers together, and check that prompts hold no placeholder tokens of their own.
    runbook: One request causes it, and will again if the client retries.
    examples:
      - text: 'RuntimeError: CUDA error: device-side assert triggered'
        after: 'IndexKernel.cu:402: masked_scatter_size_check: block: [0,0,0], thread: [0,0,0] Assertion failed.'

  - name: device_side_assert
    family: device
    action: restart
    match:
      - text: device-side assert triggered
        after: 'block: \[[\d,]+\], thread: \[[\d,]+\] Assertion'
      - device-side assert triggered
    advice:
      - 'An assertion failed in a device kernel, on a bad input or through a bug. The GPU is not at fault. Search vLLM''s issues for the assertion, which is on stderr before the traceback, and try a newer vLLM. An index out of range can be a token id beyond the vocabulary, or a position beyond the model''s real context.'
      - CUDA_LAUNCH_BLOCKING=1 finds the kernel.
    runbook: One request can cause it, and will again if the client retries.
    examples:
      - 'RuntimeError: CUDA error: device-side assert triggered'

  - name: launch_failure
    family: device
    action: unknown
    match:
      - unspecified launch failure|launch timed out and was terminated|Invalid access of peer GPU memory
    advice:
      - A device kernel was aborted, by its own bug or by a hardware fault.
      - - Read the Xid line in dmesg.
        - Read the driver's lines in dmesg.
      - If it recurs on the same node, drain the node. If it recurs anywhere, try another vLLM version.
    runbook: The kernel log tells the two apart.
    examples:
      - 'RuntimeError: CUDA error: unspecified launch failure'

  - name: graph_capture_failed
    family: device
    action: change
    match:
      - operation (not permitted when stream is capturing|failed due to a previous error during capture)|StreamCapture(Unsupported|Invalidated)
    advice:
      - An operation cannot run inside a captured graph. --enforce-eager avoids graphs, and costs speed. Then try another vLLM version, or remove the plugin or back end in the stack trace.
    fix: --enforce-eager
    runbook: Code that copies to the host or waits for the device breaks a capture.
    examples:
      - text: 'RuntimeError: CUDA error: operation not permitted when stream is capturing'
        fix: [--enforce-eager]

  - name: kernel_shared_memory
    family: device
    action: change
    match:
      - 'out of resource: shared memory(?:, Required: (?P<needed>\d+), Hardware limit: (?P<limit>\d+))?'
    advice:
      - - A Triton kernel needs {needed} bytes of on-chip memory, and this GPU has {limit}.
        - A Triton kernel needs more on-chip memory than this GPU has.
      - Choose another attention back end, data type or quantization, or a vLLM version with kernels tuned for this GPU.
    runbook: This is memory inside the GPU's cores. The size of `/dev/shm` has nothing to do with it.
    examples:
      - 'triton.runtime.errors.OutOfResources: out of resource: shared memory, Required: 131072, Hardware limit: 101376.'

  - name: tpu_kernel_unfit
    family: device
    action: change
    match:
      - Mosaic failed to compile TPU kernel|out of memory in memory space vmem
    advice:
      - A TPU kernel does not suit this model's head size or these block sizes. Try a newer vLLM, a lower --max-model-len, or another model. More HBM does not help.
    runbook: '`vmem` is the small memory inside a TPU core, which a kernel''s blocks must fit.'
    examples:
      - 'ValueError: Ran out of memory in memory space vmem while allocating on stack'
      - 'RuntimeError: RESOURCE_EXHAUSTED: Ran out of memory in memory space vmem while allocating on stack'

  - name: cutlass_failed
    family: device
    action: change
    match:
      - text: 'RuntimeError: (.*cutlass.*)?Error Internal|[Cc]utlass.* (failed|[Ee]rror):? Error Internal'
        when: {phase: not serving}
    advice:
      - A CUTLASS kernel for quantized weights does not run on this GPU. Use a build of vLLM that has kernels for this GPU's architecture, or a checkpoint in another quantization.
    runbook: This is typical of a GPU that is newer than the build, or of a consumer GPU with kernels made for the data-center one.
    examples:
      - 'RuntimeError: Error Internal'

  - name: cublas_failed
    family: device
    action: unknown
    match:
      - (?P<status>(?:CUBLAS|HIPBLAS|CUDNN)_STATUS_\w+)
    advice:
      - - A matrix library failed with {status}.
        - A matrix library failed.
      - - {when: {status: CUBLAS_STATUS_EXECUTION_FAILED|CUBLAS_STATUS_INTERNAL_ERROR}, say: 'This usually follows an earlier kernel''s fault. Run with --enforce-eager and CUDA_LAUNCH_BLOCKING=1 to find that kernel, and try another vLLM version or back end.'}
        - {when: {status: CUBLAS_STATUS_NOT_INITIALIZED|HIPBLAS_STATUS_ALLOC_FAILED}, say: 'The device may be too full for the library to start: check what holds its memory. Otherwise look for a second copy of the library on LD_LIBRARY_PATH.'}
        - {when: {phase: serving}, say: 'This often follows an earlier kernel''s fault or a full device. Try another vLLM version, or leave more memory free.'}
        - At startup this usually means a second copy of the library on LD_LIBRARY_PATH, a data type that the GPU lacks, or a full device. First take the system's toolkit off LD_LIBRARY_PATH.
    runbook: PyTorch's wheels bring their own cuBLAS and cuDNN, and a system copy of another version can be loaded in their place.
    examples:
      - 'RuntimeError: CUDA error: CUBLAS_STATUS_INVALID_VALUE when calling `cublasGemmEx( handle)`'

  - name: rocm_memory_fault
    family: device
    action: restart
    match:
      - Memory access fault by GPU|HSA_STATUS_ERROR_(MEMORY_APERTURE_VIOLATION|EXCEPTION)
    advice:
      - The ROCm runtime aborted on a kernel's bad memory access. Try another ROCm image of vLLM.
      - VLLM_ROCM_USE_AITER=0 rules out the AITER kernels.
      - {when: {enforce_eager: not True}, say: --enforce-eager rules out graphs.}
    runbook: The runtime prints one line and ends the process, so there is no traceback. `dmesg` has the `amdgpu` driver's side.
    examples:
      - text: 'Memory access fault by GPU node-2 (Agent handle: 0x2c71e4a0) on address 0x7e41b5a00000. Reason: Unknown.'
        advises: VLLM_ROCM_USE_AITER

  - name: rocm_gpu_hang
    family: device
    action: unknown
    match:
      - HW Exception by GPU node
    advice:
      - The AMD GPU hung, through a kernel's bug or a fault of the node. Read the amdgpu lines in dmesg. If it recurs on one node, reset the GPU and check that the driver and firmware suit the image's ROCm. If it recurs anywhere, try another image.
    runbook: The driver may have reset the GPU by itself.
    examples:
      - 'HW Exception by GPU node-1 (Agent handle: 0x55d0) reason :GPU Hang'

  - name: ascend_streams_exhausted
    family: device
    action: change
    match:
      - Stream resources are insufficient|known stream-resource exhaustion|error code is 207008
    advice:
      - Graph capture used up the NPU's streams. Capture fewer sizes with cudagraph_capture_sizes in --compilation-config, upgrade the HDK and CANN, or use --enforce-eager.
    runbook: Each captured size of each piece of the graph takes a stream.
    examples:
      - 'RuntimeError: NPU function error: AclmdlRICaptureBegin(capture_stream_, capture_mode), error code is 207008'

  - name: ascend_fault
    family: device
    action: restart
    rank: general
    match:
      - '(?:ACL stream synchronize failed|NPU function error|call aclnn\w+ failed|E[A-Z]\d{4}: Inner Error|The Inner error is reported as above)(?:.*error code(?: is|:) ?(?P<code>\d+))?'
    advice:
      - - The Ascend runtime failed with error code {code}.
        - The Ascend runtime failed.
      - - Check that CANN, torch-npu and vllm-ascend are versions that belong together, and the device's health with npu-smi info.
        - Check that CANN, torch-npu and vllm-ascend are versions that belong together.
      - ASCEND_LAUNCH_BLOCKING=1 with --enforce-eager finds the operator.
    runbook: CANN writes its own log under `~/ascend/log`.
    examples:
      - text: 'RuntimeError: ACL stream synchronize failed, error code:507035'
        advises: '507035'

  - name: xpu_runtime_aborted
    family: device
    action: restart
    match:
      - \AAbort was called at \d+ line in file
    advice:
      - Intel's GPU runtime aborted the process. Update the compute runtime and the driver.
      - {when: {enforce_eager: not True}, say: --enforce-eager rules out graphs.}
    runbook: The next line on stderr names the runtime's source file.
    examples:
      - 'Abort was called at 84 line in file:'

  - name: xpu_device_lost
    family: device
    action: unknown
    match:
      - UR_RESULT_ERROR_DEVICE_LOST
    advice:
      - The Intel GPU was reset under the server. Read the driver's lines in dmesg and update the driver. It can also hide a lack of device memory, so try a lower --max-num-batched-tokens.
    runbook: '`xpu-smi` shows the device''s health and memory.'
    examples:
      - 'RuntimeError: Native API failed. Native API returns: 20 (UR_RESULT_ERROR_DEVICE_LOST)'

  - name: neuron_fault
    family: device
    action: restart
    rank: general
    match:
      - Failed to execute the model status=(?P<code>\d+)
    advice:
      - - The Neuron runtime failed to run the compiled model, with status {code}.
        - The Neuron runtime failed to run the compiled model.
      - Compile it again for these settings, and check that this Neuron SDK supports the model.
    runbook: A model is compiled for fixed shapes, and kept in a cache.
    examples:
      - 'RuntimeError: Failed to execute the model status=1006 message=Execution Out-Of-Bounds Memory Access'

  - name: device_name_unreadable
    family: device
    action: host
    match:
      - type: UnicodeDecodeError
        raised_in: 'nvml\S*:'
    advice:
      - The driver gave NVML a device name that is not valid text. Update the NVIDIA driver; under WSL, that is the one on Windows.
    runbook: Some driver versions do this. The GPU is healthy.
    examples:
      - text: 'UnicodeDecodeError: ''utf-8'' codec can''t decode byte 0xf8 in position 0'
        frames: ['pynvml.py:wrapper']

  - name: pinned_memory_unavailable
    family: device
    action: change
    match:
      - text: UVA is not available
        source: vllm
    advice:
      - The model runner needs pinned host memory, which this platform, often WSL, does not give it.
      - - Set VLLM_USE_V2_MODEL_RUNNER=0, or run on Linux itself.
        - Run on Linux itself.
    fix: VLLM_USE_V2_MODEL_RUNNER=0
    runbook: The newer model runner reads its inputs straight from pinned memory.
    examples:
      - text: 'RuntimeError: UVA is not available'
        fix: [VLLM_USE_V2_MODEL_RUNNER=0]

  - name: tpu_init_failed
    family: device
    action: host
    rank: general
    match:
      - TPU initialization failed|The TPU is already in use
    advice:
      - The TPU runtime did not start. End any other process that holds the chips. On a slice of several hosts, start on all of them, and check the TPU_WORKER_* variables.
    runbook: The runtime's own log is under `/tmp/tpu_logs`.
    examples:
      - 'RuntimeError: Bad StatusOr access: UNKNOWN: TPU initialization failed: open(/dev/vfio/0): Device or resource busy'

  - name: device_error
    family: device
    action: unknown
    rank: general
    match:
      - CUDA error|HIP error|AcceleratorError|Triton Error \[(CUDA|HIP)\]|cuDNN error|CUDA driver error|NVMLError
    advice:
      - The device's runtime reported an error whose cause is not known. Search vLLM's issues for its text. If only one node does it, read the driver's lines in dmesg there.
      - {when: {phase: setup}, say: 'This early, check that the image''s CUDA or ROCm supports this GPU and the host''s driver.'}
      - - CUDA_LAUNCH_BLOCKING=1 finds the kernel.
        - AMD_SERIALIZE_KERNEL=3 finds the kernel.
    runbook: No entry above fits the runtime's message.
    examples:
      - 'RuntimeError: CUDA error: invalid argument'
      - text: 'RuntimeError: CUDA error: invalid argument'
        frames: ['vllm/model_executor/layers/linear.py:weight_loader']
        source: param_data.copy_(loaded_weight)
