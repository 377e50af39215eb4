#!/usr/bin/env bash
# setup.sh FOLDER installs conda-forge's vLLM so that it serves without a GPU.
set -euo pipefail

lab=$(realpath -m "$1")
mkdir -p "$lab"

packages=(
	python=3.11 'pytorch=2.8.0=cpu*' 'torchvision=0.23.0=cpu*' transformers=4.56.2 compressed-tensors=0.14.0.1
	numba=0.61.2 fastapi=0.119.1 'pydantic>=2.11.7,<2.13' lark=1.2.2
	aiohttp blake3 cachetools cbor2 cloudpickle diskcache einops filelock gguf llguidance msgspec openai openai-harmony
	partial-json-parser pillow prometheus_client protobuf psutil py-cpuinfo pybase64 python-json-logger python-multipart
	pyyaml pyzmq regex requests scipy sentencepiece setproctitle tiktoken tqdm uvicorn uvloop watchfiles
)
micromamba create --yes --quiet --override-channels --channel conda-forge --prefix "$lab/env" "${packages[@]}"

# vLLM's package asks for CUDA's PyTorch. An explicit list installs it without the solver.
{
	echo @EXPLICIT
	micromamba search --override-channels --channel conda-forge vllm=0.10.2 |
		awk '$1 == "URL" {url = $2} $1 == "MD5" {print url "#" $2}'
} >"$lab/vllm.txt"
micromamba install --yes --quiet --prefix "$lab/env" --file "$lab/vllm.txt"

# Its CUDA kernels cannot load.
find "$lab/env/lib/python3.11/site-packages/vllm" -name '*.abi3.so' -delete
