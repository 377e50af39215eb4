"""Asks vllm-report about a scenario's logs."""

import json
import os
import subprocess
from dataclasses import dataclass
from pathlib import Path


class ScenarioFailed(Exception):
    """The server or the report did not do what the scenario expects."""


@dataclass(frozen=True)
class Verdict:
    name: str
    # family is the failure's error.type, or else the verdict's kind.
    family: str
    fix: list[str]


def verdicts(logs: Path) -> list[Verdict]:
    """Returns the gravest first, and leaves out findings. The whole report is saved beside the logs."""
    command = [os.environ["VLLM_REPORT"], "--timezone", "UTC", "--format", "json", str(logs)]
    result = subprocess.run(command, capture_output=True, text=True, check=False)
    if not result.stdout:
        raise ScenarioFailed(f"there is no report: {result.stderr}")
    logs.with_name("report.json").write_text(result.stdout)
    found = []
    for verdict in json.loads(result.stdout)["verdicts"]:
        failure = verdict.get("failure", {})
        if verdict["kind"] != "finding":
            found.append(Verdict(verdict["name"], failure.get("type", verdict["kind"]), failure.get("fix", [])))
    if not found:
        raise ScenarioFailed("the report sees nothing wrong")
    return found
