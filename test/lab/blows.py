"""Kills and freezes of a server that is at work, on one node or on two."""

import contextlib
import signal
import threading
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from pathlib import Path

import report
from report import ScenarioFailed
from server import Command, Server, call, chat

STATS_LINE = "Avg prompt throughput"
FREEZE_SECONDS = 100
ON_LOOPBACK = Command(("--host=127.0.0.1",))
DATA_PARALLEL = [
    "--data-parallel-size=2",
    "--data-parallel-size-local=1",
    "--data-parallel-address=127.0.0.1",
    "--data-parallel-rpc-port=13345",
]
HEAD = ON_LOOPBACK.with_settings(DATA_PARALLEL)
FOLLOWER = Command().with_settings(
    [*DATA_PARALLEL, "--headless", "--data-parallel-start-rank=1", "STANDIN_OOM_FILE=follower.oom"]
)

Blow = Callable[[Server, Path], None]


@contextlib.contextmanager
def traffic() -> Iterator[None]:
    """Sends a request and a health check every two seconds, whether or not the last ones were answered."""
    done = threading.Event()

    def send() -> None:
        while not done.wait(2):
            threading.Thread(target=chat, args=(100,), daemon=True).start()
            threading.Thread(target=call, args=("/health",), daemon=True).start()

    threading.Thread(target=send, daemon=True).start()
    try:
        yield
    finally:
        done.set()


def strike_at_work(head: Server, victim: Server, blow: Blow, folder: Path) -> None:
    if not head.becomes_ready() or not chat():
        raise ScenarioFailed("the server did not serve before the blow")
    with traffic():
        head.prints(STATS_LINE, times=3)
        blow(victim, folder)
        head.wait_for_exit(FREEZE_SECONDS)


def expect(family: str, folder: Path) -> str:
    verdicts = report.verdicts(folder / "logs")
    for verdict in verdicts:
        if verdict.family in family.split("|"):
            return f"named {verdict.name}"
    raise ScenarioFailed(f"none of {verdicts} is {family}")


@dataclass(frozen=True)
class OneNode:
    # family is that of a verdict which the report must give. Alternatives are parted by |.
    family: str
    blow: Blow
    settings: str = ""

    def run(self, folder: Path) -> str:
        command = ON_LOOPBACK.with_settings(self.settings.split())
        with Server(command, folder, folder / "logs/vllm.log") as server:
            strike_at_work(server, server, self.blow, folder)
        return expect(self.family, folder)


@dataclass(frozen=True)
class TwoNodes:
    """A data-parallel head and a headless follower, each with its own log. The blow hits the follower."""

    family: str
    blow: Blow

    def run(self, folder: Path) -> str:
        with (
            Server(HEAD, folder, folder / "logs/node0.log") as head,
            Server(FOLLOWER, folder, folder / "logs/node1.log") as follower,
        ):
            strike_at_work(head, follower, self.blow, folder)
            follower.wait_for_exit(10)
        return expect(self.family, folder)


class FollowerWithoutWeights:
    def run(self, folder: Path) -> str:
        (folder / "empty").mkdir()
        for path in (folder / "tiny-llama").glob("*.json"):
            (folder / "empty" / path.name).symlink_to(path)
        broken = Command(FOLLOWER.flags, model="./empty")
        with (
            Server(HEAD, folder, folder / "logs/node0.log") as head,
            Server(broken, folder, folder / "logs/node1.log") as follower,
        ):
            follower.prints("Cannot find any model weights")
            follower.wait_for_exit()
            head.wait_for_exit(30)
        return expect("model_load", folder)


def send(number: signal.Signals, title: str) -> Blow:
    return lambda server, _: server.signal_child(title, number)


def kill_node(server: Server, _: Path) -> None:
    server.kill()


def fill_device(_: Server, folder: Path) -> None:
    (folder / FOLLOWER.variables["STANDIN_OOM_FILE"]).touch()


TWO_WORKERS = "--tensor-parallel-size=2 VLLM_EXECUTE_MODEL_TIMEOUT_SECONDS=20"

SCENARIOS: dict[str, OneNode | TwoNodes | FollowerWithoutWeights] = {
    "kill-engine": OneNode("engine_died", send(signal.SIGKILL, "EngineCore")),
    "kill-worker": OneNode("engine_died", send(signal.SIGKILL, "Worker_TP1"), TWO_WORKERS),
    "freeze-engine": OneNode("condition|unfinished", send(signal.SIGSTOP, "EngineCore")),
    "freeze-worker": OneNode("distributed", send(signal.SIGSTOP, "Worker_TP1"), TWO_WORKERS),
    "two-nodes-kill-engine": TwoNodes("engine_died|distributed", send(signal.SIGKILL, "EngineCore")),
    "two-nodes-kill-node": TwoNodes("distributed", kill_node),
    "two-nodes-oom": TwoNodes("out_of_memory", fill_device),
    "two-nodes-no-weights": FollowerWithoutWeights(),
}
