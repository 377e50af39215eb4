resourceMetrics:
  - resource:
      attributes:
        - key: k8s.container.name
          value:
            stringValue: vllm
        - key: k8s.namespace.name
          value:
            stringValue: ml
        - key: k8s.pod.name
          value:
            stringValue: llm-0
        - key: k8s.pod.uid
          value:
            stringValue: 5f0c6c1e
        - key: service.instance.id
          value:
            stringValue: ml.llm-0.vllm
        - key: service.name
          value:
            stringValue: vllm
        - key: service.version
          value:
            stringValue: 0.10.2
        - key: vllm.workload.name
          value:
            stringValue: llm
    scopeMetrics:
      - metrics:
          - description: Launches of the server, failed ones included.
            name: vllm.server.starts
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "3"
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: '{start}'
          - description: Seconds that the server spent in each state. While its log is silent, they are added once a minute.
            name: vllm.server.time
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "60"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.server.state
                      value:
                        stringValue: failed
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "79"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.server.state
                      value:
                        stringValue: starting
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "60"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.server.state
                      value:
                        stringValue: stopped
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "51"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.server.activity
                      value:
                        stringValue: busy
                    - key: vllm.server.state
                      value:
                        stringValue: ready
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "45"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.server.activity
                      value:
                        stringValue: idle
                    - key: vllm.server.state
                      value:
                        stringValue: ready
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: s
          - description: Tokens, rebuilt from the logged rates. An estimate, not for billing.
            name: vllm.token.usage
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "2600"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: gen_ai.token.type
                      value:
                        stringValue: output
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "853"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: gen_ai.token.type
                      value:
                        stringValue: input
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                    - key: vllm.token.basis
                      value:
                        stringValue: all
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: '{token}'
          - description: Seconds that all requests spent in the engine, estimated as each stats line's count times its interval. Divide by responses or output tokens for a mean latency.
            name: vllm.request.time
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "400"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                    - key: vllm.request.state
                      value:
                        stringValue: running
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "135"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                    - key: vllm.request.state
                      value:
                        stringValue: waiting
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: s
          - description: Preemptions, only where the log reports them. On V0 a lower bound, up to 49 short.
            name: vllm.request.preemptions
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "1"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: '{preemption}'
          - description: Deaths of the server, one for each however many tracebacks follow.
            name: vllm.server.failures
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "1"
                  attributes:
                    - key: error.type
                      value:
                        stringValue: kv_cache_too_small
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.failure.action
                      value:
                        stringValue: change
                    - key: vllm.failure.cause
                      value:
                        stringValue: no_room_for_cache
                    - key: vllm.failure.role
                      value:
                        stringValue: origin
                    - key: vllm.server.phase
                      value:
                        stringValue: startup
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: '{failure}'
          - description: When the series of `vllm.server.failures` with the same attributes last grew, as Unix time. It tells a new pod's first failure from an old log's.
            gauge:
              dataPoints:
                - asInt: "1773478895"
                  attributes:
                    - key: error.type
                      value:
                        stringValue: kv_cache_too_small
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.failure.action
                      value:
                        stringValue: change
                    - key: vllm.failure.cause
                      value:
                        stringValue: no_room_for_cache
                    - key: vllm.failure.role
                      value:
                        stringValue: origin
                    - key: vllm.server.phase
                      value:
                        stringValue: startup
                  timeUnixNano: "1000000"
            name: vllm.server.last_failure.time
            unit: s
          - description: Duration of requests with exact timing, on a server that logs the end of successful requests too.
            histogram:
              aggregationTemporality: 2
              dataPoints:
                - attributes:
                    - key: gen_ai.operation.name
                      value:
                        stringValue: chat
                    - key: gen_ai.provider.name
                      value:
                        stringValue: vllm
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                  bucketCounts:
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "1"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                  count: "1"
                  explicitBounds:
                    - 0.01
                    - 0.02
                    - 0.04
                    - 0.08
                    - 0.16
                    - 0.32
                    - 0.64
                    - 1.28
                    - 2.56
                    - 5.12
                    - 10.24
                    - 20.48
                    - 40.96
                    - 81.92
                  startTimeUnixNano: "1000000"
                  sum: 1.25
                  timeUnixNano: "2000000"
            name: gen_ai.server.request.duration
            unit: s
          - description: Requests that the log names, counted when their span ends.
            name: vllm.request.count
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "1"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.request.outcome
                      value:
                        stringValue: finished
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: '{request}'
          - description: Time to the first streaming delta, where deltas are logged and times are finer than a second. Failed and aborted requests are left out.
            histogram:
              aggregationTemporality: 2
              dataPoints:
                - attributes:
                    - key: gen_ai.operation.name
                      value:
                        stringValue: chat
                    - key: gen_ai.provider.name
                      value:
                        stringValue: vllm
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                  bucketCounts:
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "1"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                    - "0"
                  count: "1"
                  explicitBounds:
                    - 0.001
                    - 0.005
                    - 0.01
                    - 0.02
                    - 0.04
                    - 0.06
                    - 0.08
                    - 0.1
                    - 0.25
                    - 0.5
                    - 0.75
                    - 1
                    - 2.5
                    - 5
                    - 7.5
                    - 10
                  startTimeUnixNano: "1000000"
                  sum: 0.25
                  timeUnixNano: "2000000"
            name: gen_ai.server.time_to_first_token
            unit: s
          - description: HTTP responses, one for each access line.
            name: vllm.http.requests
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "2"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: http.request.method
                      value:
                        stringValue: GET
                    - key: http.response.status_code
                      value:
                        intValue: "200"
                    - key: http.route
                      value:
                        stringValue: /health
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "1"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: http.request.method
                      value:
                        stringValue: POST
                    - key: http.response.status_code
                      value:
                        intValue: "200"
                    - key: http.route
                      value:
                        stringValue: /v1/chat/completions
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: '{request}'
          - description: Tokens of speculative decoding.
            name: vllm.spec_decode.tokens
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "540"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                    - key: vllm.spec_decode.kind
                      value:
                        stringValue: accepted
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "900"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                    - key: vllm.spec_decode.kind
                      value:
                        stringValue: drafted
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: '{token}'
          - description: Tracebacks outside a failure, repeats included.
            name: vllm.server.exceptions
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "1"
                  attributes:
                    - key: exception.type
                      value:
                        stringValue: ValueError
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: '{exception}'
          - description: Log records read. A rising `unparsed` means that vLLM changed a wording.
            name: vllm.log.records
            sum:
              aggregationTemporality: 2
              dataPoints:
                - asInt: "3"
                  attributes:
                    - key: vllm.record.kind
                      value:
                        stringValue: access
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "2"
                  attributes:
                    - key: vllm.record.kind
                      value:
                        stringValue: error
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "21"
                  attributes:
                    - key: vllm.record.kind
                      value:
                        stringValue: lifecycle
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "3"
                  attributes:
                    - key: vllm.record.kind
                      value:
                        stringValue: other
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "4"
                  attributes:
                    - key: vllm.record.kind
                      value:
                        stringValue: request
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "6"
                  attributes:
                    - key: vllm.record.kind
                      value:
                        stringValue: stats
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
                - asInt: "0"
                  attributes:
                    - key: vllm.record.kind
                      value:
                        stringValue: unparsed
                  startTimeUnixNano: "1000000"
                  timeUnixNano: "2000000"
              isMonotonic: true
            unit: '{record}'
          - description: Requests in the running batch.
            gauge:
              dataPoints:
                - asInt: "2"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  timeUnixNano: "1000000"
            name: vllm.request.running
            unit: '{request}'
          - description: Requests in the queue. V0 calls them pending.
            gauge:
              dataPoints:
                - asInt: "1"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  timeUnixNano: "1000000"
            name: vllm.request.waiting
            unit: '{request}'
          - description: Waiting requests that the scheduler passed over. They are part of `vllm.request.waiting`.
            gauge:
              dataPoints:
                - asInt: "1"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  timeUnixNano: "1000000"
            name: vllm.request.deferred
            unit: '{request}'
          - description: Share of the device's KV cache in use, from 0 to 1.
            gauge:
              dataPoints:
                - asDouble: 0.2
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  timeUnixNano: "1000000"
            name: vllm.kv_cache.utilization
            unit: "1"
          - description: Tokens per second over vLLM's logging interval. A value above zero stops being sent if no report follows it.
            gauge:
              dataPoints:
                - asDouble: 0.3
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: gen_ai.token.type
                      value:
                        stringValue: input
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  timeUnixNano: "1000000"
                - asDouble: 50
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: gen_ai.token.type
                      value:
                        stringValue: output
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  timeUnixNano: "1000000"
            name: vllm.token.throughput
            unit: '{token}/s'
          - description: Share of lookups that hit, over a window that vLLM chooses.
            gauge:
              dataPoints:
                - asDouble: 0.25
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.cache.name
                      value:
                        stringValue: prefix
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  timeUnixNano: "1000000"
            name: vllm.cache.hit_ratio
            unit: "1"
          - description: Size of the KV cache.
            gauge:
              dataPoints:
                - asInt: "400000"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.engine.index
                      value:
                        intValue: "0"
                  timeUnixNano: "1000000"
            name: vllm.kv_cache.capacity
            unit: '{token}'
          - description: Device memory that the model's weights take, on the worker with the most.
            gauge:
              dataPoints:
                - asInt: "16106127360"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                  timeUnixNano: "1000000"
            name: vllm.model.memory
            unit: By
          - description: Devices that the last run's parallel sizes take on this node. Under Ray it includes those of workers on other nodes.
            gauge:
              dataPoints:
                - asInt: "1"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                  timeUnixNano: "1000000"
            name: vllm.device.count
            unit: '{device}'
          - description: Duration of the latest start and its phases.
            gauge:
              dataPoints:
                - asDouble: 13
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.startup.phase
                      value:
                        stringValue: compile
                  timeUnixNano: "1000000"
                - asDouble: 6
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.startup.phase
                      value:
                        stringValue: download
                  timeUnixNano: "1000000"
                - asDouble: 21
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.startup.phase
                      value:
                        stringValue: engine_init
                  timeUnixNano: "1000000"
                - asDouble: 6
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.startup.phase
                      value:
                        stringValue: graph_capture
                  timeUnixNano: "1000000"
                - asDouble: 19
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.startup.phase
                      value:
                        stringValue: model_load
                  timeUnixNano: "1000000"
                - asDouble: 50
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.startup.phase
                      value:
                        stringValue: total
                  timeUnixNano: "1000000"
                - asDouble: 12
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.startup.phase
                      value:
                        stringValue: weights
                  timeUnixNano: "1000000"
            name: vllm.startup.duration
            unit: s
          - description: 1 while the condition is raised, else 0.
            gauge:
              dataPoints:
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: crash_loop
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: drafts_rejected
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: kv_saturated
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: long_generation
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: queueing
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: refusing
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: slowdown
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: stalled
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: startup_stuck
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.condition.name
                      value:
                        stringValue: uneven_engines
                  timeUnixNano: "1000000"
            name: vllm.condition.active
            unit: '{condition}'
          - description: 1 for each finding of the run, while that run lasts.
            gauge:
              dataPoints:
                - asInt: "1"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.finding.level
                      value:
                        stringValue: warn
                    - key: vllm.finding.name
                      value:
                        stringValue: prompts_logged
                  timeUnixNano: "1000000"
                - asInt: "1"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.finding.level
                      value:
                        stringValue: warn
                    - key: vllm.finding.name
                      value:
                        stringValue: secret_logged
                  timeUnixNano: "1000000"
            name: vllm.finding.active
            unit: '{finding}'
          - description: 1 for the server's state, 0 for the others.
            gauge:
              dataPoints:
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.server.state
                      value:
                        stringValue: failed
                  timeUnixNano: "1000000"
                - asInt: "1"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.server.state
                      value:
                        stringValue: ready
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.server.state
                      value:
                        stringValue: starting
                  timeUnixNano: "1000000"
                - asInt: "0"
                  attributes:
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.server.state
                      value:
                        stringValue: stopped
                  timeUnixNano: "1000000"
            name: vllm.server.status
            unit: '{server}'
          - description: When the run began, as Unix time.
            gauge:
              dataPoints:
                - asInt: "1773478955"
                  timeUnixNano: "1000000"
            name: vllm.server.start.time
            unit: s
          - description: 'The run''s version and each of its compared arguments: 1 once it has been ready, else 0. It shows what a rollout changed, across nodes.'
            gauge:
              dataPoints:
                - asInt: "1"
                  attributes:
                    - key: vllm.setting.name
                      value:
                        stringValue: gpu_memory_utilization
                    - key: vllm.setting.value
                      value:
                        stringValue: "0.92"
                  timeUnixNano: "1000000"
                - asInt: "1"
                  attributes:
                    - key: vllm.setting.name
                      value:
                        stringValue: model
                    - key: vllm.setting.value
                      value:
                        stringValue: acme/tiny-8b
                  timeUnixNano: "1000000"
                - asInt: "1"
                  attributes:
                    - key: vllm.setting.name
                      value:
                        stringValue: version
                    - key: vllm.setting.value
                      value:
                        stringValue: 0.10.2
                  timeUnixNano: "1000000"
            name: vllm.server.setting
            unit: '{setting}'
          - description: When the latest failure happened, and when each condition that holds was raised, as Unix time. Its attributes bring the advice and the culprit to an alert.
            gauge:
              dataPoints:
                - asInt: "1773478895"
                  attributes:
                    - key: error.type
                      value:
                        stringValue: kv_cache_too_small
                    - key: gen_ai.request.model
                      value:
                        stringValue: acme/tiny-8b
                    - key: vllm.advice
                      value:
                        stringValue: The weights and the warm-up leave no memory for the KV cache. Raise --gpu-memory-utilization from 0.92, or raise --tensor-parallel-size, or use a quantized checkpoint. A lower --max-num-batched-tokens, --max-num-seqs or --max-model-len makes the warm-up smaller.
                    - key: vllm.changes.text
                      value:
                        stringValue: 'version: 0.6.3 -> 0.10.2; dtype: float16 -> bfloat16; max_model_len: 4096 -> 8192'
                    - key: vllm.failure.action
                      value:
                        stringValue: change
                    - key: vllm.failure.cause
                      value:
                        stringValue: no_room_for_cache
                    - key: vllm.failure.role
                      value:
                        stringValue: origin
                    - key: vllm.process.name
                      value:
                        stringValue: EngineCore_DP0
                    - key: vllm.runbook.url
                      value:
                        stringValue: https://github.com/otelcol-vllm/otelcol-vllm/blob/main/docs/runbook.md#no_room_for_cache
                  timeUnixNano: "1000000"
            name: vllm.server.diagnosis.time
            unit: s
        scope:
          name: github.com/otelcol-vllm/otelcol-vllm
          version: latest
