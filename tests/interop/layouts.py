"""Reads, writes and discovers each layout in samples/layouts.jsonl, beside redis-py and kazoo.

The R and Z layouts are model-labelled from public jobs' code. The X layouts are made up, in their manner.
"""

import json
import logging
import os
import re
import struct
import subprocess
import sys
from urllib.parse import quote

import redis
from confluent_kafka import Producer
from kazoo.client import KazooClient

from servers.brokers import Kafka
from servers.process import CLI, ROOT, Sandbox
from servers.stores import Redis, ZooKeeper

GROUP, RECORDS = "billing-v2_eu", 1000
TOPICS = {"mysql_store_offset": 3, "store_offset": 4, "orders": 5, "single": 1}
# As ObjectOutputStream writes a Long, less its last eight bytes.
JAVA_LONG = bytes.fromhex(
    "aced00057372000e6a6176612e6c616e672e4c6f6e673b8be490cc8f23df0200014a000576616c7565"
    "787200106a6176612e6c616e672e4e756d62657286ac951d0b94e08b0200007870"
)
CONSTANTS = {"chroot": "/kafka", "path": "/jobs/state", "root": "/state", "zkRoot": "/storm"}
CONSTANTS |= {"ms": "1700000000000", "n": "7", "port": "9092"}
COUNTERS = {f"user:{n}:visits": n for n in range(300)} | {f"orders:{n}": 9 for n in range(1, 40)}
COUNTERS |= {f"page_views_orders_{n}": 10 + n for n in range(5)} | {f"shard:{n}": 5 for n in range(3)}
COUNTERS |= {f"count:orders:{n}": RECORDS for n in range(5)} | {
    f"seen.orders.{n}": 1700000000 for n in range(5)
}
COUNTERS |= {f"{name}:orders:{n}": RECORDS for name in ("hwm", "offset_lag") for n in range(5)}
COUNTERS |= {"single": 4, "version": "1.2.3", "opens": "0:30", "cache:orders": '{"id":1,"total":30}'}


def with_constants(text):
    return re.sub(r"<(\w+)>", lambda match: CONSTANTS.get(match[1], "my" + match[1]), text)


def fill(text, topic, partition, offset):
    for name, value in {"group": GROUP, "topic": topic, "partition": partition, "offset": offset}.items():
        text = text.replace(f"{{{name}}}", str(value))
    return with_constants(text.replace("{partition:02}", f"{partition:02}"))


def repeated_item(text):
    """The start, the end and the separator of the item before the first `...`."""
    dots = text.index("...")
    separator = re.search(r"[,;|] ?$", text[:dots])[0]
    masked, depth = re.sub(r"\{\w+\}", lambda match: "x" * len(match[0]), text), 0
    for start in range(dots, 0, -1):
        depth += (masked[start - 1] in "}]") - (masked[start - 1] in "{[")
        if depth < 0:
            return start, dots - len(separator), separator
    return 0, dots - len(separator), separator


class Layout:
    def __init__(self, row):
        self.__dict__ = row
        names = self.key + (self.field or "") + self.value
        self.names_topic, self.numbered, self.grouped = (
            f"{{{n}" in names for n in ("topic", "partition", "group")
        )
        self.topic = "mysql_store_offset" if self.numbered else "single"

    def encode(self, text):
        if self.encoding == "java-long":
            return JAVA_LONG + struct.pack(">q", int(text))
        header = b"\xac\xed\0\5t" + struct.pack(">H", len(text)) if "java-string" in self.encoding else b""
        return header + text.encode()

    def cells(self, offsets, new=()):
        """What the job would have stored, by key and field."""
        numbers = {partition: offset - (self.meaning == "last") for partition, offset in offsets.items()}

        def place(partition):
            return tuple(text and fill(text, self.topic, partition, 0) for text in (self.key, self.field))

        if "..." not in self.value:
            return {place(p): self.encode(fill(self.value, self.topic, p, n)) for p, n in numbers.items()}
        start, end, separator = repeated_item(self.value)
        # A range that Tidemark adds is empty.
        shapes = {False: self.value[start:end], True: self.value[start:end].replace(':<n>,"', ':{offset},"')}
        items = [fill(shapes[p in new], self.topic, p, n) for p, n in numbers.items()]
        rest = self.value[end + len(separator) + 3 :].replace(",...", "")
        return {
            place(0): self.encode(fill(self.value[:start] + separator.join(items) + rest, self.topic, 0, 0))
        }

    def string(self, address):
        """As a user would write it from the docs: the value as it is, wildcards and all."""
        key = quote(with_constants(self.key), safe="{}/:@|")
        options = {
            "key": key if self.store == "redis" else None,
            "field": self.field and quote(self.field, safe="{}:"),
        }
        options |= {"value": self.value if self.value != "{offset}" else None}
        options |= {"meaning": "last" if self.meaning == "last" else None}
        options |= {
            "topic": None if self.names_topic else self.topic,
            "partition": None if self.numbered else "0",
        }
        if "<n>" in self.value and "packed" in self.encoding:
            options["value"] = with_constants(self.value)
        query = "&".join(f"{name}={value}" for name, value in options.items() if value)
        return f"{address}{'/3' if self.store == 'redis' else key}?{query}"


