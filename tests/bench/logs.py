"""Searching 3 million log records, in the CLI and in the window."""

import hashlib
import shlex
import subprocess

from bench.driver import drive_window
from bench.rig import ALARM_REQUEST, LOG_TOPIC
from bench.timing import READERS, Contender, bare, franz, race
from servers.process import CLI

# The ZooKeeper reference job.
WHERE = f'value["@fields"].request == "{ALARM_REQUEST}" and json(value.request_body)[0].cmd == "021003"'
FIELDS = {
    "device_code": "device_code",
    "temperature1": "data.temperature1",
    "battery": "data.battery",
    "run_time": "data.run_time",
    "time": "time",
}
SELECT = ", ".join(f"json(value.request_body)[0].{path}" for path in FIELDS.values())
JQ = (
    f'select(.["@fields"].request == "{ALARM_REQUEST}") | (.request_body | fromjson)[0] | '
    'select(.cmd == "021003") | ' + "{" + ", ".join(f"{name}: .{path}" for name, path in FIELDS.items()) + "}"
)
TEXT = "021003"


def lines(output):
    found = sorted(output.read_bytes().splitlines())
    return found and hashlib.sha256(b"\n".join(found)).digest()


def kcat(brokers, *more):
    tuning = ["fetch.wait.max.ms=10", "queued.min.messages=10000000", "queued.max.messages.kbytes=2097151"]
    return shlex.join(
        ["kcat", "-C", "-q", "-e", "-b", brokers, "-t", LOG_TOPIC, *(f"-X{t}" for t in tuning), *more]
    )


def pipeline(name, command, runs, digest=lines):
    return Contender(name, ["bash", "-o", "pipefail", "-c", command], digest, runs)


def tail(brokers, *search, topic=LOG_TOPIC, runs=11):
    return Contender(
        "Tidemark",
        [CLI, "tail", "-b", brokers, "--topic", topic, "--from=earliest", "--until=end", *search],
        lines,
        runs,
    )


def search(rig):
    near = rig.logs.address
    for where, brokers in (("", near), (", far", rig.far(rig.kafka))):
        race(
            "Logs, text search" + where,
            rig.folder,
            tail(brokers, "--grep", TEXT),
            (pipeline("tuned kcat | grep", f"{kcat(brokers)} | grep -F {TEXT}", 3), None if where else 3),
            (
                Contender(
                    "a bare franz-go loop", [franz(rig.folder, "search"), brokers, LOG_TOPIC, TEXT], lines, 11
                ),
                None if where else 2,
            ),
            *([] if where else [bare(["search", brokers, LOG_TOPIC, READERS, TEXT], lines, 11)]),
        )


def select(rig):
    brokers = rig.logs.address
    theirs = pipeline("tuned kcat | jq", f"{kcat(brokers)} | jq -c {shlex.quote(JQ)}", 1)
    race(
        "Logs, filter and select",
        rig.folder,
        tail(brokers, "--where", WHERE, "--select", SELECT),
        (theirs, 20),
    )


def window(rig):
    """The window watches the fleet meanwhile."""
    brokers = rig.logs.address
    assert rig.fleet_in_kafka is rig.logs
    command = f"exec {shlex.join(map(str, tail(brokers, '--grep', TEXT).command))} >{rig.folder}/output"
    figures = drive_window(rig, ["-b", brokers, "--search", TEXT, "--topic", LOG_TOPIC, "--peer", command])
    print(
        f"Window, text search: {figures['search ms'] / 1000:.3f} s, "
        f"{figures['search ms'] / figures['peer ms']:.2f} times the CLI (target 1.2)"
    )
    print(
        f"    {figures['kilobytes'] / 1024:.0f} MB; longest pause {figures['pause searching']} ms (target 50)"
    )

    rig.kafka.create_topics({"firehose": 4})
    record = '{"text": "' + "x" * 300 + '"}'
    flood = f"yes {shlex.quote(record)} | timeout 35 kcat -P -b {brokers} -t firehose -z lz4"
    # The producer stands for another machine. As the window's equal it would keep it waiting for a core.
    with subprocess.Popen(["nice", "-n", "19", "bash", "-c", flood]):
        figures = drive_window(rig, ["-b", brokers, "--topic", "firehose"])
    print(
        f"Window, tailing one producer for 30 s: {figures['records tailed'] / 30:,.0f} records a "
        f"second; longest pause {figures['pause tailing']} ms (target 50)"
    )
    print(
        f"    peak memory {figures['peak after 10 s'] / 1024:.0f} MB after 10 s, "
        f"{figures['kilobytes'] / 1024:.0f} MB after 30 s",
        flush=True,
    )


BENCHMARKS = {"logs-search": search, "logs-select": select, "logs-window": window}
