# The model's files could not be fetched or read.
when: {phase: not serving}
causes:
  - name: hub_access_denied
    family: model_load
    action: change
    match:
      - GatedRepoError|access (a )?gated repo|403 Client Error|Client error '403|Invalid (user token|credentials in Authorization header)
    advice:
      - The model hub refused access. Accept the model's terms on its page, and set HF_TOKEN to a valid token of that account which may read it. If the model is open to all, remove a stale token, or check the proxy or mirror on the way.
    runbook: A fine-grained token also needs the permission for gated repositories.
    examples:
      - 'huggingface_hub.errors.GatedRepoError: 401 Client Error. Cannot access gated repo for url https://hub.example/m/resolve/main/config.json.'

  - name: object_store_denied
    family: model_load
    action: change
    match:
      - NoCredentialsError|Unable to locate credentials|An error occurred \((AccessDenied|InvalidAccessKeyId|ExpiredToken|NoSuchBucket)\)|DefaultCredentialsError
    advice:
      - The object store that holds the model refused access. Check the bucket's name and endpoint, and give the server credentials that may list and read it.
    runbook: vLLM reads the credentials from the same variables and files as the store's own tools.
    examples:
      - 'botocore.exceptions.NoCredentialsError: Unable to locate credentials'

  - name: hub_rate_limit
    family: model_load
    action: restart
    match:
      - 429 Client Error|Client error '429|429 Too Many Requests
    advice:
      - The model hub limits this address's requests. Wait and start again, set HF_TOKEN for a higher limit, or load from a shared cache with HF_HUB_OFFLINE=1.
    runbook: Even with the files cached, each start asks the hub about them unless it is offline.
    examples:
      - 'requests.exceptions.HTTPError: 429 Client Error: Too Many Requests for url: https://hub.example/api/models/m'

  - name: hub_certificate
    family: model_load
    action: change
    match:
      - CERTIFICATE_VERIFY_FAILED
    advice:
      - The certificate of the model hub, or of a proxy on the way, is not trusted. Point REQUESTS_CA_BUNDLE and SSL_CERT_FILE at your CA bundle, or load a local copy of the model.
    runbook: A proxy that inspects TLS signs with a CA that the image does not have.
    examples:
      - 'ssl.SSLCertVerificationError: [SSL: CERTIFICATE_VERIFY_FAILED] certificate verify failed'

  - name: model_not_cached
    family: model_load
    action: change
    match:
      - OfflineModeIsEnabled|outgoing traffic has been disabled|[Oo]ffline mode is enabled
    advice:
      - The hub is switched off, and the cache lacks a file of this model. Download the whole model first, check that HF_HOME is the cache that holds it, or unset HF_HUB_OFFLINE.
    runbook: The cache is looked up by the model's exact name and revision.
    examples:
      - 'huggingface_hub.errors.LocalEntryNotFoundError: Cannot find an appropriate cached snapshot folder for the specified revision on the local disk and outgoing traffic has been disabled.'

  - name: hub_down
    family: model_load
    action: restart
    match:
      - 50\d Server Error|Server error '50\d
    advice:
      - The model hub, or a proxy before it, answered with a server error. Start again later. To start without the hub, load a cached or local copy with HF_HUB_OFFLINE=1.
    runbook: Even with the files cached, each start asks the hub about them unless it is offline.
    examples:
      - 'requests.exceptions.HTTPError: 503 Server Error: Service Temporarily Unavailable for url: https://hub.example/api/models/m'

  - name: hub_storage_failed
    family: model_load
    action: restart
    match:
      - CAS (service|Client) [Ee]rror|cas-server\.xethub|File reconstruction error
    advice:
      - The download from the hub's Xet storage failed. Start again, and if it recurs let the node reach the hosts under xethub.hf.co, or set HF_HUB_DISABLE_XET=1 to download over plain HTTP.
    runbook: The weights come from other hosts than the hub's own, so a proxy or a mirror can pass the small files and fail on these.
    examples:
      - 'RuntimeError: Data processing error: CAS service error : Reqwest Error'

  - name: hub_unreachable
    family: model_load
    action: unknown
    match:
      - text: name resolution|Name or service not known|Max retries exceeded|Network is unreachable|ConnectError|ConnectTimeout|ReadTimeout|ProxyError|IncompleteRead|ChunkedEncodingError
        frame: ^(huggingface_hub|modelscope|vllm/transformers_utils|transformers)/
      - HTTPS?ConnectionPool\(host='(huggingface\.co|\S*hf\.co|hf-mirror)|couldn't connect to 'https
    advice:
      - The server cannot reach the model hub. Repair DNS, the proxy (HTTPS_PROXY) or the network's egress rules, or set HF_ENDPOINT to a mirror. Or load a local copy of the model with HF_HUB_OFFLINE=1.
    runbook: 'The last error of the chain may blame the model''s name, which is not at fault. If you meant a local folder, check that it exists: vLLM takes any other name for a repository.'
    examples:
      - 'requests.exceptions.ConnectionError: HTTPSConnectionPool(host=''huggingface.co'', port=443): Max retries exceeded with url: /api/models/m'

  - name: model_path_missing
    family: invalid_config
    action: change
    match:
      - Repo id must (be in the form|use alphanumeric)
    advice:
      - The model's path is not a folder in which the server finds the model's files, so it was taken for a hub name. Correct the path, or mount the volume that holds it into the container.
    runbook: The same holds for `--tokenizer` and a draft model. A relative path is read from the server's working directory.
    examples:
      - 'huggingface_hub.errors.HFValidationError: Repo id must be in the form ''repo_name'' or ''namespace/repo_name'': ''/models/fir-8b''.'

  - name: model_not_found
    family: invalid_config
    action: change
    match:
      - RepositoryNotFoundError|Repository Not Found|is not a local folder
    advice:
      - The hub has no model of this name that the server may see. Check the spelling of the model's name or local path. If that is right and the repository is private, set HF_TOKEN.
    runbook: The hub gives the same answer for a name that does not exist and for a private one.
    examples:
      - 'huggingface_hub.errors.RepositoryNotFoundError: 401 Client Error. Repository Not Found for url: https://hub.example/api/models/m'
      - "huggingface_hub.errors.RepositoryNotFoundError: 404 Client Error.\nIf you are trying to access a private or gated repo, make sure you are authenticated."

  - name: revision_not_found
    family: invalid_config
    action: change
    match:
      - RevisionNotFoundError|is not a valid git identifier
    advice:
      - The model's repository has no such revision. Correct --revision to one of its branches, tags or commits.
    runbook: '`--tokenizer-revision` and `--code-revision` are looked up in the same way.'
    examples:
      - 'huggingface_hub.errors.RevisionNotFoundError: 404 Client Error.'

  - name: model_config_missing
    family: invalid_config
    action: change
    match:
      - text: Could not detect config format
        source: vllm
      - No supported config format found|does not appear to have a file named config\.json|Unrecognized model in .* Should have a `model_type`
      - text: No model architectures are specified
        source: vllm
    advice:
      - The model's folder or repository has no usable config.json. Name the folder that holds it (in a hub cache, the one under snapshots/). A LoRA adapter or a GGUF repository is not a model by itself. If the file is there, check that it has model_type and architectures.
    runbook: An empty mount and an unfinished download look the same.
    examples:
      - 'ValueError: Could not detect config format for no config file found.'

  - name: model_file_not_json
    family: model_load
    action: change
    match:
      - is not a valid JSON file
      - type: JSONDecodeError
        frame: ^(transformers|vllm/transformers_utils|vllm/model_executor/model_loader)/
    advice:
      - One of the model's JSON files is damaged, or is a Git LFS pointer. Download it again, or repair it if it was edited.
    runbook: '`python -m json.tool` on each of the folder''s JSON files finds it.'
    examples:
      - 'OSError: It looks like the config file at ''/models/fir-8b/config.json'' is not a valid JSON file.'

  - name: weights_corrupt
    family: model_load
    action: change
    match:
      - 'Error while deserializing header|SafetensorError.*(Incomplete|incomplete|InvalidOffset|HeaderToo|does not contain tensor)|PytorchStreamReader failed|invalid load key|Consistency check failed: file should be'
    advice:
      - A weights file is cut short or damaged. Delete it and download the model again. After a git clone, run `git lfs pull`. If its checksum is right, upgrade safetensors, which may not know its data type.
    runbook: A full disk or an interrupted copy leaves such files. A file of about 130 bytes is a Git LFS pointer.
    examples:
      - 'safetensors_rust.SafetensorError: Error while deserializing header: MetadataIncompleteBuffer'

  - name: weights_unreadable
    family: model_load
    action: change
    match:
      - text: 'FileNotFoundError: No such file or directory.*\.safetensors'
    advice:
      - 'A weights file could not be opened. safetensors says "No such file" for any reason, so check that the server''s user may read it (its owner and permissions), and that it is no link to a place outside the container''s mounts.'
    runbook: vLLM had just found the file's name in the folder. A hub cache's `snapshots` folder holds only links into `blobs`, so mount the folder above both.
    examples:
      - 'FileNotFoundError: No such file or directory: /models/fir-8b/model.safetensors'

  - name: weights_missing
    family: model_load
    action: change
    match:
      - text: (?P<none_found>Cannot find any model weights)
        source: vllm
      - text: Weight files referenced in index but missing
        source: vllm
      - No such file or directory.*\.(safetensors|bin|gguf)\b
    advice:
      - - {when: {none_found: known}, say: 'vLLM found no weights in the format {forced_format}. Set --load-format auto. If it finds none then, check that the download is complete.'}
        - The model's weights files are missing. Check that the download is complete and that links in the folder resolve inside the container, and that --load-format suits the files.
    fix: {when: {none_found: known, forced_format: known}, set: --load-format=auto}
    runbook: A hub cache's `snapshots` folder holds only links into `blobs`, so mount the folder above both.
    examples:
      - 'RuntimeError: Cannot find any model weights with `/models/fir-8b`'
      - text: 'RuntimeError: Cannot find any model weights with `/models/fir-8b`'
        facts: {forced_format: pt}
        fix: [--load-format=auto]

  - name: weights_incomplete
    family: model_load
    action: change
    match:
      - 'were not initialized from checkpoint: \{''(?P<tower>visual|vision|audio)'
      - text: weights were not initialized from checkpoint
        source: vllm
    advice:
      - The checkpoint lacks weights that the model needs. Fetch all its shards, and check that the architecture and quantization in config.json are those of the weights.
      - If it was saved without its {tower} part, --language-model-only serves the text model.
    runbook: The message lists the missing names. A fine-tune that was saved without some layers gives this too.
    examples:
      - 'ValueError: Following weights were not initialized from checkpoint: {''lm_head.weight''}'

  - name: weight_name_unknown
    family: model_load
    action: change
    match:
      - text: There is no module or parameter named
        source: vllm
      - type: KeyError
        raised_in: :_?load_\w*weights?\b
      - text: 'KeyError: .\S*\.(weight|bias|qweight|\w*scale)'
    advice:
      - The names of the checkpoint's weights are not those that this vLLM's model expects. Try a newer vLLM, which may support its layout or quantization. If you made the checkpoint, merge any adapter and export it again with the base model's names.
    runbook: Names with `base_model` or `lora` come from an unmerged adapter. Names with `scale` or `qweight` come from a quantization that `config.json` does not declare.
    examples:
      - text: 'KeyError: ''layers.0.mlp.down_proj.weight_scale'''
        frames: ['vllm/model_executor/models/llama.py:load_weights']

  - name: vocabulary_size_mismatch
    family: model_load
    action: change
    match:
      - type: AssertionError
        raised_in: org_vocab_size|vocab_parallel_embedding\.py:weight_loader $
    advice:
      - The checkpoint's embedding has another size than vocab_size in config.json. Set vocab_size to the embedding's number of rows, or export the model again.
    runbook: This follows a fine-tune that added tokens. The assertion has no text, so it is known by its frame.
    examples:
      - text: AssertionError
        frames: ['vllm/model_executor/layers/vocab_parallel_embedding.py:weight_loader']
        source: assert loaded_weight.shape[output_dim] == self.org_vocab_size

  - name: weight_shape_mismatch
    family: model_load
    action: change
    match:
      - type: AssertionError
        raised_in: &weight_loader loaded_weight|:\w*weight_loader\w* |:load_\w+_weight |:_load_w(13|2)\b
      - text: RuntimeError.*(size|shape|dimension|length)
        raised_in: *weight_loader
      - text: Attempted to load weight \(.*into parameter
        source: vllm
    advice:
      - A weight's shape in the checkpoint is not what config.json and the quantization lead vLLM to expect. Check that config.json belongs to these weights, and that this vLLM supports their quantization.
      - {when: {tensor_parallel_size: '> 1'}, say: A quantized checkpoint may also need a lower --tensor-parallel-size.}
    runbook: A quantized checkpoint that is read as a plain one, or the reverse, fails here.
    examples:
      - text: AssertionError
        frames: ['vllm/model_executor/layers/linear.py:weight_loader']
        source: assert param_data.shape == loaded_weight.shape

  - name: tokenizer_not_mistral
    family: invalid_config
    action: change
    match:
      - Found 0 files matching the pattern.*Mistral tokenizer
    advice:
      - The model has no tokenizer in Mistral's own format. Set --tokenizer-mode auto, which reads Hugging Face's.
    fix: --tokenizer-mode=auto
    runbook: A fine-tune or a quantization of a Mistral model often has only Hugging Face's files, so `--config-format` and `--load-format` must not be `mistral` either.
    examples:
      - text: 'OSError: Found 0 files matching the pattern: `tekken.json`. Make sure that a Mistral tokenizer is present in [''config.json''].'
        fix: [--tokenizer-mode=auto]

  - name: tokenizer_unreadable
    family: model_load
    action: change
    match:
      - Can't load tokenizer for|did not match any variant of untagged enum|Tokenizer class \S+ does not exist|Couldn't instantiate the backend tokenizer
      - text: expected str, bytes or os\.PathLike object, not NoneType|not a string|'list' object has no attribute 'keys'
        frame: ^transformers/.*tokenization
    advice:
      - The tokenizer's files are missing, or were saved by another version of transformers. Fetch them again or upgrade transformers and tokenizers, or point --tokenizer at the base model.
    runbook: A model in Mistral's own format needs `--tokenizer-mode mistral`.
    examples:
      - 'Exception: data did not match any variant of untagged enum ModelWrapper at line 757443 column 3'

  - name: processor_missing
    family: model_load
    action: change
    match:
      - Can't load (image processor|feature extractor|video processor|processor) for|does not appear to have a file named \w*processor_config\.json|Unrecognized (image processor|processing class)
    advice:
      - The multimodal model's processor could not be loaded. Copy preprocessor_config.json and the other processor files from the base model, or upgrade transformers.
    runbook: Training and quantization scripts often save only the weights and the tokenizer.
    examples:
      - 'OSError: Can''t load image processor for ''/models/fir-vl''.'

  - name: lora_not_found
    family: model_load
    action: change
    match:
      - text: No adapter found for
        source: vllm
      - text: adapter_config\.json
        type: FileNotFoundError
    advice:
      - 'A LoRA adapter''s path does not hold an adapter. Correct --lora-modules or its mount: the folder needs adapter_config.json and the adapter''s weights.'
    runbook: An adapter that is named at startup must load, or the server does not start.
    examples:
      - 'ValueError: Loading lora sql failed: No adapter found for /adapters/sql'

  - name: lora_unsupported
    family: invalid_config
    action: change
    match:
      - text: expected target modules in|does not support LoRA
        source: vllm
    advice:
      - vLLM cannot apply LoRA to this model, or to the layers that the adapter changes. Merge the adapter into the weights, or try a newer vLLM. Without adapters, drop --enable-lora.
    runbook: The message lists the layers that can take an adapter.
    examples:
      - 'ValueError: FirForCausalLM does not support LoRA yet.'

  - name: download_failed
    family: model_load
    action: unknown
    rank: general
    match:
      - frame: '^(huggingface_hub|modelscope)/\S+:(xet_get|http_get|_download_to_tmp_and_move|download_file)$'
    advice:
      - The download of one of the model's files failed with {exception}. Start again. If it recurs, check the network and the cache's disk, or download the model beforehand and name its folder.
    runbook: The error came from the hub's client, while it fetched a file.
    examples:
      - text: 'RuntimeError: An error occurred while downloading'
        frames: ['huggingface_hub/file_download.py:http_get']

  - name: weights_rejected
    family: model_load
    action: change
    rank: general
    match:
      - raised_in: ^vllm/\S+:(_?load_\w*weights\w*|_load_module|process_weights_after_loading)\b
    advice:
      - vLLM could not take in this checkpoint's weights. Check that this version supports the model and its quantization, and search vLLM's issues for {exception} in {frame}.
      - {when: {tensor_parallel_size: '> 1'}, say: A start with --tensor-parallel-size 1 shows whether the split is at fault.}
    runbook: The error came from the code that reads or rearranges the weights, and no entry above fits it.
    examples:
      - text: 'ValueError: too many values to unpack (expected 2)'
        frames: ['vllm/model_executor/models/fir.py:load_weights']
