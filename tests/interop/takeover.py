"""Tidemark beside jobs that are not ours: it shows their lag, resets them, and trades places with them.

ctest runs the kazoo job. `./dev interop` adds Spark.
"""

import json
import subprocess
import sys

from confluent_kafka import Producer

from interop.spark_job import spark_command
from servers.brokers import Kafka
from servers.process import CLI, ROOT, Sandbox
from servers.stores import Redis, ZooKeeper


def output_of(command):
    result = subprocess.run(command, capture_output=True, text=True, timeout=300)
    assert result.returncode == 0, result.stderr[-3000:]
    return result.stdout.splitlines()


def check(name, kafka, store, group, theirs):
    kafka.create_topics({name: 2})
    producer = Producer(kafka.config)
    scope = ["-b", kafka.address, "--store", store, *(["--group", group] if group else []), "--topic", name]

    def produce():
        for number in range(20):
            producer.produce(name, b"x", partition=number % 2)
        producer.flush()

    def expect(what, lines, first, until):
        wanted = {f"{partition} {offset}" for partition in (0, 1) for offset in range(first, until)}
        assert sorted(lines) == sorted(wanted), f"{name}, {what}: read {sorted(lines)}"
        print(f"{name}: {what}", flush=True)

    produce()
    expect("their job reads from the start", output_of(theirs), 0, 10)
    produce()
    rows = [json.loads(line) for line in output_of([CLI, "offsets", *scope, "--format=json"])]
    assert [(row["offset"], row["lag"]) for row in rows] == [(10, 10)] * 2, rows
    output_of([CLI, "reset", *scope, "--to-offset=7", "--execute", "--observe=0s"])
    expect("their job resumes where Tidemark reset it", output_of(theirs), 7, 20)
    produce()
    ours = [
        CLI,
        "run",
        *scope,
        "--sink=stdout",
        "-f",
        r"%p %o\n",
        "--until=end",
        "--take-over",
        "--observe=0s",
    ]
    expect("Tidemark takes over with no gap", output_of(ours), 20, 30)
    produce()
    expect("their job takes over again with no gap", output_of(theirs), 30, 40)


def check_checkpoint(kafka, folder):
    kafka.create_topics({"orders": 2})
    producer, query = (
        Producer(kafka.config),
        [*spark_command(folder, "StreamingQuery"), kafka.address, "orders"],
    )
    offsets = [CLI, "offsets", "-b", kafka.address, "--store", f"checkpoint://{folder}/first"]
    for batch in range(3):
        for number in range(20):
            producer.produce("orders", b"x", partition=number % 2)
        producer.flush()
        if batch < 2:
            output_of([*query, folder / "first", "earliest"])
    rows = [json.loads(line) for line in output_of([*offsets, "--format=json"])]
    assert [(row["offset"], row["lag"]) for row in rows] == [(20, 10)] * 2, rows
    read = output_of([*query, folder / "second", *output_of([*offsets, "--format=spark"])])
    assert sorted(read) == [f"{partition} {offset}" for partition in (0, 1) for offset in range(20, 30)], read
    print("checkpoint: Tidemark shows its lag, and a new query starts from the export", flush=True)


with Sandbox() as sandbox:
    sandbox.isolate_settings()
    kafka = Kafka(sandbox)
    zookeeper = ZooKeeper(sandbox).address
    job = [sys.executable, ROOT / "tests/interop/kazoo_job.py", kafka.address, zookeeper, "kazoo"]
    check("kazoo", kafka, f"zk://{zookeeper}/test/{{topic}}/{{partition}}", None, job)
    if "spark" in sys.argv:
        spark, redis = [*spark_command(sandbox.folder("spark")), kafka.address], Redis(sandbox).address
        check(
            "spark_redis",
            kafka,
            f"redis://{redis}",
            "mysql_offset",
            [*spark, redis, "mysql_offset", "spark_redis"],
        )
        check("spark_kafka", kafka, "kafka", "spark", [*spark, "kafka", "spark", "spark_kafka"])
        check_checkpoint(kafka, sandbox.folder("checkpoints"))
