# The frames that show in which phase an error was raised. The first entry that matches decides, so a step comes
# before those that call it.
phases:
  - phase: model_load
    frame: '^vllm\w*/(v1/)?worker/\S+\.py:load_model$|^vllm/model_executor/model_loader/\S+:(get_model|load_model|_?initialize_model)$|^vllm/model_executor/\S+:(create_weights|make_layers)$'
  - phase: engine_init
    frame: '^vllm\w*/\S+:(_initialize_kv_caches|determine_available_memory|determine_num_available_blocks|profile_run|initialize_from_config|initialize_kv_cache|compile_or_warm_up_model|capture_model|_capture_cudagraphs|_dummy_sampler_run|_warm_up_model)$'
  - phase: setup
    frame: '^vllm\w*/\S+:(create_engine_config|create_model_config|init_device|init_worker|_try_inspect_model_cls|setup_server|validate_parsed_serve_args)$'
  - phase: api_server
    frame: '^vllm/entrypoints/\S+:init_app_state$'
  - phase: serving
    frame: '^vllm/v1/engine/core\.py:(step|step_with_batch_queue|_process_engine_step)$|^vllm/engine/\w+\.py:(step|step_async|engine_step)$|^vllm/entrypoints/llm\.py:(generate|chat|_run_engine)$|^vllm\w*/(v1/)?worker/\w*worker\w*\.py:(execute_model|sample_tokens)$'
  - phase: setup
    frame: '^vllm/(__init__|entrypoints/\S+)\.py:<module>$'
