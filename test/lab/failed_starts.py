"""Faults that keep a server from starting. Where the report gives a fix, the server must serve with it."""

import json
import socket
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path

import report
from report import ScenarioFailed
from server import PORT, Command, Server, chat

Damage = Callable[[Path], object]


@dataclass(frozen=True)
class FailedStart:
    cause: str
    # settings are flags and variables, written as in a fix and parted by blanks.
    settings: str = ""
    # damage changes the scenario's folder, which has its own copy of the model. What it returns is kept alive.
    damage: Damage | None = None
    model: str = Command.model
    has_fix: bool = False

    def run(self, folder: Path) -> str:
        held = self.damage(folder) if self.damage else None
        command = Command(model=self.model).with_settings(["--host=127.0.0.1", *self.settings.split()])
        with Server(command, folder, folder / "logs/vllm.log") as server:
            if server.becomes_ready():
                raise ScenarioFailed("the fault did not break the server")
        verdict = report.verdicts(folder / "logs")[0]
        if verdict.name != self.cause:
            raise ScenarioFailed(f"the cause is {verdict.name}, and should be {self.cause}")
        if bool(verdict.fix) != self.has_fix:
            raise ScenarioFailed(f"the fix is {verdict.fix}, and has_fix is {self.has_fix}")
        if not verdict.fix:
            return f"named {verdict.name}"
        with Server(command.with_settings(verdict.fix), folder, folder / "fixed.log") as server:
            if not server.becomes_ready() or not chat():
                raise ScenarioFailed(f"the server does not answer with {verdict.fix}")
        del held
        return "cured by " + " ".join(verdict.fix)


def edit(file: str, **values: object) -> Damage:
    """Sets values in a JSON file."""

    def damage(folder: Path) -> None:
        path = folder / file
        path.write_text(json.dumps(json.loads(path.read_text()) | values))

    return damage


def write(file: str, text: str) -> Damage:
    return lambda folder: (folder / file).write_text(text)


def remove(pattern: str) -> Damage:
    def damage(folder: Path) -> None:
        for path in folder.glob(pattern):
            path.unlink()

    return damage


def forbid(file: str) -> Damage:
    return lambda folder: (folder / file).chmod(0)


def cut_weights(folder: Path) -> None:
    path = folder / WEIGHTS
    path.write_bytes(path.read_bytes()[:100_000])


def add_own_code(folder: Path) -> None:
    code = "from transformers import LlamaConfig\n\nclass FirConfig(LlamaConfig):\n    model_type = 'fir'\n"
    write("tiny-llama/fir.py", code)(folder)
    edit(CONFIG, model_type="fir", auto_map={"AutoConfig": "fir.FirConfig"})(folder)


def add_own_code_and_lock_home(folder: Path) -> None:
    add_own_code(folder)
    (folder / "home").chmod(0o555)


def make_deep_folder(folder: Path) -> None:
    (folder / DEEP_FOLDER).mkdir()


def take_port(_: Path) -> socket.socket:
    return socket.create_server(("127.0.0.1", PORT))


CONFIG = "tiny-llama/config.json"
WEIGHTS = "tiny-llama/model.safetensors"
DEEP_FOLDER = "scratch-" * 12
LORA = "--enable-lora --lora-modules=sql=./adapter"
SIX_HEADS = edit(CONFIG, hidden_size=384, num_attention_heads=6, intermediate_size=768)
# vLLM refuses float16 by the type alone, so the layers can stay those of a Llama.
GEMMA = edit(CONFIG, model_type="gemma2", head_dim=64, hidden_act="silu")

