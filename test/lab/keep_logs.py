"""keep_logs.py LAB CASES copies the logs of the lab's last run to a folder of cases, without this machine's paths."""

import re
import socket
import sys
from pathlib import Path


def without_machine(text: str, lab: Path, run: Path) -> str:
    places = {run: "/srv", lab / "env": "/opt/venv", Path(__file__).resolve().parent / "plugin": "/opt/plugin"}
    for place, stand_in in places.items():
        text = text.replace(str(place), stand_in)
    # Native libraries name the folder in which they were built.
    text = re.sub(r"/home/conda/\S+?/work/", "/build/", text)
    return re.sub(rf"\b{re.escape(socket.gethostname())}\b", "lab-node", text)


def keep(run: Path, lab: Path, cases: Path) -> None:
    logs = sorted(run.glob("logs/*.log"))
    for log in logs:
        target = cases / f"{run.name}.log" if len(logs) == 1 else cases / f"{run.name}.d" / log.name
        target.parent.mkdir(parents=True, exist_ok=True)
        target.write_text(without_machine(log.read_text(), lab, run))


def main() -> None:
    lab = Path(sys.argv[1]).resolve()
    for run in sorted(lab.glob("runs/*")):
        keep(run, lab, Path(sys.argv[2]))


if __name__ == "__main__":
    main()
