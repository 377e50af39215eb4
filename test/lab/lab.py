"""Breaks a real vLLM in many ways, and checks what vllm-report makes of its logs. docs/testing.md describes it."""

import argparse
import shutil
import subprocess
import sys
from pathlib import Path
from typing import Protocol

import blows
import failed_starts
from report import ScenarioFailed


class Scenario(Protocol):
    def run(self, folder: Path) -> str:
        """Says what it showed, or raises ScenarioFailed."""


SCENARIOS: dict[str, Scenario] = {**failed_starts.SCENARIOS, **blows.SCENARIOS}


def new_folder(lab: Path, name: str) -> Path:
    folder = lab / "runs" / name
    shutil.rmtree(folder, ignore_errors=True)
    shutil.copytree(lab / "models", folder)
    (folder / "home").mkdir()
    return folder


def run_here(lab: Path, name: str) -> bool:
    subprocess.run(["ip", "link", "set", "lo", "up"], check=True)
    folder = new_folder(lab, name)
    try:
        print(f"ok    {name}: {SCENARIOS[name].run(folder)}")
    except ScenarioFailed as failure:
        print(f"FAIL  {name}: {failure}. Its logs are in {folder}")
        return False
    return True


def run_isolated(lab: Path, name: str) -> bool:
    """Gives the scenario a network of its own, which has only loopback."""
    command = ["unshare", "--net", sys.executable, "-B", __file__, "--isolated", str(lab), name]
    return subprocess.run(command, check=False).returncode == 0


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lab", type=Path, help="the folder that `make lab` installed")
    parser.add_argument("names", nargs="*", help="all by default: " + " ".join(SCENARIOS))
    parser.add_argument("--isolated", action="store_true", help=argparse.SUPPRESS)
    arguments = parser.parse_args()
    lab = arguments.lab.resolve()
    names = arguments.names or list(SCENARIOS)
    unknown = [name for name in names if name not in SCENARIOS]
    if unknown:
        parser.error(f"no scenario is named {unknown[0]}. There are: {' '.join(SCENARIOS)}")
    if arguments.isolated:
        return 0 if run_here(lab, names[0]) else 1
    failed = [name for name in names if not run_isolated(lab, name)]
    print(f"{len(names) - len(failed)} of {len(names)} scenarios passed")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
