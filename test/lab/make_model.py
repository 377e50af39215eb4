"""make_model.py FOLDER writes a tiny Llama whose weights are zeros, and a LoRA adapter for it."""

import json
import sys
from pathlib import Path

import torch
from safetensors.torch import save_file
from tokenizers import Tokenizer, decoders, models, pre_tokenizers, trainers

LAYERS = 2
HIDDEN = 256
KV_WIDTH = 128
MLP_WIDTH = 512
LORA_RANK = 32
TRAINING_TEXT = "system user assistant the river runs under a stone bridge in the morning light"
CHAT_TEMPLATE = "{% for m in messages %}<s>{{ m.role }}\n{{ m.content }}</s>\n{% endfor %}<s>assistant\n"


def write_json(path: Path, value: dict[str, object]) -> None:
    path.write_text(json.dumps(value))


def write_zeros(path: Path, shapes: dict[str, tuple[int, ...]]) -> None:
    tensors = {name + ".weight": torch.zeros(shape, dtype=torch.bfloat16) for name, shape in shapes.items()}
    save_file(tensors, path)


def write_tokenizer(folder: Path) -> int:
    """Returns the size of the vocabulary."""
    tokenizer = Tokenizer(models.BPE())
    tokenizer.pre_tokenizer = pre_tokenizers.ByteLevel(add_prefix_space=False)
    tokenizer.decoder = decoders.ByteLevel()
    trainer = trainers.BpeTrainer(
        vocab_size=300,
        special_tokens=["<s>", "</s>"],
        initial_alphabet=pre_tokenizers.ByteLevel.alphabet(),
        show_progress=False,
    )
    tokenizer.train_from_iterator([TRAINING_TEXT], trainer)
    tokenizer.save(str(folder / "tokenizer.json"))
    write_json(
        folder / "tokenizer_config.json",
        {
            "tokenizer_class": "PreTrainedTokenizerFast",
            "bos_token": "<s>",
            "eos_token": "</s>",
            "chat_template": CHAT_TEMPLATE,
        },
    )
    return int(tokenizer.get_vocab_size())


def write_model(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    vocabulary = write_tokenizer(folder)
    write_json(
        folder / "config.json",
        {
            "architectures": ["LlamaForCausalLM"],
            "model_type": "llama",
            "hidden_size": HIDDEN,
            "intermediate_size": MLP_WIDTH,
            "num_hidden_layers": LAYERS,
            "num_attention_heads": 4,
            "num_key_value_heads": 2,
            "max_position_embeddings": 2048,
            "vocab_size": vocabulary,
            "bos_token_id": 0,
            "eos_token_id": 1,
            "torch_dtype": "bfloat16",
        },
    )
    shapes: dict[str, tuple[int, ...]] = {
        "model.embed_tokens": (vocabulary, HIDDEN),
        "model.norm": (HIDDEN,),
        "lm_head": (vocabulary, HIDDEN),
    }
    for number in range(LAYERS):
        layer = f"model.layers.{number}"
        shapes |= {
            f"{layer}.self_attn.q_proj": (HIDDEN, HIDDEN),
            f"{layer}.self_attn.k_proj": (KV_WIDTH, HIDDEN),
            f"{layer}.self_attn.v_proj": (KV_WIDTH, HIDDEN),
            f"{layer}.self_attn.o_proj": (HIDDEN, HIDDEN),
            f"{layer}.mlp.gate_proj": (MLP_WIDTH, HIDDEN),
            f"{layer}.mlp.up_proj": (MLP_WIDTH, HIDDEN),
            f"{layer}.mlp.down_proj": (HIDDEN, MLP_WIDTH),
            f"{layer}.input_layernorm": (HIDDEN,),
            f"{layer}.post_attention_layernorm": (HIDDEN,),
        }
    write_zeros(folder / "model.safetensors", shapes)


def write_adapter(folder: Path) -> None:
    folder.mkdir(parents=True, exist_ok=True)
    write_json(
        folder / "adapter_config.json",
        {"peft_type": "LORA", "r": LORA_RANK, "lora_alpha": LORA_RANK, "target_modules": ["o_proj"], "bias": "none"},
    )
    target = "base_model.model.model.layers.0.self_attn.o_proj"
    write_zeros(
        folder / "adapter_model.safetensors",
        {f"{target}.lora_A": (LORA_RANK, HIDDEN), f"{target}.lora_B": (HIDDEN, LORA_RANK)},
    )


if __name__ == "__main__":
    write_model(Path(sys.argv[1], "tiny-llama"))
    write_adapter(Path(sys.argv[1], "adapter"))
