"""Kills runners at random moments, restarts servers under them, and checks that each exactly-once sink
ends with every record once. `./dev crash` runs it in full; ctest runs a short, seeded round."""

import argparse
import collections
import contextlib
import csv
import json
import os
import random
import subprocess
import sys
import time

import redis
from confluent_kafka import KafkaError, Producer, TopicPartition

from servers.brokers import SAFE_TO_KILL, Kafka
from servers.databases import SQL_PASSWORD, MariaDb, PostgreSql, Sqlite
from servers.process import CLI, DIES_WITH_PARENT, Repeater, Sandbox, wait_until
from servers.stores import Redis, ZooKeeper

PARTITIONS = 4
# A killed member is missed within a second, and its transaction is aborted soon after.
HASTE = ["session.timeout.ms=1000", "heartbeat.interval.ms=100", "transaction.timeout.ms=4000"]


class Feeder:
    """Produces numbered records, a tenth of which the job filters out, while runners are being killed."""

    def __init__(self, kafka, topic):
        self.producer = Producer(kafka.config | {"enable.idempotence": True, "reconnect.backoff.max.ms": 200})
        self.topic, self.count = topic, 0
        self.repeater = Repeater(self.feed, 0.02)

    def feed(self):
        for _ in range(30):
            value = json.dumps({"id": self.count, "keep": self.count % 10 != 0})
            self.producer.produce(self.topic, value, str(self.count), self.count % PARTITIONS)
            self.count += 1
        self.producer.poll(0)

    def finish(self):
        self.repeater.stop()
        assert self.producer.flush(120) == 0
        return [number for number in range(self.count) if number % 10 != 0]


