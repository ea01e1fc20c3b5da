"""./dev bench"""

import argparse
import signal

from bench import edits, fleet, jobs, layouts, logs, secured, wide
from bench.rig import Rig
from servers.process import Sandbox

BENCHMARKS = fleet.BENCHMARKS | edits.BENCHMARKS | logs.BENCHMARKS | jobs.BENCHMARKS
BENCHMARKS |= layouts.BENCHMARKS | secured.BENCHMARKS | wide.BENCHMARKS

parser = argparse.ArgumentParser(prog="./dev bench")
parser.add_argument("names", nargs="*", help=f"beginnings of any of: {', '.join(BENCHMARKS)}")
parser.add_argument("--keep", action="store_true", help="keep the servers up afterwards, for profiling")
options = parser.parse_args()
chosen = [run for name, run in BENCHMARKS.items() if name.startswith(tuple(options.names) or "")]
if not chosen:
    parser.error("no benchmark has such a name")

with Sandbox() as sandbox:
    sandbox.isolate_settings()
    rig = Rig(sandbox)
    for run in chosen:
        run(rig)
    if options.keep:
        print(
            f"Kafka {rig.kafka.address} (far: {rig.far(rig.kafka)}), Redis {rig.redis.address}, "
            f"ZooKeeper {rig.zookeeper.address}",
            flush=True,
        )
        signal.pause()
