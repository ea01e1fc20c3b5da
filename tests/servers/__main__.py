"""./dev servers and ./dev demo."""

import argparse
import logging
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

from servers.brokers import Kafka
from servers.demo import Demo
from servers.process import DIES_WITH_PARENT, ROOT, Sandbox
from servers.stores import Redis, ZooKeeper


def install_example_jobs(redis, zookeeper):
    folder = Path(os.environ["XDG_CONFIG_HOME"]) / "tidemark/jobs"
    folder.mkdir()
    for name in ("redis-job.toml", "kafka-job.toml", "zookeeper-job.toml"):
        text = (ROOT / "resources/jobs" / name).read_text()
        text = text.replace("localhost:6379", redis.address).replace("localhost:2181", zookeeper.address)
        (folder / name).write_text(text)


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
        sandbox.isolate_settings()
        cli = f"{options.open}/tidemark-cli"
        subprocess.run(
            [cli, "profiles", "--save", "demo", "--stall-after=20s", *connection],
            check=True,
            stderr=subprocess.DEVNULL,
        )
        install_example_jobs(redis, zookeeper)
        has_display = os.environ.get("DISPLAY") or os.environ.get("WAYLAND_DISPLAY")
        program = [f"{options.open}/tidemark"] if has_display else [cli, "offsets"]
        return subprocess.run([*DIES_WITH_PARENT, *program, "--profile", "demo"]).returncode


sys.exit(main())
