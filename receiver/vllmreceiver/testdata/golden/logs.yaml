resourceLogs:
  - resource:
      attributes:
        - key: service.name
          value:
            stringValue: vllm
        - key: service.instance.id
          value:
            stringValue: ml.llm-0.vllm
        - key: service.version
          value:
            stringValue: 0.6.3
        - key: k8s.namespace.name
          value:
            stringValue: ml
        - key: k8s.pod.name
          value:
            stringValue: llm-0
        - key: k8s.pod.uid
          value:
            stringValue: 5f0c6c1e
        - key: k8s.container.name
          value:
            stringValue: vllm
        - key: vllm.workload.name
          value:
            stringValue: llm
    scopeLogs:
      - logRecords:
          - attributes:
              - key: event.name
                value:
                  stringValue: vllm.server.starting
              - key: log.record.uid
                value:
                  stringValue: 3d343ad496f1389d27dca4dc11003b07
            body:
              stringValue: vLLM 0.6.3 is starting
            eventName: vllm.server.starting
            severityNumber: 9
            severityText: INFO
            spanId: "3333873875355409"
            timeUnixNano: "1773478800000000000"
            traceId: e8a35c3265e3e00bdb90db0a10d6b402
        scope:
          name: github.com/otelcol-vllm/otelcol-vllm
          version: latest
  - resource:
      attributes:
        - key: service.name
          value:
            stringValue: vllm
        - key: service.instance.id
          value:
            stringValue: ml.llm-0.vllm
        - key: service.version
          value:
            stringValue: 0.6.3
        - key: k8s.namespace.name
          value:
            stringValue: ml
        - key: k8s.pod.name
          value:
            stringValue: llm-0
        - key: k8s.pod.uid
          value:
            stringValue: 5f0c6c1e
        - key: k8s.container.name
          value:
            stringValue: vllm
        - key: vllm.workload.name
          value:
            stringValue: llm
    scopeLogs:
      - logRecords:
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.server.ready
              - key: log.record.uid
                value:
                  stringValue: 599beb6651f3665da078866be64d5ce7
              - key: vllm.startup.duration
                value:
                  doubleValue: 20
              - key: vllm.config.dtype
                value:
                  stringValue: float16
              - key: vllm.config.max_model_len
                value:
                  intValue: "4096"
            body:
              stringValue: vLLM 0.6.3 is ready after 20s
            eventName: vllm.server.ready
            severityNumber: 9
            severityText: INFO
            spanId: "3333873875355409"
            timeUnixNano: "1773478820000000000"
            traceId: e8a35c3265e3e00bdb90db0a10d6b402
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.server.stopped
              - key: log.record.uid
                value:
                  stringValue: c07d0e240713ea03e15646e14870cbf1
              - key: vllm.server.phase
                value:
                  stringValue: serving
            body:
              stringValue: vLLM 0.6.3 was stopped
            eventName: vllm.server.stopped
            severityNumber: 9
            severityText: INFO
            timeUnixNano: "1773478826000000000"
        scope:
          name: github.com/otelcol-vllm/otelcol-vllm
          version: latest
  - resource:
      attributes:
        - key: service.name
          value:
            stringValue: vllm
        - key: service.instance.id
          value:
            stringValue: ml.llm-0.vllm
        - key: service.version
          value:
            stringValue: 0.10.2
        - key: k8s.namespace.name
          value:
            stringValue: ml
        - key: k8s.pod.name
          value:
            stringValue: llm-0
        - key: k8s.pod.uid
          value:
            stringValue: 5f0c6c1e
        - key: k8s.container.name
          value:
            stringValue: vllm
        - key: vllm.workload.name
          value:
            stringValue: llm
    scopeLogs:
      - logRecords:
          - attributes:
              - key: event.name
                value:
                  stringValue: vllm.server.starting
              - key: log.record.uid
                value:
                  stringValue: e2101009cf8029d959c0d5d9254163ce
            body:
              stringValue: vLLM 0.10.2 is starting
            eventName: vllm.server.starting
            severityNumber: 9
            severityText: INFO
            spanId: 5829fef49248ac2d
            timeUnixNano: "1773478886000000000"
            traceId: 04b87b0bb14980aa5c9185ff23012c87
        scope:
          name: github.com/otelcol-vllm/otelcol-vllm
          version: latest
  - resource:
      attributes:
        - key: service.name
          value:
            stringValue: vllm
        - key: service.instance.id
          value:
            stringValue: ml.llm-0.vllm
        - key: service.version
          value:
            stringValue: 0.10.2
        - key: k8s.namespace.name
          value:
            stringValue: ml
        - key: k8s.pod.name
          value:
            stringValue: llm-0
        - key: k8s.pod.uid
          value:
            stringValue: 5f0c6c1e
        - key: k8s.container.name
          value:
            stringValue: vllm
        - key: vllm.workload.name
          value:
            stringValue: llm
    scopeLogs:
      - logRecords:
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.finding
              - key: log.record.uid
                value:
                  stringValue: 577687e5555a738131f15a3e322e40ed
              - key: vllm.finding.name
                value:
                  stringValue: secret_logged
              - key: vllm.finding.level
                value:
                  stringValue: warn
              - key: vllm.advice
                value:
                  stringValue: Change the API key, and pass the new one in VLLM_API_KEY in place of --api-key.
              - key: vllm.runbook.url
                value:
                  stringValue: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#secret_logged
            body:
              stringValue: A key is written to the log, for all its readers. The arguments' line shows the value of api_key. Change the API key, and pass the new one in VLLM_API_KEY in place of --api-key.
            eventName: vllm.finding
            severityNumber: 13
            severityText: WARN
            timeUnixNano: "1773478886000000000"
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.server.failed
              - key: log.record.uid
                value:
                  stringValue: ba85bcd2f30843a04eb1c8db8c260c78
              - key: error.type
                value:
                  stringValue: kv_cache_too_small
              - key: vllm.server.phase
                value:
                  stringValue: startup
              - key: vllm.startup.phase
                value:
                  stringValue: setup
              - key: exception.type
                value:
                  stringValue: ValueError
              - key: exception.message
                value:
                  stringValue: No available memory for the cache blocks.
              - key: exception.stacktrace
                value:
                  stringValue: |-
                    Traceback (most recent call last):
                      File "/opt/vllm/core.py", line 711, in initialize
                    ValueError: No available memory for the cache blocks.
              - key: vllm.failure.cause
                value:
                  stringValue: no_room_for_cache
              - key: vllm.failure.action
                value:
                  stringValue: change
              - key: vllm.failure.role
                value:
                  stringValue: origin
              - key: vllm.process.name
                value:
                  stringValue: EngineCore_DP0
              - key: vllm.failure.fingerprint
                value:
                  stringValue: 7f37e687bfcab331
              - key: vllm.advice
                value:
                  stringValue: The weights and the warm-up leave no memory for the KV cache. Raise --gpu-memory-utilization from 0.92, or raise --tensor-parallel-size, or use a quantized checkpoint. A lower --max-num-batched-tokens, --max-num-seqs or --max-model-len makes the warm-up smaller.
              - key: vllm.runbook.url
                value:
                  stringValue: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#no_room_for_cache
              - key: vllm.changes
                value:
                  arrayValue:
                    values:
                      - stringValue: 'version: 0.6.3 -> 0.10.2'
                      - stringValue: 'dtype: float16 -> bfloat16'
                      - stringValue: 'max_model_len: 4096 -> 8192'
            body:
              stringValue: 'vLLM 0.10.2 failed to start after 9s, in setup (kv_cache_too_small): ValueError: No available memory for the cache blocks. The weights and the warm-up leave no memory for the KV cache. Raise --gpu-memory-utilization from 0.92, or raise --tensor-parallel-size, or use a quantized checkpoint. A lower --max-num-batched-tokens, --max-num-seqs or --max-model-len makes the warm-up smaller. Changed since the last good start: version: 0.6.3 -> 0.10.2; dtype: float16 -> bfloat16; max_model_len: 4096 -> 8192.'
            eventName: vllm.server.failed
            severityNumber: 17
            severityText: ERROR
            spanId: 5829fef49248ac2d
            timeUnixNano: "1773478895000000000"
            traceId: 04b87b0bb14980aa5c9185ff23012c87
        scope:
          name: github.com/otelcol-vllm/otelcol-vllm
          version: latest
  - resource:
      attributes:
        - key: service.name
          value:
            stringValue: vllm
        - key: service.instance.id
          value:
            stringValue: ml.llm-0.vllm
        - key: service.version
          value:
            stringValue: 0.10.2
        - key: k8s.namespace.name
          value:
            stringValue: ml
        - key: k8s.pod.name
          value:
            stringValue: llm-0
        - key: k8s.pod.uid
          value:
            stringValue: 5f0c6c1e
        - key: k8s.container.name
          value:
            stringValue: vllm
        - key: vllm.workload.name
          value:
            stringValue: llm
    scopeLogs:
      - logRecords:
          - attributes:
              - key: event.name
                value:
                  stringValue: vllm.server.starting
              - key: log.record.uid
                value:
                  stringValue: f52ebb73da0aa5ad18ff2604012b3b7c
            body:
              stringValue: vLLM 0.10.2 is starting
            eventName: vllm.server.starting
            severityNumber: 9
            severityText: INFO
            spanId: e64ebd58cb3a75de
            timeUnixNano: "1773478955000000000"
            traceId: 661ad6821dcd62e980546bdad6f71737
        scope:
          name: github.com/otelcol-vllm/otelcol-vllm
          version: latest
  - resource:
      attributes:
        - key: service.name
          value:
            stringValue: vllm
        - key: service.instance.id
          value:
            stringValue: ml.llm-0.vllm
        - key: service.version
          value:
            stringValue: 0.10.2
        - key: k8s.namespace.name
          value:
            stringValue: ml
        - key: k8s.pod.name
          value:
            stringValue: llm-0
        - key: k8s.pod.uid
          value:
            stringValue: 5f0c6c1e
        - key: k8s.container.name
          value:
            stringValue: vllm
        - key: vllm.workload.name
          value:
            stringValue: llm
    scopeLogs:
      - logRecords:
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.finding
              - key: log.record.uid
                value:
                  stringValue: 51bd3351b20d6b941aace88c3ab45606
              - key: vllm.finding.name
                value:
                  stringValue: secret_logged
              - key: vllm.finding.level
                value:
                  stringValue: warn
              - key: vllm.advice
                value:
                  stringValue: Change the API key, and pass the new one in VLLM_API_KEY in place of --api-key.
              - key: vllm.runbook.url
                value:
                  stringValue: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#secret_logged
            body:
              stringValue: A key is written to the log, for all its readers. The arguments' line shows the value of api_key. Change the API key, and pass the new one in VLLM_API_KEY in place of --api-key.
            eventName: vllm.finding
            severityNumber: 13
            severityText: WARN
            timeUnixNano: "1773478955000000000"
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.server.ready
              - key: log.record.uid
                value:
                  stringValue: 47a6a2e3b3450024a102fe027ab14b3c
              - key: vllm.changes
                value:
                  arrayValue:
                    values:
                      - stringValue: 'version: 0.6.3 -> 0.10.2'
                      - stringValue: 'dtype: float16 -> bfloat16'
                      - stringValue: 'max_model_len: 4096 -> 8192'
              - key: vllm.startup.duration
                value:
                  doubleValue: 50
              - key: vllm.config.data_parallel_size
                value:
                  intValue: "1"
              - key: vllm.config.dtype
                value:
                  stringValue: bfloat16
              - key: vllm.config.enforce_eager
                value:
                  boolValue: false
              - key: vllm.config.gpu_memory_utilization
                value:
                  doubleValue: 0.92
              - key: vllm.config.kv_cache_dtype
                value:
                  stringValue: auto
              - key: vllm.config.max_model_len
                value:
                  intValue: "8192"
              - key: vllm.config.pipeline_parallel_size
                value:
                  intValue: "1"
              - key: vllm.config.tensor_parallel_size
                value:
                  intValue: "1"
            body:
              stringValue: 'vLLM 0.10.2 is ready after 50s. Changed since the last good start: version: 0.6.3 -> 0.10.2; dtype: float16 -> bfloat16; max_model_len: 4096 -> 8192.'
            eventName: vllm.server.ready
            severityNumber: 9
            severityText: INFO
            spanId: e64ebd58cb3a75de
            timeUnixNano: "1773479005000000000"
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.condition.raised
              - key: log.record.uid
                value:
                  stringValue: 1554f0fb5143d64fe5da9b0613990729
              - key: vllm.condition.name
                value:
                  stringValue: kv_saturated
              - key: vllm.advice
                value:
                  stringValue: 'The cache holds 400000 tokens. Requests are long: cap them with a lower --max-model-len. --kv-cache-dtype fp8 doubles the capacity, at some cost in accuracy. For more load, add a replica.'
              - key: vllm.runbook.url
                value:
                  stringValue: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#kv_saturated
              - key: vllm.condition.duration
                value:
                  doubleValue: 30
              - key: vllm.engine.index
                value:
                  intValue: "0"
              - key: vllm.request.running
                value:
                  intValue: "9"
              - key: vllm.request.waiting
                value:
                  intValue: "3"
              - key: vllm.kv_cache.utilization
                value:
                  doubleValue: 0.97
            body:
              stringValue: 'The KV cache has been full for 30s while requests wait: 9 running, 3 waiting, KV cache at 97.0%. The cache holds 400000 tokens. Requests are long: cap them with a lower --max-model-len. --kv-cache-dtype fp8 doubles the capacity, at some cost in accuracy. For more load, add a replica.'
            eventName: vllm.condition.raised
            severityNumber: 13
            severityText: WARN
            timeUnixNano: "1773479075000000000"
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.request.received
              - key: log.record.uid
                value:
                  stringValue: 19eba23fe94789a399d6f3e44b89a89f
              - key: gen_ai.response.id
                value:
                  stringValue: chatcmpl-1
              - key: gen_ai.usage.input_tokens
                value:
                  intValue: "3"
            body:
              stringValue: Received request chatcmpl-1
            eventName: vllm.request.received
            severityNumber: 9
            severityText: INFO
            spanId: d63ddbeca00e07b9
            timeUnixNano: "1773479075000000000"
            traceId: a7ca5d8c250b739671f786608505742f
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.finding
              - key: log.record.uid
                value:
                  stringValue: d7d6d30f73e0846fe61c3c8510687458
              - key: vllm.finding.name
                value:
                  stringValue: prompts_logged
              - key: vllm.finding.level
                value:
                  stringValue: warn
              - key: vllm.advice
                value:
                  stringValue: Start with --max-log-len 0. That keeps the request lines and their spans, but not their text or token counts. Treat the existing log files as user content.
              - key: vllm.runbook.url
                value:
                  stringValue: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#prompts_logged
            body:
              stringValue: Users' prompts or outputs are written to the log. A request's line holds text or token ids. Start with --max-log-len 0. That keeps the request lines and their spans, but not their text or token counts. Treat the existing log files as user content.
            eventName: vllm.finding
            severityNumber: 13
            severityText: WARN
            timeUnixNano: "1773479075000000000"
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.request.ended
              - key: log.record.uid
                value:
                  stringValue: ea63f686b3e6f9d6ba49dada2b433de0
              - key: gen_ai.response.id
                value:
                  stringValue: chatcmpl-1
              - key: vllm.request.duration
                value:
                  doubleValue: 1.25
              - key: vllm.request.timing
                value:
                  stringValue: exact
              - key: vllm.request.outcome
                value:
                  stringValue: finished
              - key: gen_ai.usage.output_tokens
                value:
                  intValue: "1"
              - key: vllm.request.time_to_first_token
                value:
                  doubleValue: 0.25
            body:
              stringValue: Request chatcmpl-1 finished after 1.25 s
            eventName: vllm.request.ended
            severityNumber: 9
            severityText: INFO
            spanId: d63ddbeca00e07b9
            timeUnixNano: "1773479076250000000"
            traceId: a7ca5d8c250b739671f786608505742f
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.http.request
              - key: log.record.uid
                value:
                  stringValue: e58b866c7f007adc7f9bb308133daf09
              - key: http.request.method
                value:
                  stringValue: POST
              - key: http.route
                value:
                  stringValue: /v1/chat/completions
              - key: http.response.status_code
                value:
                  intValue: "200"
            body:
              stringValue: POST /v1/chat/completions 200
            eventName: vllm.http.request
            severityNumber: 9
            severityText: INFO
            timeUnixNano: "1773479076250000000"
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.condition.cleared
              - key: log.record.uid
                value:
                  stringValue: bbca226872c765daffe56207ad90332d
              - key: vllm.condition.name
                value:
                  stringValue: kv_saturated
              - key: vllm.condition.duration
                value:
                  doubleValue: 10
              - key: vllm.engine.index
                value:
                  intValue: "0"
              - key: vllm.request.running
                value:
                  intValue: "2"
              - key: vllm.request.waiting
                value:
                  intValue: "1"
              - key: vllm.kv_cache.utilization
                value:
                  doubleValue: 0.2
            body:
              stringValue: 'kv_saturated cleared after 10s: 2 running, 1 waiting, KV cache at 20.0%.'
            eventName: vllm.condition.cleared
            severityNumber: 9
            severityText: INFO
            timeUnixNano: "1773479085000000000"
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: event.name
                value:
                  stringValue: vllm.exception
              - key: log.record.uid
                value:
                  stringValue: ca8bd554032af991fc51bf501bd5c6f9
              - key: exception.type
                value:
                  stringValue: ValueError
              - key: exception.message
                value:
                  stringValue: This model's maximum context length is 8192 tokens.
              - key: exception.stacktrace
                value:
                  stringValue: |-
                    Traceback (most recent call last):
                      File "/opt/vllm/core.py", line 711, in validate
                    ValueError: This model's maximum context length is 8192 tokens.
              - key: vllm.exception.count
                value:
                  intValue: "1"
            body:
              stringValue: 'ValueError: This model''s maximum context length is 8192 tokens.'
            eventName: vllm.exception
            severityNumber: 13
            severityText: WARN
            timeUnixNano: "1773479076250000000"
        scope:
          name: github.com/otelcol-vllm/otelcol-vllm
          version: latest
