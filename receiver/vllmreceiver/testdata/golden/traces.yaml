resourceSpans:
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
    scopeSpans:
      - scope:
          name: github.com/otelcol-vllm/otelcol-vllm
          version: latest
        spans:
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: total
              - key: vllm.server.state
                value:
                  stringValue: ready
            endTimeUnixNano: "1773478820000000000"
            kind: 1
            name: vllm startup
            spanId: "3333873875355409"
            startTimeUnixNano: "1773478800000000000"
            status: {}
            traceId: e8a35c3265e3e00bdb90db0a10d6b402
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
    scopeSpans:
      - scope:
          name: github.com/otelcol-vllm/otelcol-vllm
          version: latest
        spans:
          - attributes:
              - key: error.type
                value:
                  stringValue: kv_cache_too_small
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: total
              - key: vllm.server.state
                value:
                  stringValue: failed
            endTimeUnixNano: "1773478895000000000"
            kind: 1
            name: vllm startup
            spanId: 5829fef49248ac2d
            startTimeUnixNano: "1773478886000000000"
            status:
              code: 2
              message: 'ValueError: No available memory for the cache blocks.'
            traceId: 04b87b0bb14980aa5c9185ff23012c87
          - attributes:
              - key: error.type
                value:
                  stringValue: kv_cache_too_small
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: setup
            endTimeUnixNano: "1773478895000000000"
            kind: 1
            name: setup
            parentSpanId: 5829fef49248ac2d
            spanId: 85514f038a7b5c9f
            startTimeUnixNano: "1773478886000000000"
            status:
              code: 2
              message: 'ValueError: No available memory for the cache blocks.'
            traceId: 04b87b0bb14980aa5c9185ff23012c87
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: total
              - key: vllm.server.state
                value:
                  stringValue: ready
            endTimeUnixNano: "1773479005000000000"
            kind: 1
            name: vllm startup
            spanId: e64ebd58cb3a75de
            startTimeUnixNano: "1773478955000000000"
            status: {}
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: setup
            endTimeUnixNano: "1773478963000000000"
            kind: 1
            name: setup
            parentSpanId: e64ebd58cb3a75de
            spanId: 5f42ee730b605926
            startTimeUnixNano: "1773478955000000000"
            status: {}
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: download
            endTimeUnixNano: "1773478969000000000"
            kind: 1
            name: download
            parentSpanId: e64ebd58cb3a75de
            spanId: 12ec505f4a4a8d09
            startTimeUnixNano: "1773478963000000000"
            status: {}
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: weights
            endTimeUnixNano: "1773478981000000000"
            kind: 1
            name: weights
            parentSpanId: e64ebd58cb3a75de
            spanId: a3b87c15d9b5c269
            startTimeUnixNano: "1773478969000000000"
            status: {}
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: model_load
            endTimeUnixNano: "1773478982000000000"
            kind: 1
            name: model_load
            parentSpanId: e64ebd58cb3a75de
            spanId: e51440e42c822953
            startTimeUnixNano: "1773478963000000000"
            status: {}
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: compile
            endTimeUnixNano: "1773478996000000000"
            kind: 1
            name: compile
            parentSpanId: e64ebd58cb3a75de
            spanId: b18a2b832a52a52e
            startTimeUnixNano: "1773478983000000000"
            status: {}
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: graph_capture
            endTimeUnixNano: "1773479003000000000"
            kind: 1
            name: graph_capture
            parentSpanId: e64ebd58cb3a75de
            spanId: 74ae8af9c0d91ecd
            startTimeUnixNano: "1773478997000000000"
            status: {}
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: engine_init
            endTimeUnixNano: "1773479003000000000"
            kind: 1
            name: engine_init
            parentSpanId: e64ebd58cb3a75de
            spanId: f65adebb1152a223
            startTimeUnixNano: "1773478982000000000"
            status: {}
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: vllm.startup.phase
                value:
                  stringValue: api_server
            endTimeUnixNano: "1773479005000000000"
            kind: 1
            name: api_server
            parentSpanId: e64ebd58cb3a75de
            spanId: 8e5aa1dfe3a7e8ce
            startTimeUnixNano: "1773479003000000000"
            status: {}
            traceId: 661ad6821dcd62e980546bdad6f71737
          - attributes:
              - key: gen_ai.request.model
                value:
                  stringValue: acme/tiny-8b
              - key: gen_ai.operation.name
                value:
                  stringValue: chat
              - key: gen_ai.provider.name
                value:
                  stringValue: vllm
              - key: gen_ai.response.id
                value:
                  stringValue: chatcmpl-1
              - key: gen_ai.usage.input_tokens
                value:
                  intValue: "3"
              - key: gen_ai.request.temperature
                value:
                  doubleValue: 0.7
              - key: gen_ai.request.top_p
                value:
                  doubleValue: 0.9
              - key: gen_ai.request.frequency_penalty
                value:
                  doubleValue: 0
              - key: gen_ai.request.presence_penalty
                value:
                  doubleValue: 0
              - key: gen_ai.request.max_tokens
                value:
                  intValue: "256"
              - key: vllm.arrival.running
                value:
                  intValue: "9"
              - key: vllm.arrival.waiting
                value:
                  intValue: "3"
              - key: vllm.arrival.kv_cache.utilization
                value:
                  doubleValue: 0.97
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
            endTimeUnixNano: "1773479076250000000"
            kind: 2
            name: chat acme/tiny-8b
            spanId: d63ddbeca00e07b9
            startTimeUnixNano: "1773479075000000000"
            status: {}
            traceId: a7ca5d8c250b739671f786608505742f
