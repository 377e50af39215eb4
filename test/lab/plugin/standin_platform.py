"""A device that needs no hardware. vLLM calls these methods by name."""

from __future__ import annotations

from typing import TYPE_CHECKING

from vllm.platforms.interface import Platform, PlatformEnum

if TYPE_CHECKING:  # vLLM loads this module while it imports its config
    from vllm.config import ModelConfig, VllmConfig


class StandInPlatform(Platform):
    _enum = PlatformEnum.OOT
    device_name = "cpu"
    device_type = "cpu"
    dispatch_key = "CPU"
    dist_backend = "gloo"
    device_control_env_var = "STANDIN_VISIBLE_DEVICES"
    simple_compile_backend = "eager"

    @classmethod
    def get_device_name(cls, device_id: int = 0) -> str:
        return "standin"

    @classmethod
    def get_device_total_memory(cls, device_id: int = 0) -> int:
        return 24 << 30

    @classmethod
    def is_async_output_supported(cls, enforce_eager: bool | None) -> bool:
        return True

    @classmethod
    def is_pin_memory_available(cls) -> bool:
        return False

    @classmethod
    def supports_v1(cls, model_config: ModelConfig) -> bool:
        return True

    @classmethod
    def get_attn_backend_cls(cls, *_: object) -> str:
        return "vllm.v1.attention.backends.cpu_attn.TorchSDPABackend"

    @classmethod
    def get_punica_wrapper(cls) -> str:
        return "vllm.lora.punica_wrapper.punica_cpu.PunicaWrapperCPU"

    @classmethod
    def check_and_update_config(cls, vllm_config: VllmConfig) -> None:
        vllm_config.parallel_config.worker_cls = "standin_worker.Worker"
        vllm_config.compilation_config.level = 0
        if vllm_config.cache_config.block_size is None:
            vllm_config.cache_config.block_size = 16