SCENARIOS = {
    "memory-share-in-percent": FailedStart("memory_share_invalid", "--gpu-memory-utilization=90", has_fix=True),
    "length-over-model": FailedStart("max_model_len_too_large", "--max-model-len=8192", has_fix=True),
    "length-over-cache": FailedStart("cpu_cache_too_small", "STANDIN_CACHE_TOKENS=1024", has_fix=True),
    "batch-under-sequences": FailedStart(
        "batch_limit_too_small", "--max-num-batched-tokens=128 --max-num-seqs=256", has_fix=True
    ),
    "tp-3-of-4-heads": FailedStart("heads_not_divisible", "--tensor-parallel-size=3", has_fix=True),
    "tp-4-of-6-heads": FailedStart(
        "heads_not_divisible", "--tensor-parallel-size=4 --load-format=dummy", SIX_HEADS, has_fix=True
    ),
    "tp-3-of-6-heads": FailedStart(
        "layer_not_divisible", "--tensor-parallel-size=3 --load-format=dummy", SIX_HEADS, has_fix=True
    ),
    "swap-too-large": FailedStart("swap_space_too_large", "--swap-space=100000", has_fix=True),
    "adapter-of-rank-24": FailedStart(
        "lora_rank_too_large", LORA, edit("adapter/adapter_config.json", r=24), has_fix=True
    ),
    "rank-limit-24": FailedStart("lora_rank_not_allowed", LORA + " --max-lora-rank=24", has_fix=True),
    "cpu-loras-too-few": FailedStart(
        "cpu_loras_too_few", "--enable-lora --max-loras=4 --max-cpu-loras=2", has_fix=True
    ),
    "dtype-short-name": FailedStart("bad_argument_value", "--dtype=fp16", has_fix=True),
    "float16-for-gemma": FailedStart("float16_unsupported", "--dtype=half --load-format=dummy", GEMMA, has_fix=True),
    "load-format-wrong": FailedStart("weights_missing", "--load-format=pt", has_fix=True),
    "tokenizer-mode-wrong": FailedStart("tokenizer_not_mistral", "--tokenizer-mode=mistral", has_fix=True),
    "log-level-unknown": FailedStart("log_level_unknown", "VLLM_LOGGING_LEVEL=VERBOSE", has_fix=True),
    "port-from-service": FailedStart("vllm_port_is_a_uri", "VLLM_PORT=tcp://127.0.0.1:8000", has_fix=True),
    "socket-path-too-long": FailedStart(
        "socket_path_too_long", f"TMPDIR={DEEP_FOLDER}", make_deep_folder, has_fix=True
    ),
    "interface-missing": FailedStart("gloo_connect_failed", "GLOO_SOCKET_IFNAME=eth9", has_fix=True),
    # A person must choose what to do about these.
    "flag-mistyped": FailedStart("bad_argument", "--max-model-length=1024"),
    "tool-parser-missing": FailedStart("tool_parser_missing", "--enable-auto-tool-choice"),
    "tool-parser-unknown": FailedStart("unknown_parser", "--enable-auto-tool-choice --tool-call-parser=llama3"),
    "reasoning-parser-unfit": FailedStart("parser_unfit", "--reasoning-parser=deepseek_r1"),
    "attention-backend-unknown": FailedStart("attention_backend_unfit", "VLLM_ATTENTION_BACKEND=FLASH_ATTENTION"),
    "quantization-wrong": FailedStart("quantization_mismatch", "--quantization=awq"),
    "chat-template-missing": FailedStart("chat_template_missing", "--chat-template=./tools.jinja"),
    "model-path-missing": FailedStart("model_path_missing", model="/models/tiny-lama"),
    "model-not-cached": FailedStart("model_not_cached", model="acme/tiny-llama"),
    "model-type-unknown": FailedStart("model_type_unknown", damage=edit(CONFIG, model_type="llama9")),
    "own-code-not-trusted": FailedStart("remote_code_needed", damage=add_own_code),
    "home-not-writable": FailedStart("path_not_writable", "--trust-remote-code", add_own_code_and_lock_home),
    "tokenizer-missing": FailedStart("tokenizer_unreadable", damage=remove("tiny-llama/tokenizer*")),
    "weights-missing": FailedStart("weights_missing", damage=remove(WEIGHTS)),
    "weights-cut": FailedStart("weights_corrupt", damage=cut_weights),
    "weights-not-readable": FailedStart("weights_unreadable", damage=forbid(WEIGHTS)),
    "port-taken": FailedStart("api_port_taken", damage=take_port),
    "ray-missing": FailedStart("package_missing", "--distributed-executor-backend=ray"),
    "tracing-missing": FailedStart("package_missing", "--otlp-traces-endpoint=http://127.0.0.1:4317"),
}
