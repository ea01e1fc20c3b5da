"""A reset's preview beside Apache's tool, and a large edit in each store."""

import itertools
import json

from bench.timing import Contender, race
from servers.brokers import CONSUMER_GROUPS
from servers.process import CLI


def previewed(output):
    return {
        (row["topic"], row["partition"], row["after"])
        for row in map(json.loads, output.read_text().splitlines())
    }


def previewed_by_apache(output):
    rows = [line.split() for line in output.read_text().splitlines() if line.startswith("group-")]
    return {(topic, int(partition), int(offset)) for _, topic, partition, offset in rows}


def preview(rig):
    brokers = rig.fleet_in_kafka.address
    reset = [
        "--bootstrap-server",
        brokers,
        "--group",
        "group-0007",
        "--all-topics",
        "--shift-by",
        "-3",
        "--dry-run",
    ]
    race(
        "Reset preview, 100 partitions",
        rig.folder,
        Contender("Tidemark", [CLI, "reset", *reset, "--format", "json"], previewed, 21),
        (
            Contender(
                "Apache's consumer-groups tool",
                [*CONSUMER_GROUPS, "--reset-offsets", *reset],
                previewed_by_apache,
                5,
            ),
            15,
        ),
    )


def large(rig):
    """Five groups on all 2,000 partitions: plan, preview, journal, write and read back."""
    topics = sorted({entry[0] for offsets in rig.fleet.values() for entry in offsets})
    scope = [f"--group=edit-{number}" for number in range(5)] + [f"--topic={topic}" for topic in topics]
    targets = itertools.count(1)

    def applied(output):
        return [json.loads(line)["outcome"] for line in output.read_text().splitlines()] == [
            "applied"
        ] * 10_000

    for name, server, form in (
        ("Kafka", rig.kafka, "kafka"),
        ("Redis", rig.redis, "redis://{}/1"),
        ("ZooKeeper", rig.zookeeper, "zk://{}/edits"),
    ):
        for where, brokers, address in (
            ("", rig.kafka.address, server.address),
            (", far", rig.far(rig.kafka), rig.far(server)),
        ):
            command = [
                CLI,
                "reset",
                "-b",
                brokers,
                "--store",
                form.format(address),
                *scope,
                "--execute",
                "--observe=0s",
                "--format=json",
            ]
            edit = Contender("Tidemark", [*command, None], applied, 4)
            edit.before = lambda edit=edit: edit.command.__setitem__(-1, f"--to-offset={next(targets)}")
            race(f"Edit of 10,000 partitions, {name}{where}", rig.folder, edit)


BENCHMARKS = {"edit-preview": preview, "edit-large": large}
