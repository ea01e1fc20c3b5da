"""Kills, freezes and restarts the servers under the window, and checks all that it shows meanwhile."""

import argparse
import collections
import json
import logging
import os
import random
import statistics
import subprocess
import sys
import threading
import time
from pathlib import Path

import redis
from confluent_kafka import TopicPartition
from kazoo.client import KazooClient

from servers.brokers import Kafka
from servers.process import DIES_WITH_PARENT, HOST, ROOT, Sandbox, wait_until
from servers.stores import Redis, ZooKeeper
from soak.truth import PARTITIONS, Consumers, Feeder

TOPIC = "events"


class Soak:
    def __init__(self, sandbox):
        self.redis, self.zookeeper = Redis(sandbox, durable=True), ZooKeeper(sandbox)
        self.kafka = Kafka(sandbox, 3)
        self.kafka.create_topics(
            {TOPIC: PARTITIONS}, replica_assignment=[[1, 2, 3], [2, 3, 1], [3, 1, 2]] * 2
        )
        self.client = redis.Redis(HOST, self.redis.port, socket_timeout=30)
        self.feeder = Feeder(self.kafka, TOPIC)
        self.consumers = Consumers(self.feeder, self.writers())
        self.reports, self.megabytes, self.wrong, self.checked = [], [], [], collections.Counter()

        job, in_redis = sandbox.folder("job") / "count.toml", f"redis://{self.redis.address}"
        job.write_text(
            f"topics = ['{TOPIC}']\ngroup = 'job'\nstore = '{in_redis}'\nbatch_interval = '1s'\n"
            f"sink = '{in_redis}?counter=seen&by=value.place'"
        )
        command = [ROOT / "build/bin/tidemark-soak", "-b", self.kafka.address, "--topic", TOPIC, "--job", job]
        command += [f"--store={store}" for store in ("kafka", in_redis, f"zk://{self.zookeeper.address}")]
        self.window = subprocess.Popen(
            DIES_WITH_PARENT + command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, env=sandbox.screen()
        )
        threading.Thread(target=self.listen, daemon=True).start()

    def writers(self):
        consumer, keeper = self.kafka.consumer("kafka"), KazooClient(self.zookeeper.address)
        keeper.start()
        paths = [f"/consumers/zookeeper/offsets/{TOPIC}/{partition}" for partition in range(PARTITIONS)]
        for path in paths:
            keeper.create(path, b"0", makepath=True)

        def to_kafka(offsets):
            wanted = [TopicPartition(TOPIC, *entry) for entry in enumerate(offsets)]
            assert not any(found.error for found in consumer.commit(offsets=wanted, asynchronous=False))

        def to_redis(offsets):
            self.client.mset({f"redis_{TOPIC}_{partition}": at for partition, at in enumerate(offsets)})

        def to_zookeeper(offsets):
            for path, offset in zip(paths, offsets, strict=True):
                keeper.set(path, str(offset).encode())

        return {"kafka": to_kafka, "redis": to_redis, "zookeeper": to_zookeeper}

    def listen(self):
        for line in self.window.stdout:
            report = json.loads(line)
            for row in report["rows"]:
                self.checked["stale" if row["stale"] else "unknown" if row["lag"] is None else "fresh"] += 1
                if not self.is_right(row):
                    self.wrong.append(row)
                    print("wrong:", row, flush=True)
            pages = int(Path(f"/proc/{self.window.pid}/statm").read_text().split()[1])
            self.megabytes.append(pages * os.sysconf("SC_PAGE_SIZE") / 2**20)
            self.reports.append(report)

    def is_right(self, row):
        """A fresh number was true at some moment of its read, and a stale one at some moment before."""
        group, partition, offset, end = (row[name] for name in ("group", "partition", "offset", "end"))
        period = (0 if row["stale"] else row["began"], row["read"])
        committed = (
            group == "job"
            or offset is None
            or self.consumers.offsets.allows((group, partition), offset, *period)
        )
        produced = end is None or self.feeder.ends.allows(partition, end, *period)
        known = row["state"] == "ok" and row["lag"] == end - offset
        unknown = row["state"] in ("no-leader", "unreadable") and row["lag"] is None
        return committed and produced and (known or unknown)

    def recovered(self):
        assert self.window.poll() is None, "the window has crashed"
        rows = self.reports[-1]["rows"] if self.reports else []
        current = [row for row in rows if not row["stale"] and row["state"] == "ok" and row["lag"] < 1500]
        return len(current) == 4 * PARTITIONS and min(row["began"] for row in rows) > self.mended * 1000

    def await_recovery(self):
        self.mended = time.time()
        wait_until(self.recovered, "every row to be current", 120)
        return time.time() - self.mended

    def run(self, minutes, rng):
        # Broker 1 is also the controller.
        servers = [self.kafka.brokers[2], self.kafka.brokers[3], self.redis, self.zookeeper]
        faults = [(server, fault) for server in servers for fault in ("kill", "stop", "freeze")]
        recoveries, deadline = [], time.monotonic() + minutes * 60
        self.await_recovery()
        while time.monotonic() < deadline:
            if len(recoveries) % len(faults) == 0:
                rng.shuffle(faults)
            server, fault = faults[len(recoveries) % len(faults)]
            print(f"{fault} {server.folder.name.partition('-')[0]}", flush=True)
            getattr(server, fault)()
            time.sleep(rng.uniform(2, 25))
            server.thaw() if fault == "freeze" else server.start()
            recoveries.append(self.await_recovery())
            time.sleep(rng.uniform(1, 6))
        return recoveries

    def finish(self):
        """Lets the tail and the job catch up, then times closing with every server frozen."""
        self.feeder.repeater.stop()
        assert self.feeder.producer.flush(60) == 0
        total = self.feeder.count * PARTITIONS
        wait_until(lambda: self.reports[-1]["tailed"] + self.reports[-1]["skipped"] >= total, "the tail")
        wait_until(lambda: self.client.hlen("seen") >= total, "the job")
        counts = collections.Counter(self.client.hvals("seen"))
        for server in (*self.kafka.brokers.values(), self.redis, self.zookeeper):
            server.freeze()
        time.sleep(3)
        began = time.monotonic()
        self.window.stdin.close()
        status = self.window.wait(60)
        return total, counts, status, time.monotonic() - began


