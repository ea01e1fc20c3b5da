"""Runs the window's driver under Xvfb."""

import json
import subprocess
import time

from servers.process import ROOT


def drive_window(rig, arguments):
    """The largest value of each thing that it reports."""
    command = [
        "/usr/bin/time",
        "-f",
        '{"kilobytes": %M}',
        ROOT / "build/bin/tidemark-window-bench",
        *arguments,
    ]
    environment, began = rig.screen, time.time() * 1000
    result = subprocess.run(
        command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
    )
    if result.returncode != 0:
        raise RuntimeError(result.stdout)
    figures = {}
    for line in result.stdout.splitlines():
        for name, value in json.loads(line).items() if line.startswith("{") else ():
            figures[name] = max(figures.get(name, 0), value - (began if name.endswith(" at") else 0))
    return figures
