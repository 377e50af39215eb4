# Workers lost contact with each other.
causes:
  - name: rdma_port_failed
    family: distributed
    action: host
    match:
      - text: NCCL|nccl[A-Z]|Watchdog caught|RPC call to \w+ timed out
        after: 'NCCL WARN NET/IB ?: (?:mlx5_(?P<adapter>\d+):\d+ )?.*(port error|local catastrophic error|device fatal)'
    advice:
      - - The RDMA adapter mlx5_{adapter} reported a fault of its port or of itself just before.
        - An RDMA adapter reported a fault of its port or of itself just before.
      - Check its link with ibstat, its cable and its switch port, and then restart all ranks. NCCL_IB_HCA can leave that adapter out.
    runbook: The errors that follow only say that a peer cannot be reached. The node whose log has NCCL's warning is the one to repair.
    examples:
      - text: 'RuntimeError: NCCL error: remote process exited or there was a network error'
        after: 'transport/net_ib.cc:199 NCCL WARN NET/IB : mlx5_1:1 Got async error event: port error'
        advises: adapter mlx5_1

  - name: worker_rpc_timeout
    family: distributed
    action: restart
    witness: true
    match:
      - text: RPC call to (?P<method>\w+) timed out
        source: vllm
    advice:
      - - The workers did not finish {method} in time.
        - The workers did not answer in time.
      - {when: {several_nodes: known}, say: Read the logs of this server's other nodes first.}
      - 'One is usually stuck in a collective or a kernel: if it recurs, save `py-spy dump` of each worker while it hangs.'
      - If the step is only slow, as in a first compilation, raise VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS.
    runbook: The default is 300 seconds. `--disable-custom-all-reduce` and `--enforce-eager` rule out two common sources of hangs.
    examples:
      - text: 'TimeoutError: RPC call to execute_model timed out.'
        advises: execute_model

  - name: collective_timeout
    family: distributed
    action: restart
    witness: true
    match:
      - Watchdog caught collective operation timeout
      - Timed out waiting \d+ms for (recv|send) operation to complete
    advice:
      - One rank never joined a collective, and the others timed out. Find the rank whose log stops first or has an error of its own, and restart all ranks.
      - If none has, check the links between the devices. NCCL_DEBUG=INFO shows which are used.
    runbook: The rank that reports the timeout is one that waited. The other may hang, and need not have ended.
    examples:
      - 'DistBackendError: Watchdog caught collective operation timeout: WorkNCCL(SeqNum=812, OpType=ALLREDUCE) ran for 600031 milliseconds before timing out.'
      - 'RuntimeError: [gloo/transport/tcp/unbound_buffer.cc:78] Timed out waiting 1800000ms for recv operation to complete'

  - name: peer_access_failed
    family: distributed
    action: change
    match:
      - peer access is not supported
      - text: NCCL error
        after: NCCL WARN.*peer access is not supported
    advice:
      - The GPUs cannot reach each other's memory in the way that NCCL tried.
      - - Upgrade the driver, or set NCCL_CUMEM_HOST_ENABLE=0.
        - Upgrade the driver.
      - NCCL_P2P_DISABLE=1 with --disable-custom-all-reduce avoids direct access, and costs speed.
    runbook: This happens on hosts whose GPUs have no NVLink.
    examples:
      - text: 'RuntimeError: NCCL error: unhandled cuda error'
        after: transport/shm.cc:590 NCCL WARN Cuda failure 217 'peer access is not supported between these two devices'

  - name: nvlink_multicast_failed
    family: distributed
    action: host
    match:
      - Failed to bind NVLink SHARP
      - text: NCCL error
        after: Failed to bind NVLink SHARP|nvls\.cc:\d+ .*NCCL WARN Cuda failure
    advice:
      - NCCL could not set up multicast over the node's NVSwitches. Set NCCL_NVLS_ENABLE=0 to run without it. To repair the node, reset its GPUs and restart nvidia-fabricmanager, or reboot it.
    fix: NCCL_NVLS_ENABLE=0
    runbook: This often begins on a node that worked before. Without multicast, collectives are somewhat slower.
    examples:
      - text: 'RuntimeError: NCCL error: unhandled cuda error'
        after: transport/nvls.cc:200 NCCL WARN Cuda failure 401 'the operation cannot be performed in the present state'
        fix: [NCCL_NVLS_ENABLE=0]

  - name: nccl_interface_missing
    family: distributed
    action: change
    match:
      - &no_interface 'Bootstrap ?: no socket interface found'
      - text: NCCL error
        after: *no_interface
    advice:
      - NCCL found no network interface to use. Set NCCL_SOCKET_IFNAME to one that `ip addr` shows in this container or node, or unset it.
    runbook: A name that was copied from another host, or from outside the container, may not exist here.
    examples:
      - text: 'RuntimeError: NCCL error: internal error'
        after: 'bootstrap.cc:50 NCCL WARN Bootstrap : no socket interface found'

  - name: nccl_cannot_see_gpu
    family: distributed
    action: host
    match:
      - text: NCCL error
        after: NCCL WARN.*nvml\w+\(.*failed
    advice:
      - NCCL could not look up a GPU through NVML. Check that the container sees all its GPUs and that the driver is current. NCCL_P2P_DISABLE=1 or a newer NCCL can get around it.
    runbook: This happens under WSL and with virtual GPUs.
    examples:
      - text: 'RuntimeError: NCCL error: unhandled system error'
        after: 'misc/nvmlwrap.cc:187 NCCL WARN nvmlDeviceGetHandleByPciBusId() failed: Not Found'

  - name: gloo_connect_failed
    family: distributed
    action: change
    match:
      - Gloo connectFullMesh failed|Unable to find (interface|address) for
    advice:
      - - {when: &one_rank {tensor_parallel_size: '1', pipeline_parallel_size: '1', data_parallel_size: not > 1}, say: 'Gloo cannot use the network interface that it chose or was given. This server has one rank, so set GLOO_SOCKET_IFNAME=lo.'}
        - The ranks cannot connect to each other over the interface that Gloo chose. On each node, set GLOO_SOCKET_IFNAME and NCCL_SOCKET_IFNAME to an interface that exists there and reaches the others, and VLLM_HOST_IP to its address. On a single node, the interface lo will do.
    fix: {when: *one_rank, set: GLOO_SOCKET_IFNAME=lo}
    runbook: By default Gloo uses the address of the host's name, which is often the loopback address.
    examples:
      - 'RuntimeError: Gloo connectFullMesh failed with [../third_party/gloo/gloo/transport/tcp/pair.cc:144] no error'
      - text: 'RuntimeError: ifa != nullptr. Unable to find address for: eth9'
        facts: {tensor_parallel_size: '1', pipeline_parallel_size: '1'}
        fix: [GLOO_SOCKET_IFNAME=lo]

  - name: rdma_transfer_failed
    family: distributed
    action: unknown
    witness: true
    rank: symptom
    match:
      - text: NCCL error|ncclRemoteError
        after: 'NCCL WARN NET/IB ?: Got completion .*(error|status)'
      - 'NET/IB ?: Got completion .*(error|status)'
    advice:
      - An RDMA transfer to another node failed. If a rank on that node ended first, the cause is in its log. If none did, check the InfiniBand or RoCE links (ibstat), NCCL_IB_HCA and NCCL_IB_GID_INDEX. NCCL_IB_DISABLE=1 avoids RDMA, and costs speed.
    runbook: Status 12 means that the peer did not answer, through its own end or through a fault of the fabric.
    examples:
      - text: 'RuntimeError: NCCL error: remote process exited or there was a network error'
        after: 'NCCL WARN NET/IB : Got completion from peer 10.0.0.2<4100> with error 12, opcode 0'

  - name: ranks_did_not_join
    family: distributed
    action: unknown
    witness: true
    rank: symptom
    match:
      - (?P<joined>\d+)/(?P<ranks>\d+) clients joined
      - client socket has timed out|DistStoreError|wait timeout after \d+ms
    advice:
      - - Only {joined} of {ranks} ranks joined in time.
        - Not all ranks joined in time.
      - - {when: {nodes: '> 1', meets_on_loopback: known}, say: 'They meet at 127.0.0.1, which no other node can reach. Set --master-addr to the first node''s address, on every node.'}
        - {when: {nodes: '> 1'}, say: 'Check that every node was started and has no error of its own, that each has its own --node-rank, and that each can reach --master-addr and --master-port on the first.'}
        - Check that every node was started and has no error of its own, and that each can reach the first node's address and port (VLLM_HOST_IP, the firewall). On a single node, try VLLM_HOST_IP=127.0.0.1.
    runbook: A rank that failed early leaves the others waiting for ten minutes.
    examples:
      - text: 'torch.distributed.DistStoreError: Timed out after 601 seconds waiting for clients. 1/2 clients joined.'
        advises: 1 of 2
      - text: 'torch.distributed.DistStoreError: Timed out after 601 seconds waiting for clients. 8/16 clients joined.'
        facts: {nodes: '2', meets_on_loopback: "yes"}
        advises: Set --master-addr

  - name: front_end_unreachable
    family: distributed
    action: unknown
    witness: true
    match:
      - text: Did not receive response from front-end
        source: vllm
    advice:
      - The engine got no answer from the API server. Check that the first node is up and has no error of its own.
      - Check --data-parallel-address and --data-parallel-rpc-port, and that the firewall lets them through.
    runbook: An engine waits five minutes for its first answer.
    examples:
      - 'RuntimeError: Did not receive response from front-end process within 5 minutes'

  - name: ray_lacks_gpus
    family: distributed
    action: change
    match:
      - text: Cannot provide a placement group|Current node has no \w+ available|number of required \w+ exceeds the total number
        source: vllm
      - Not enough resources to allocate|Ray does not allocate any GPUs on the driver node
    advice:
      - Ray has fewer free devices than the parallel sizes need. Compare `ray status` with them. Join the missing nodes or end the job that holds the devices, or lower --tensor-parallel-size or --pipeline-parallel-size.
      - If the devices are free, set VLLM_HOST_IP to the address by which Ray knows the node.
    runbook: On one node, vLLM turns to Ray when it sees fewer devices than it needs, so check the container's GPU limit too.
    examples:
      - 'ValueError: Cannot provide a placement group of placement_group_specs=[{''GPU'': 1.0}] within 1800 seconds.'

  - name: ray_address_clash
    family: distributed
    action: change
    match:
      - text: Every node should have a unique IP
        source: vllm
    advice:
      - The nodes' addresses do not match Ray's nodes one to one. Set VLLM_HOST_IP on each node to its own address, before Ray starts there.
    runbook: A node with several interfaces can report another address to vLLM than to Ray.
    examples:
      - 'RuntimeError: Every node should have a unique IP address. Got 2 nodes with node ids [''a'', ''b''] and 1 unique IP addresses'

  - name: ray_unreachable
    family: distributed
    action: change
    match:
      - Could not find any running Ray instance|Failed to connect to GCS|Failed to connect to Ray cluster
    advice:
      - The server cannot reach a Ray cluster. Start the head node first, and check RAY_ADDRESS and the firewall.
    runbook: '`ray status` in the same container must work before vLLM starts.'
    examples:
      - 'ConnectionError: Could not find any running Ray instance. Please specify the one to connect to by setting `--address` flag or `RAY_ADDRESS` environment variable.'

  - name: ray_channel_timeout
    family: distributed
    action: restart
    witness: true
    match:
      - RayChannelTimeoutError
    advice:
      - A stage of Ray's compiled graph did not answer in time. Look in the workers' logs for the one that hung or failed. If steps are only slow, raise RAY_CGRAPH_get_timeout.
    runbook: Ray keeps each worker's log under `/tmp/ray/session_latest/logs` on its node.
    examples:
      - 'ray.exceptions.RayChannelTimeoutError: System error: If the execution is expected to take a long time, increase RAY_CGRAPH_get_timeout'

  - name: host_name_unresolved
    family: distributed
    action: change
    rank: general
    match:
      - text: socket\.gaierror|network addresses of \(.*\) cannot be retrieved
        when: {phase: setup|api_server}
    advice:
      - A host name could not be resolved. Check the names in --host and in the addresses of other nodes, and that this host's own name is in DNS or /etc/hosts.
      - - {when: {nodes: '> 1'}, say: The nodes meet at --master-addr.}
        - VLLM_HOST_IP gives its address directly.
    runbook: In Kubernetes, a headless Service has no record for a pod until that is ready, unless it sets `publishNotReadyAddresses`.
    examples:
      - text: 'socket.gaierror: [Errno -2] Name or service not known'
        facts: {phase: setup}

  - name: nccl_init_failed
    family: distributed
    action: change
    rank: general
    match:
      - text: NCCL error
        after: NCCL WARN
        when: {phase: setup}
      - text: NCCL error|ncclSystemError|ncclUnhandledCudaError|ncclInternalError
        when: {phase: setup}
      - text: NCCL error
        frame: :(ncclCommInitRank|init_device)$
    advice:
      - NCCL could not connect the ranks. The reason is in its NCCL WARN line, which NCCL_DEBUG=INFO turns on. The usual ones are a small /dev/shm (--ipc=host in Docker), a wrong NCCL_SOCKET_IFNAME across nodes, no IPC_LOCK capability for RDMA, a driver too old for this NCCL, and broken peer access (try NCCL_P2P_DISABLE=1).
    runbook: vLLM's troubleshooting guide has a script that tests NCCL without a model.
    examples:
      - text: 'RuntimeError: NCCL error: unhandled system error (run with NCCL_DEBUG=INFO for details)'
        facts: {phase: setup}

  - name: peer_gone
    family: distributed
    action: restart
    witness: true
    rank: symptom
    match:
      - text: Connection (closed|reset) by peer.*|remote process exited or there was a network error|NCCL communicator was aborted|[Ff]ailed to recv, got 0 bytes|Broken pipe
        frame: ^(torch|vllm)/distributed/
      - gloo/transport|ncclRemoteError|remote process exited or there was a network error
    advice:
      - - when: {several_nodes: known}
          say: Another rank went away, and this one only noticed. Read the logs of this server's other nodes, for one with an error of its own. If none has one, suspect the node whose log just ends, and read dmesg there. Restart all nodes together.
        - Another rank went away, and this one only noticed. The cause is in the log of the rank that ended first, or in dmesg on its node. Restart all ranks together.
    runbook: A rank that the kernel killed for lack of memory leaves no line of its own.
    examples:
      - 'RuntimeError: [/pytorch/third_party/gloo/gloo/transport/tcp/pair.cc:534] Connection closed by peer'

  - name: ray_actor_died
    family: distributed
    action: restart
    witness: true
    rank: symptom
    match:
      - ActorDiedError|RayActorError|ActorUnavailableError|The actor is dead|RayChannelError
    advice:
      - A Ray worker ended. The cause is in that worker's log, under /tmp/ray/session_latest/logs on its node, or in that node's dmesg if it was killed for memory.
    runbook: The message names the actor and its node.
    examples:
      - 'ray.exceptions.ActorDiedError: The actor died unexpectedly before finishing this task.'

  - name: collective_failed
    family: distributed
    action: unknown
    rank: general
    match:
      - text: NCCL error|DistBackendError
        after: NCCL WARN
      - NCCL error|HCCL|hccl\w+ error|DistBackendError|DistNetworkError
    advice:
      - Communication between the ranks failed. Read the other ranks' logs for an earlier error, and check the network between the nodes.
      - - {when: {accelerator: npu}, say: Check HCCL_IF_IP and HCCL_SOCKET_IFNAME on each node.}
        - NCCL's last WARN line gives the reason, and NCCL_DEBUG=INFO turns it on.
    runbook: No entry above fits the library's message.
    examples:
      - 'RuntimeError: NCCL error: internal error - please report this issue to the NCCL developers'