def main():
    parser = argparse.ArgumentParser(prog="./dev soak")
    parser.add_argument("--minutes", type=float, default=20)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    logging.getLogger("kazoo").setLevel(logging.CRITICAL)
    with Sandbox() as sandbox:
        sandbox.isolate_settings()
        soak = Soak(sandbox)
        recoveries = soak.run(options.minutes, random.Random(options.seed))
        total, counts, status, closing = soak.finish()
    last, quarter = soak.reports[-1], len(soak.megabytes) // 4
    quarters = [statistics.median(soak.megabytes[n * quarter : (n + 1) * quarter]) for n in range(4)]
    pause = max(report["pause"] for report in soak.reports)
    verdicts = {
        f"{len(soak.wrong)} wrong rows among {dict(soak.checked)}": not soak.wrong,
        f"tail: {last['tailed']} of {total} records, {last['wrong']} wrong; {last['tail']}": (
            last["wrong"] == 0 and last["tailed"] + last["skipped"] == total
        ),
        f"job: records by times seen {dict(counts)}": counts == {b"1": total},
        f"memory by quarter, MB: {', '.join(f'{size:.0f}' for size in quarters)}": quarters[3]
        < quarters[1] * 1.1,
        f"longest pause: {pause} ms": pause < 1000,
        f"closed in {closing:.2f} s with status {status}": closing < 1 and status == 0,
    }
    print(
        f"{len(recoveries)} faults; all rows were current within {max(recoveries):.0f} s of the end of each"
    )
    for text, passed in verdicts.items():
        print("ok  " if passed else "FAIL", text)
    sys.stdout.flush()
    os._exit(0 if all(verdicts.values()) else 1)  # clients of the dead servers would wait for them


main()
