"""Takes the place of the GPU's worker.

vLLM's own loaders read the weights and the adapters, and the ranks meet in a real all-reduce in each step.
The forward pass is a sleep. STANDIN_CACHE_TOKENS sizes the KV cache, and the device runs out of memory once the file
STANDIN_OOM_FILE exists.
"""

import os
import time
from pathlib import Path

import torch
from vllm import distributed
from vllm.lora.request import LoRARequest
from vllm.model_executor.model_loader import get_model
from vllm.v1.core.sched.output import SchedulerOutput
from vllm.v1.kv_cache_interface import FullAttentionSpec, KVCacheConfig
from vllm.v1.outputs import EMPTY_MODEL_RUNNER_OUTPUT, ModelRunnerOutput
from vllm.v1.worker.lora_model_runner_mixin import LoRAModelRunnerMixin
from vllm.v1.worker.worker_base import WorkerBase

LAYERS = 16
LAYER_CACHE = FullAttentionSpec(block_size=16, num_kv_heads=8, head_size=64, dtype=torch.bfloat16, use_mla=False)
STEP_SECONDS = 0.05
ANSWER_TOKEN = 70
OUT_OF_MEMORY = (
    "CUDA out of memory. Tried to allocate 1.17 GiB. "
    "GPU 0 has a total capacity of 23.64 GiB of which 612.50 MiB is free."
)


class Worker(WorkerBase):
    def init_device(self) -> None:
        # The tokens of each request's prompt that no step has read yet.
        self.unread: dict[str, int] = {}
        sizes = self.parallel_config
        distributed.init_distributed_environment(
            sizes.world_size, self.rank, self.distributed_init_method, self.local_rank, "gloo"
        )
        distributed.ensure_model_parallel_initialized(sizes.tensor_parallel_size, sizes.pipeline_parallel_size)

    def load_model(self) -> None:
        self.model = get_model(vllm_config=self.vllm_config)
        if self.lora_config:
            self.adapters = LoRAModelRunnerMixin()
            self.adapters.load_lora_model(
                self.model, self.model_config, self.scheduler_config, self.lora_config, torch.device("cpu")
            )

    def add_lora(self, request: LoRARequest) -> bool:
        return bool(self.adapters.add_lora(request))

    def get_kv_cache_spec(self) -> dict[str, FullAttentionSpec]:
        return {f"model.layers.{number}.self_attn.attn": LAYER_CACHE for number in range(LAYERS)}

    def determine_available_memory(self) -> int:
        blocks = int(os.environ.get("STANDIN_CACHE_TOKENS", "16384")) // LAYER_CACHE.block_size
        return int(blocks * LAYER_CACHE.page_size_bytes * LAYERS)

    def get_supported_tasks(self) -> tuple[str, ...]:
        return ("generate",)

    def execute_dummy_batch(self) -> None:
        for group in (distributed.get_dp_group(), distributed.get_tp_group()):
            if group.world_size > 1:
                torch.distributed.all_reduce(torch.zeros(1), group=group.cpu_group)

    def execute_model(self, step: SchedulerOutput) -> ModelRunnerOutput:
        for request_id in step.finished_req_ids:
            self.unread.pop(request_id, None)
        if not step.total_num_scheduled_tokens:
            return EMPTY_MODEL_RUNNER_OUTPUT
        trigger = os.environ.get("STANDIN_OOM_FILE")
        if trigger and Path(trigger).exists():
            raise torch.OutOfMemoryError(OUT_OF_MEMORY)
        self.execute_dummy_batch()
        time.sleep(STEP_SECONDS)
        request_ids = list(step.num_scheduled_tokens)
        return ModelRunnerOutput(
            req_ids=request_ids,
            req_id_to_index={request_id: index for index, request_id in enumerate(request_ids)},
            sampled_token_ids=self.sample(step),
            logprobs=None,
            prompt_logprobs_dict={},
            pooler_output=[],
        )

    def sample(self, step: SchedulerOutput) -> list[list[int]]:
        """Gives a token to each request whose prompt has been read."""
        for request in step.scheduled_new_reqs:
            self.unread[request.req_id] = len(request.prompt_token_ids) - request.num_computed_tokens
        sampled = []
        for request_id, tokens in step.num_scheduled_tokens.items():
            self.unread[request_id] -= tokens
            sampled.append([] if self.unread[request_id] > 0 else [ANSWER_TOKEN])
        return sampled

    # The device has no memory to set up, no kernels to warm up and no drafts.

    def initialize_from_config(self, kv_cache_config: KVCacheConfig) -> None:
        pass

    def initialize_cache(self, num_gpu_blocks: int, num_cpu_blocks: int) -> None:
        pass

    def compile_or_warm_up_model(self) -> None:
        pass

    def take_draft_token_ids(self) -> None:
        pass
