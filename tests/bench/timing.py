"""Runs commands in turn, and prints the comparison."""

import dataclasses
import os
import statistics
import subprocess
import sys
import time

from servers.process import ROOT

PYTHON = sys.executable
BARE = str(ROOT / "build/bin/tidemark-bare")
WITHIN_15_PERCENT = 0.87
# As many as Tidemark uses on a near cluster.
READERS = str(min(os.cpu_count(), 4))


@dataclasses.dataclass
class Contender:
    name: str
    command: list
    digest: object  # turns its output into something that can be compared
    runs: int = 7
    before: object = None  # runs, untimed, before each run
    seconds: list = dataclasses.field(default_factory=list)
    megabytes: float = 0

    def run(self, folder):
        if self.before:
            self.before()
        output, memory = folder / "output", folder / "memory"
        with open(output, "wb") as sink:
            began = time.perf_counter()
            result = subprocess.run(
                ["/usr/bin/time", "-f", "%M", "-o", memory, *self.command],
                stdout=sink,
                stderr=subprocess.PIPE,
            )
            self.seconds.append(time.perf_counter() - began)
        if result.returncode != 0:
            raise RuntimeError(f"{self.name} failed: {result.stderr.decode()[-2000:]}")
        self.megabytes = max(self.megabytes, int(memory.read_text()) / 1024)
        return output

    @property
    def median(self):
        # The first run warms the servers, unless it is the only one.
        return statistics.median(self.seconds[1:] or self.seconds)


def race(title, folder, ours, *peers):
    """Each peer is a (contender, target ratio) pair. Runs alternate, so that drift hits all alike."""
    everyone = [ours, *(peer for peer, _ in peers)]
    expected = None
    for turn in range(max(contender.runs for contender in everyone)):
        for contender in everyone:
            if turn < contender.runs:
                output = contender.run(folder)
                if turn == 0:
                    digest = contender.digest(output)
                    expected = expected or digest
                    if not digest or digest != expected:
                        raise RuntimeError(f"{title}: {contender.name} disagrees with Tidemark")
    print(f"{title}: {ours.median:.3f} s, {ours.megabytes:.0f} MB", flush=True)
    for peer, target in peers:
        ratio = peer.median / ours.median
        verdict = f"target {target}x, {'met' if ratio >= target else 'MISSED'}" if target else "no target"
        print(
            f"    {ratio:7.2f}x  {peer.name}: {peer.median:.3f} s, {peer.megabytes:.0f} MB ({verdict})",
            flush=True,
        )


def bare(arguments, digest, runs):
    """A loop from tests/bench/bare, as a peer that Tidemark must be within 15% of."""
    return Contender("a bare loop", [BARE, *arguments], digest, runs), WITHIN_15_PERCENT


def franz(folder, program):
    binary = folder / program
    if not binary.exists():
        subprocess.run(
            ["go", "build", "-o", binary, f"./{program}"], cwd=ROOT / "tests/bench/franz", check=True
        )
    return str(binary)
