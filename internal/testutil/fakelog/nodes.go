package fakelog

import (
	"time"
)

// FailToStart writes a start that ends in an exception after ten seconds.
func (l *Log) FailToStart(model, exception string) {
	l.Launch(model)
	l.Wait(10*time.Second).Record(Core, "ERROR", "core.py:718", "EngineCore failed to start.\n"+Traceback("run_engine_core", exception))
	l.Raw(API, Traceback("run_server", "RuntimeError: Engine core initialization failed. See root cause above. Failed core proc(s): {}"))
}

const followerWorker = "(Worker_PP1_TP3 pid=214) "

// StartFollower writes the start of a server's second node, which has only workers. It shows one of them.
func (l *Log) StartFollower(head string) {
	l.Record("", "INFO", "serve.py:221", "Launching vLLM (v0.30.0) headless multiproc executor, with head node address "+head+":29501 for torch.distributed process group.")
	l.Record("(Worker pid=214) ", "INFO", "parallel_state.py:1827", "world_size=16 rank=11 local_rank=3 distributed_init_method=tcp://"+head+":29501 backend=nccl")
	l.Record(followerWorker, "INFO", "model_runner.py:396", "Loading model from scratch...")
	l.Wait(25*time.Second).Record(followerWorker, "INFO", "model_runner.py:903", "Graph capturing finished in 9 secs, took 0.48 GiB")
}

// CrashFollower writes that worker's death.
func (l *Log) CrashFollower(exception string) {
	l.Record(followerWorker, "ERROR", "multiproc_executor.py:962", "WorkerProc hit an exception.\n"+Traceback("worker_busy_loop", exception))
	l.Record("", "ERROR", "multiproc_executor.py:283", "Worker proc VllmWorker-3 died unexpectedly, shutting down executor.")
}
