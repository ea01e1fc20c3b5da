"""Lag of 100,000 offsets, in each store and in the window."""

import json
import subprocess
from pathlib import Path

from bench.driver import drive_window
from bench.timing import PYTHON, Contender, bare, franz, race
from servers.brokers import CONSUMER_GROUPS
from servers.process import CLI, ROOT

SCRIPTS = str(Path(__file__).with_name("lag_scripts.py"))


def from_json(output):
    rows = map(json.loads, output.read_text().splitlines())
    return {
        tuple(str(row[name]) for name in ("group", "topic", "partition", "offset", "end", "lag"))
        for row in rows
        if row["group"].startswith("group-")  # other benchmarks leave groups behind
    }


def from_words(output):
    return {tuple(line.split()[:6]) for line in output.read_text().splitlines() if line.startswith("group-")}


def ours(brokers, store="kafka", runs=11):
    return Contender(
        "Tidemark", [CLI, "offsets", "-b", brokers, "--store", store, "--format", "json"], from_json, runs
    )


def kafka(rig):
    near, far = rig.fleet_in_kafka.address, rig.far(rig.kafka)
    kadm = franz(rig.folder, "lag")
    apache = [
        *CONSUMER_GROUPS,
        "--bootstrap-server",
        near,
        "--describe",
        "--all-groups",
        "--timeout",
        "600000",
    ]
    race(
        "Fleet lag, Kafka",
        rig.folder,
        ours(near, runs=21),
        (Contender("Apache's consumer-groups tool", apache, from_words, runs=1), 150),
        (Contender("franz-go's kadm.Lag", [kadm, near], from_words, runs=21), 2),
        bare(["lag", near], from_json, 21),
    )
    race(
        "Fleet lag, Kafka, far",
        rig.folder,
        ours(far),
        (Contender("franz-go's kadm.Lag", [kadm, far], from_words, 11), 2),
        bare(["lag", far], from_json, 11),
    )


def against_script(rig, title, kind, server, target, runs):
    for where, brokers, address in (
        ("", rig.kafka.address, server.address),
        (", far", rig.far(rig.kafka), rig.far(server)),
    ):
        script = Contender("a Python script", [PYTHON, SCRIPTS, kind, address, brokers], from_words, runs)
        race(
            title + where,
            rig.folder,
            ours(brokers, f"{kind}://{address}", runs + 2),
            (script, None if where else target),
            *(
                [bare(["lag", brokers, str(server.port)], from_json, runs)]
                if kind == "redis" and not where
                else []
            ),
        )


def redis(rig):
    against_script(rig, "Fleet lag, Redis", "redis", rig.fleet_in_redis, 4, runs=15)


def zookeeper(rig):
    against_script(rig, "Fleet lag, ZooKeeper", "zk", rig.fleet_in_zookeeper, 4, runs=2)


def window(rig):
    figures = drive_window(rig, ["-b", rig.fleet_in_kafka.address])
    pauses = ", ".join(f"{name[6:]} {value}" for name, value in figures.items() if name.startswith("pause"))
    print(
        f"Window, {figures['partitions']:,} offsets: visible in {figures['visible at']:.0f} ms "
        f"(target 300), rows in {figures['rows at']:.0f} ms"
    )
    print(
        f"    {figures['kilobytes'] / 1024:.0f} MB (target 250); {figures['cpu percent']:.1f}% of "
        f"a core when nothing changes (target 2), and {figures['cpu while ages arrive']:.1f}% in the "
        f"{figures['quiet at'] / 1000:.0f} s while ages arrive"
    )
    print(f"    longest pause in ms (target 50): {pauses}", flush=True)


def history(rig):
    command = [ROOT / "build/bin/tidemark-history-bench", rig.fleet_in_kafka.address]
    figures = json.loads(subprocess.run(command, capture_output=True, check=True).stdout)
    kept, plain = figures["with"], figures["without"]
    print(f"Fleet refresh with history: {kept:.3f} s, {kept / plain:.2f} times one without (target 1.3)")
    print(f"    a simulated week: {figures['bytes'] / 2**20:.0f} MB (limit 200)")
    print(f"    one group's chart: {figures['points']} points in {figures['chart ms']} ms", flush=True)


BENCHMARKS = {
    "fleet-kafka": kafka,
    "fleet-redis": redis,
    "fleet-zookeeper": zookeeper,
    "fleet-window": window,
    "fleet-history": history,
}