class InRedis:
    def __init__(self, sandbox):
        server = Redis(sandbox)
        self.address, self.client = f"redis://{server.address}", redis.Redis("127.0.0.1", server.port, 3)

    def reset(self, cells):
        self.client.flushall()
        self.client.mset(COUNTERS)
        self.client.hset("likes", mapping={0: 12, 1: 40, 2: 7})
        for (key, field), value in cells.items():
            self.client.hset(
                key, mapping={field: value} | ({} if field == GROUP else {"note": "x"})
            ) if field else self.client.set(key, value)
            self.client.expire(key, 5000)

    def dump(self):
        cells = {}
        for key in {key.decode() for key in self.client.scan_iter(count=1000)} - {*COUNTERS, "likes"}:
            values = (
                self.client.hgetall(key) if self.client.type(key) == b"hash" else {b"": self.client.get(key)}
            )
            cells |= {
                (key, field.decode() or None): value for field, value in values.items() if field != b"note"
            }
        return cells


class InZooKeeper:
    NOISE = {
        "/brokers/topics/orders/partitions/0/state": b'{"leader":1}',
        "/locks/orders/0": b"10.0.0.1",
        "/locks/orders/1": b"\0",
        "/stats/orders/0": b"3",
    }

    def __init__(self, sandbox):
        server = ZooKeeper(sandbox)
        self.address, self.client = f"zk://{server.address}", KazooClient(server.address)
        self.client.start(30)

    def reset(self, cells):
        for child in set(self.client.get_children("/")) - {"zookeeper"}:
            self.client.delete(f"/{child}", recursive=True)
        for path, value in (self.NOISE | {key: value for (key, _), value in cells.items()}).items():
            self.client.create(path, value, makepath=True)

    def dump(self, path=""):
        cells = {}
        for child in set(self.client.get_children(path or "/")) - {"zookeeper"}:
            cells |= self.dump(f"{path}/{child}")
        value = self.client.get(path or "/")[0]
        return cells | ({(path, None): value} if value and path not in self.NOISE else {})


def cli(command, *arguments):
    result = subprocess.run([CLI, command, "-b", kafka.address, *arguments], capture_output=True, text=True)
    assert result.returncode == 0, f"{command} {arguments}: {result.stderr}"
    return result.stdout.splitlines()


def offsets_in(store, *scope):
    rows = [json.loads(line) for line in cli("offsets", "--store", store, *scope, "--format=json")]
    return {(row["topic"], row["partition"]): row["offset"] for row in rows if row["offset"] is not None}


def round_trip(layout, server):
    store, topic = layout.string(server.address), layout.topic
    before = {0: 950, 1: 99} if layout.numbered else {0: 950}
    after = dict.fromkeys(range(TOPICS[topic]), 1000)
    now = ["--execute", "--observe=0s"]
    scope = ["--topic", topic, *(["--group", GROUP] if layout.grouped else [])]

    def expect(offsets):
        cells = layout.cells(offsets, new=offsets.keys() - before.keys())
        assert server.dump() == cells, f"{server.dump()} is not {cells}"

    server.reset(layout.cells(before))
    assert offsets_in(store, *scope) == {(topic, partition): offset for partition, offset in before.items()}
    cli("reset", "--store", store, *scope, *now, "--to-latest")
    expect(after)
    if layout.store == "redis":
        assert all(server.client.ttl(key) > 4000 for key, _ in layout.cells(before))
    cli("undo", *now)
    expect(before)
    cli("delete", "--store", store, *scope, *now)
    assert not offsets_in(store, *scope)
    cli("undo", *now)
    expect(before)


def discovers(layout, server):
    stored = dict(list({0: 950, 1: 99, 2: 0}.items())[: TOPICS[layout.topic]])
    cells = layout.cells(
        {partition: offset + (layout.meaning == "last") for partition, offset in stored.items()}
    )
    server.reset(cells)
    proposals = cli("discover", "--store", server.address)
    assert server.dump() == cells
    assert len(proposals) <= 1, proposals
    wanted = {(layout.topic, partition): offset for partition, offset in stored.items()}
    assert not proposals or offsets_in(proposals[0]) == wanted, f"{proposals}: {offsets_in(proposals[0])}"
    print(layout.id, *proposals or ["not found"], flush=True)
    return bool(proposals)


logging.getLogger("kazoo").setLevel(logging.CRITICAL)
with Sandbox() as sandbox:
    sandbox.isolate_settings()
    kafka = Kafka(sandbox)
    kafka.create_topics(TOPICS)
    producer = Producer(kafka.config)
    for name, count in TOPICS.items():
        for number in range(RECORDS * count):
            producer.produce(name, b"", partition=number % count)
    producer.flush()
    servers = {"redis": InRedis(sandbox), "zookeeper": InZooKeeper(sandbox)}
    for server in servers.values():
        server.reset({})
        assert cli("discover", "--store", server.address) == [], "counters were proposed"

    failures, found = [], {}
    for line in (ROOT / "tests/samples/layouts.jsonl").read_text().splitlines():
        layout = Layout(json.loads(line))
        try:
            round_trip(layout, servers[layout.store])
            found.setdefault(layout.names_topic, []).append(discovers(layout, servers[layout.store]))
        except AssertionError as error:
            failures.append(f"{layout.id}: {error!r}")
    print(*failures, sep="\n")
    print(f"Found {sum(found[True])} of {len(found[True])} that name their topic,", end=" ")
    print(f"and {sum(found[False])} of {len(found[False])} that do not.")
sys.stdout.flush()
os._exit(0 if not failures and all(found[True]) else 1)
