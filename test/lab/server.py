"""Starts a real `vllm serve` on the stand-in device, and talks to it on loopback."""

import contextlib
import json
import os
import signal
import subprocess
import sys
import time
import urllib.request
from dataclasses import dataclass, field
from http import HTTPStatus
from pathlib import Path

import psutil

PORT = 8000
# These waits only end a scenario that hangs. They are long, so that a busy machine fails none.
START_SECONDS = 900
EXIT_SECONDS = 180
ANSWER_SECONDS = 120

# A direct connection, whatever proxy the environment names.
opener = urllib.request.build_opener(urllib.request.ProxyHandler({}))


@dataclass(frozen=True)
class Command:
    """What follows `vllm serve`. Each flag is one word, as in a fix: `--flag=value` or `--flag`."""

    flags: tuple[str, ...] = ()
    variables: dict[str, str] = field(default_factory=dict)
    model: str = "./tiny-llama"

    def with_settings(self, settings: list[str]) -> "Command":
        """Sets flags and `NAME=value` variables, in place of any earlier value."""
        flags = {flag.partition("=")[0]: flag for flag in self.flags}
        variables = dict(self.variables)
        for setting in settings:
            name, _, value = setting.partition("=")
            if name.startswith("--"):
                flags[name] = setting
            else:
                variables[name] = value
        return Command(tuple(flags.values()), variables, self.model)


def environment(folder: Path) -> dict[str, str]:
    return {
        "PATH": f"{Path(sys.executable).parent}:/usr/bin:/bin",
        "PYTHONPATH": str(Path(__file__).resolve().parent / "plugin"),
        "PYTHONDONTWRITEBYTECODE": "1",
        "HOME": str(folder / "home"),
        "LANG": "C.UTF-8",
        "TZ": "UTC",
        "HF_HUB_OFFLINE": "1",
        "VLLM_NO_USAGE_STATS": "1",
        "VLLM_HOST_IP": "127.0.0.1",
        "GLOO_SOCKET_IFNAME": "lo",
        "OMP_NUM_THREADS": "1",
    }


class Server:
    """A server and its children, in a process group of their own."""

    def __init__(self, command: Command, folder: Path, log: Path) -> None:
        self.log = log
        log.parent.mkdir(exist_ok=True)
        # Without these capabilities root obeys a file's mode, as any other user does.
        as_plain_user = ["setpriv", "--bounding-set=-dac_override,-dac_read_search", "--inh-caps=-all"]
        with log.open("wb") as output:
            self.process = subprocess.Popen(
                [*as_plain_user, "vllm", "serve", command.model, *command.flags],
                env=environment(folder) | command.variables,
                cwd=folder,
                stdin=subprocess.DEVNULL,
                stdout=output,
                stderr=subprocess.STDOUT,
                start_new_session=True,
            )

    def __enter__(self) -> "Server":
        return self

    def __exit__(self, *_: object) -> None:
        self.kill()

    def kill(self) -> None:
        """Ends every process at once, so that the log gains no line."""
        with contextlib.suppress(ProcessLookupError):
            os.killpg(self.process.pid, signal.SIGKILL)
        self.process.wait()

    def signal_child(self, title: str, number: signal.Signals) -> None:
        children = psutil.Process(self.process.pid).children(recursive=True)
        child = next(child for child in children if title in " ".join(child.cmdline()))
        child.send_signal(number)

    def prints(self, words: str, times: int = 1) -> bool:
        """Waits for words in the log. It is false if the server ends without them."""
        deadline = time.monotonic() + START_SECONDS
        while self.process.poll() is None and time.monotonic() < deadline:
            if self.log.read_text(errors="replace").count(words) >= times:
                return True
            time.sleep(0.1)
        return False

    def becomes_ready(self) -> bool:
        if not self.prints("Application startup complete"):
            return False
        time.sleep(1)  # uvicorn listens just after that line
        return True

    def wait_for_exit(self, seconds: float = EXIT_SECONDS) -> None:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self.process.wait(seconds)


def call(path: str, body: dict[str, object] | None = None) -> bool:
    """Reports whether the server answers with 200."""
    data = json.dumps(body).encode() if body else None
    request = urllib.request.Request(f"http://127.0.0.1:{PORT}{path}", data, {"Content-Type": "application/json"})
    try:
        with opener.open(request, timeout=ANSWER_SECONDS) as response:
            return bool(response.status == HTTPStatus.OK)
    except OSError:
        return False


def chat(tokens: int = 8) -> bool:
    return call("/v1/chat/completions", {"messages": [{"role": "user", "content": "the river"}], "max_tokens": tokens})
