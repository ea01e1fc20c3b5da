"""The logs as a job, into every sink, and as a replay."""

import itertools
import subprocess
from pathlib import Path

import redis

from bench.logs import SELECT, WHERE, kcat, lines
from bench.rig import ALARM_REQUEST, LOG_PARTITIONS, LOG_RECORDS, LOG_TOPIC
from bench.timing import BARE, PYTHON, READERS, WITHIN_15_PERCENT, Contender, bare, race
from interop.spark_job import spark_command
from servers.process import CLI

_names = (f"job{number}" for number in itertools.count())


def afresh(name, command, digest, runs, prepare=lambda name: None):
    """Each run gets a new name, for its group and whatever it writes. `digest` gets the name too."""
    contender = Contender(name, [], lambda output: digest(output, contender.run_name), runs)

    def before():
        contender.run_name = next(_names)
        prepare(contender.run_name)
        contender.command = command(contender.run_name)

    contender.before = before
    return contender


def run(rig, store, sink, name):
    search = ["--where", WHERE, "--select", SELECT, "--until=end", "--quiet"]
    return [
        CLI,
        "run",
        "-b",
        rig.logs.address,
        "--store",
        store,
        "--group",
        name,
        "--topic",
        LOG_TOPIC,
        "--sink",
        sink,
        *search,
    ]


def printed(output, _):
    return lines(output)


def job(rig):
    brokers, store = rig.logs.address, rig.jobs_redis.address
    script, spark = str(Path(__file__).with_name("python_job.py")), spark_command(rig.folder)
    race(
        "Logs, as a job committing to Redis",
        rig.folder,
        afresh("Tidemark", lambda name: run(rig, f"redis://{store}", "stdout", name), printed, 11),
        (
            afresh(
                "confluent-kafka for Python",
                lambda name: [PYTHON, script, brokers, store, name, LOG_TOPIC],
                printed,
                4,
            ),
            15,
        ),
        bare(["job", brokers, LOG_TOPIC, READERS, ALARM_REQUEST], lines, 11),
        (
            afresh(
                "Spark Streaming",
                lambda name: [*spark, brokers, store, name, LOG_TOPIC, "alarms"],
                printed,
                1,
            ),
            None,
        ),
    )


def count_in_topic(rig, topic):
    command = ["kcat", "-C", "-q", "-e", "-b", rig.kafka.address, "-t", topic, "-f", "."]
    return len(subprocess.run(command, capture_output=True, check=True).stdout)


def sinks(rig):
    store, client = f"redis://{rig.jobs_redis.address}", redis.Redis("127.0.0.1", rig.jobs_redis.port)
    expected = subprocess.run(
        run(rig, store, "stdout", next(_names)), capture_output=True, check=True
    ).stdout.count(b"\n")
    kinds = {
        "a Redis stream": (store, store + "?stream={}", lambda _, name: client.xlen(name)),
        "a Redis counter": (
            store,
            store + "?counter={}&by=value.battery",
            lambda _, name: sum(map(int, client.hvals(name))),
        ),
        "a Kafka topic": ("kafka", "kafka:{}", lambda _, name: count_in_topic(rig, name)),
        "files": (
            store,
            f"file://{rig.folder}/{{}}",
            lambda _, name: sum(p.read_bytes().count(b"\n") for p in (rig.folder / name).glob("*.jsonl")),
        ),
        "a command": (store, "exec:cat", lambda output, _: output.read_bytes().count(b"\n")),
    }
    for title, (offsets, sink, count) in kinds.items():
        contender = afresh(
            "Tidemark",
            lambda name, offsets=offsets, sink=sink: run(rig, offsets, sink.format(name), name),
            lambda output, name, count=count: count(output, name) == expected,
            3,
            lambda name: rig.kafka.create_topics({name: 1}),
        )
        race(f"Logs, as a job into {title}", rig.folder, contender)


def replay(rig):
    brokers = rig.logs.address
    ours = [
        CLI,
        "replay",
        "-b",
        brokers,
        "--topic",
        LOG_TOPIC,
        "--from=earliest",
        "--until=end",
        "--execute",
        "--to-topic",
    ]

    copies = []

    def replace_copy(topic):
        """An earlier copy would be written to disk during the next one."""
        while copies:
            rig.kafka.admin.delete_topics([old := copies.pop()])[old].result()
        rig.kafka.create_topics({topic: LOG_PARTITIONS})
        copies.append(topic)

    def copy(name, command, runs):
        return afresh(
            name,
            command,
            lambda _, topic: count_in_topic(rig, topic) == LOG_RECORDS,
            runs,
            replace_copy,
        )

    theirs = copy(
        "kcat | kcat",
        lambda topic: [
            "bash",
            "-o",
            "pipefail",
            "-c",
            f"{kcat(brokers)} | kcat -P -z lz4 -b {brokers} -t {topic}",
        ],
        3,
    )
    loop = copy("a bare loop", lambda topic: [BARE, "replay", brokers, LOG_TOPIC, READERS, topic], 10)
    race(
        "Logs, replay",
        rig.folder,
        copy("Tidemark", lambda topic: [*ours, topic], 10),
        (theirs, 3),
        (loop, WITHIN_15_PERCENT),
    )


BENCHMARKS = {"job-redis": job, "job-sinks": sinks, "job-replay": replay}