class Trial:
    def __init__(self, sandbox):
        self.sandbox, self.folder = sandbox, sandbox.folder("crash")
        self.redis, self.zookeeper, self.kafka = (
            Redis(sandbox, durable=True),
            ZooKeeper(sandbox),
            Kafka(sandbox, version=SAFE_TO_KILL),
        )
        self.databases = {
            "sqlite": Sqlite(sandbox),
            "postgresql": PostgreSql(sandbox),
            "mariadb": MariaDb(sandbox),
        }
        for database in self.databases.values():
            database.query(
                'CREATE TABLE offsets (job VARCHAR(99), topic VARCHAR(99), "partition" INT, "offset" BIGINT)'
            )
        os.environ["SQL_PASSWORD"] = SQL_PASSWORD
        self.client = redis.Redis("127.0.0.1", self.redis.port)

    def pairings(self):
        """Name: (store, sink, the servers to restart, an independent reader of the sink)."""
        broker, in_redis = self.kafka.brokers[1], f"redis://{self.redis.address}"
        files = f"file://{self.folder}/{{}}"
        return {
            "stream": (in_redis, in_redis + "?stream={}", [self.redis], self.read_stream),
            "counter": (in_redis, in_redis + "?counter={}&by=value.id", [self.redis], self.read_counter),
            "topic": ("kafka", "kafka:{}-out", [broker], self.read_topic),
            "files-kafka": ("kafka", files, [broker], self.read_files),
            "files-redis": (in_redis, files + "?format=csv", [self.redis], self.read_files),
            "files-zookeeper": (f"zk://{self.zookeeper.address}", files, [self.zookeeper], self.read_files),
            "stream-list": (
                in_redis + "?key=at:{group}&value={topic}:{partition}:{offset},...",
                in_redis + "?stream={}",
                [self.redis],
                self.read_stream,
            ),
        } | {
            name: (
                f"{database.url}?table=offsets&group_column=job&password_env=SQL_PASSWORD",
                f"{database.url}?table={{}}&password_env=SQL_PASSWORD",
                [broker if name == "sqlite" else database],
                self.read_table,
            )
            for name, database in self.databases.items()
        }

    def read_table(self, name):
        return [
            json.loads(value)["id"] for (value,) in self.databases[name].query(f"SELECT value FROM {name}")
        ]

    def read_stream(self, name):
        return [json.loads(fields[b"value"])["id"] for _, fields in self.client.xrange(name)]

    def read_counter(self, name):
        return [int(field) for field, count in self.client.hgetall(name).items() for _ in range(int(count))]

    def read_topic(self, name):
        found = []
        with contextlib.closing(self.kafka.consumer("checker", **{"enable.partition.eof": True})) as consumer:
            consumer.assign([TopicPartition(f"{name}-out", 0, 0)])
            end = self.kafka.high_watermark(f"{name}-out")
            while True:
                record = consumer.poll(60)
                if not record.error():
                    found.append(json.loads(record.value())["id"])
                elif record.error().code() == KafkaError._PARTITION_EOF and record.offset() >= end:
                    return found

    def read_files(self, name):
        rows = [
            json.loads(line)
            for path in (self.folder / name).glob("*.jsonl")
            for line in path.read_text().splitlines()
        ]
        rows += [
            row
            for path in (self.folder / name).glob("*.csv")
            for row in csv.DictReader(path.read_text().splitlines())
        ]
        return [json.loads(row["value"])["id"] for row in rows]

    def run(self, name, kills, rng):
        store, sink, servers, read = self.pairings()[name]
        self.kafka.create_topics({name: PARTITIONS, f"{name}-out": 1})
        command = [CLI, "run", "-b", self.kafka.address, "--store", store, "--group", name, "--topic", name]
        command += [
            "--sink",
            sink.format(name),
            "--where",
            "value.keep",
            "--batch-interval=15ms",
            "--observe=0s",
        ]
        command += [f"-X{setting}" for setting in HASTE]
        log = self.folder / f"{name}.log"
        feeder, runners, landed, restarts = Feeder(self.kafka, name), [], 0, 0

        def spawn(*more):
            with open(log, "ab") as output:
                return subprocess.Popen(
                    [*DIES_WITH_PARENT, *command, f"--batch-size={rng.randint(5, 200)}", *more], stderr=output
                )

        def batches():
            return log.read_text().count("\nBatch ")

        def await_batch():
            before = batches()
            with contextlib.suppress(TimeoutError):
                wait_until(lambda: batches() > before or all(r.poll() is not None for r in runners), "", 15)

        # Alone, with a rival now and then; and then two at a time in a group that keeps rebalancing.
        for goal, shared in ((kills * 4 // 5, False), (kills, True)):
            restart_at = {
                landed + rng.randrange(max(goal - landed, 1)) for _ in range(kills // 100 + (not shared))
            }
            while landed < goal:
                runners = [runner for runner in runners if runner.poll() is None]
                while len(runners) < (2 if shared or rng.random() < 0.15 else 1):
                    runners.append(spawn("--subscribe") if shared else spawn())
                if landed % 3 == 0:  # on a slow machine, every kill would otherwise land while it connects
                    await_batch()
                time.sleep(rng.uniform(0.3, 1.8) if shared else rng.uniform(0.02, 0.4))
                if landed in restart_at:
                    restart_at.remove(landed)
                    server = rng.choice(servers)
                    server.kill()
                    server.start()
                    restarts += 1
                    time.sleep(rng.uniform(0.5, 2))
                victim = rng.choice(runners)
                landed += victim.poll() is None
                victim.kill()
                victim.wait()
        for runner in runners:
            runner.kill()
            runner.wait()

        under_fire = batches()
        expected = feeder.finish()
        deadline = time.monotonic() + 120
        while spawn("--until=end").wait(300) != 0:  # until the killed members are missed
            assert time.monotonic() < deadline, log.read_text()[-3000:]
            time.sleep(0.5)
        counts = collections.Counter(read(name))
        lost, repeated = set(expected) - set(counts), sum(count - 1 for count in counts.values())
        print(
            f"{name}: {landed} kills, {restarts} server restarts, {under_fire} batches under fire, "
            f"{len(expected)} records, {len(lost)} lost, {repeated} repeated",
            flush=True,
        )
        return sorted(counts.elements()) == expected and under_fire > kills / 2


def main():
    parser = argparse.ArgumentParser(prog="./dev crash")
    parser.add_argument("pairings", nargs="*")
    parser.add_argument("--kills", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    options = parser.parse_args()
    with Sandbox() as sandbox:
        sandbox.isolate_settings()
        trial = Trial(sandbox)
        passed = [
            trial.run(name, options.kills, random.Random(f"{options.seed}{name}"))
            for name in options.pairings or trial.pairings()
        ]
    sys.stdout.flush()
    os._exit(0 if all(passed) else 1)


main()
