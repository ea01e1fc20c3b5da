"""Lag of 100,000 offsets, in each store and in the window."""

import json
import os
import subprocess
import time
from pathlib import Path

from bench.timing import PYTHON, Contender, franz, race
from servers.brokers import CONSUMER_GROUPS
from servers.process import CLI, ROOT

SCRIPTS = str(Path(__file__).with_name("lag_scripts.py"))


def from_json(output):
    rows = map(json.loads, output.read_text().splitlines())
    return {
        tuple(str(row[name]) for name in ("group", "topic", "partition", "offset", "end", "lag"))
        for row in rows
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
        (Contender("Apache's consumer-groups tool", apache, from_words, runs=1), 60),
        (Contender("franz-go's kadm.Lag", [kadm, near], from_words, runs=21), 1),
    )
    race(
        "Fleet lag, Kafka, far",
        rig.folder,
        ours(far),
        (Contender("franz-go's kadm.Lag", [kadm, far], from_words, 11), 1),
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
        )


def redis(rig):
    against_script(rig, "Fleet lag, Redis", "redis", rig.fleet_in_redis, 2, runs=7)


def zookeeper(rig):
    against_script(rig, "Fleet lag, ZooKeeper", "zk", rig.fleet_in_zookeeper, 2.5, runs=2)


def drive_window(rig, arguments):
    """Runs the window's driver under Xvfb, and gives the largest value of each thing that it reports."""
    with subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"],
        stdout=subprocess.PIPE,
        stderr=subprocess.DEVNULL,
    ) as screen:
        environment = os.environ | {"DISPLAY": f":{int(screen.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}
        command = [
            "/usr/bin/time",
            "-f",
            '{"kilobytes": %M}',
            ROOT / "build/bin/tidemark-window-bench",
            *arguments,
        ]
        began = time.time() * 1000
        result = subprocess.run(
            command, env=environment, stdout=subprocess.PIPE, stderr=subprocess.STDOUT, text=True
        )
        screen.terminate()
    if result.returncode != 0:
        raise RuntimeError(result.stdout)
    figures = {}
    for line in result.stdout.splitlines():
        for name, value in json.loads(line).items() if line.startswith("{") else ():
            figures[name] = max(figures.get(name, 0), value - (began if name.endswith(" at") else 0))
    return figures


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
    kept, bare = figures["with"], figures["without"]
    print(f"Fleet refresh with history: {kept:.3f} s, {kept / bare:.2f} times one without (target 1.3)")
    print(f"    a simulated week: {figures['bytes'] / 2**20:.0f} MB (limit 200)")
    print(f"    one group's chart: {figures['points']} points in {figures['chart ms']} ms", flush=True)


BENCHMARKS = {
    "fleet-kafka": kafka,
    "fleet-redis": redis,
    "fleet-zookeeper": zookeeper,
    "fleet-window": window,
    "fleet-history": history,
}
