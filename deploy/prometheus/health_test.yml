# The cases of the recording rules for latency. Run with `make check-alerts`.
rule_files: [alerts.yml]
evaluation_interval: 1m

tests:
  - name: the means are of the servers that log what they need, and are withheld under the gate
    interval: 1m
    input_series:
      # Two requests a second, each of which waits for 2 s and runs for 5 s.
      - {series: 'vllm_request_time_seconds_total{instance="a", gen_ai_request_model="busy", vllm_request_state="running"}', values: 0+600x20}
      - {series: 'vllm_request_time_seconds_total{instance="a", gen_ai_request_model="busy", vllm_request_state="waiting"}', values: 0+240x20}
      - {series: 'vllm_token_usage_total{instance="a", gen_ai_request_model="busy", gen_ai_token_type="output"}', values: 0+12000x20}
      - {series: 'vllm_http_requests_total{instance="a", gen_ai_request_model="busy", http_request_method="POST", http_route="/v1/chat/completions", http_response_status_code="200"}', values: 0+120x20}
      - {series: 'vllm_http_requests_total{instance="a", gen_ai_request_model="busy", http_request_method="POST", http_route="/v1/chat/completions", http_response_status_code="400"}', values: 0+50x20}
      - {series: 'vllm_http_requests_total{instance="a", gen_ai_request_model="busy", http_request_method="POST", http_route="/tokenize", http_response_status_code="200"}', values: 0+50x20}
      # Its access log is off.
      - {series: 'vllm_request_time_seconds_total{instance="b", gen_ai_request_model="busy", vllm_request_state="running"}', values: 0+600x20}
      - {series: 'vllm_request_time_seconds_total{instance="b", gen_ai_request_model="busy", vllm_request_state="waiting"}', values: 0+0x20}
      - {series: 'vllm_token_usage_total{instance="b", gen_ai_request_model="busy", gen_ai_token_type="output"}', values: 0+12000x20}
      # These pass the gate only together.
      - {series: 'vllm_request_time_seconds_total{instance="c", gen_ai_request_model="spread", vllm_request_state="running"}', values: 0+60x20}
      - {series: 'vllm_request_time_seconds_total{instance="c", gen_ai_request_model="spread", vllm_request_state="waiting"}', values: 0+0x20}
      - {series: 'vllm_token_usage_total{instance="c", gen_ai_request_model="spread", gen_ai_token_type="output"}', values: 0+600x20}
      - {series: 'vllm_http_requests_total{instance="c", gen_ai_request_model="spread", http_request_method="POST", http_route="/v1/chat/completions", http_response_status_code="200"}', values: 0+20x20}
      - {series: 'vllm_request_time_seconds_total{instance="d", gen_ai_request_model="spread", vllm_request_state="running"}', values: 0+60x20}
      - {series: 'vllm_request_time_seconds_total{instance="d", gen_ai_request_model="spread", vllm_request_state="waiting"}', values: 0+0x20}
      - {series: 'vllm_token_usage_total{instance="d", gen_ai_request_model="spread", gen_ai_token_type="output"}', values: 0+600x20}
      - {series: 'vllm_http_requests_total{instance="d", gen_ai_request_model="spread", http_request_method="POST", http_route="/v1/chat/completions", http_response_status_code="200"}', values: 0+20x20}
      # This does not.
      - {series: 'vllm_request_time_seconds_total{instance="e", gen_ai_request_model="quiet", vllm_request_state="running"}', values: 0+60x20}
      - {series: 'vllm_request_time_seconds_total{instance="e", gen_ai_request_model="quiet", vllm_request_state="waiting"}', values: 0+0x20}
      - {series: 'vllm_token_usage_total{instance="e", gen_ai_request_model="quiet", gen_ai_token_type="output"}', values: 0+600x20}
      - {series: 'vllm_http_requests_total{instance="e", gen_ai_request_model="quiet", http_request_method="POST", http_route="/v1/chat/completions", http_response_status_code="200"}', values: 0+20x20}
    promql_expr_test:
      - expr: round(model:vllm_request_seconds:mean10m, 0.001)
        eval_time: 15m
        exp_samples:
          - {labels: '{gen_ai_request_model="busy"}', value: 7}
          - {labels: '{gen_ai_request_model="spread"}', value: 3}
      - expr: round(model:vllm_queue_seconds:mean10m, 0.001)
        eval_time: 15m
        exp_samples:
          - {labels: '{gen_ai_request_model="busy"}', value: 2}
          - {labels: '{gen_ai_request_model="spread"}', value: 0}
      - expr: round(model:vllm_token_seconds:mean10m, 0.001)
        eval_time: 15m
        exp_samples:
          - {labels: '{gen_ai_request_model="busy"}', value: 0.05}
          - {labels: '{gen_ai_request_model="spread"}', value: 0.1}
