"""./dev servers and ./dev demo."""

import argparse
import logging
import os
import shlex
import signal
import subprocess
import sys

from servers.brokers import Kafka
from servers.demo import Demo
from servers.process import DIES_WITH_PARENT, Sandbox
from servers.stores import Redis, ZooKeeper


def main():
    parser = argparse.ArgumentParser(prog="./dev servers")
    parser.add_argument("--demo", action="store_true", help="add live topics and consumers")
    parser.add_argument("--open", metavar="BIN", help="run the window from this folder, then stop")
    options = parser.parse_args()
    logging.getLogger("kazoo").setLevel(logging.CRITICAL)

    with Sandbox() as sandbox:
        print("Starting Kafka, Redis and ZooKeeper on loopback...", file=sys.stderr)
        redis, zookeeper, kafka = Redis(sandbox), ZooKeeper(sandbox), Kafka(sandbox)
        if options.demo:
            Demo(sandbox, kafka, redis, zookeeper)
        connection = ["-b", kafka.address]
        for store in ("kafka", f"redis://{redis.address}", f"zk://{zookeeper.address}"):
            connection += ["--store", store]
        print("Try: build/bin/tidemark-cli offsets", shlex.join(connection), file=sys.stderr, flush=True)
        if not options.open:
            signal.pause()
        has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        program = [f"{options.open}/tidemark"] if has_display else [f"{options.open}/tidemark-cli", "offsets"]
        # The demo's edits stay out of the user's journal.
        environment = os.environ | {"XDG_DATA_HOME": str(sandbox.folder("data"))}
        return subprocess.run(DIES_WITH_PARENT + program + connection, env=environment).returncode


sys.exit(main())
