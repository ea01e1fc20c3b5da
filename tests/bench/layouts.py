"""Discovery among a million keys, and the fleet in each kind of layout."""

import collections
import json
import random
import struct

import redis

from bench import fleet
from bench.timing import Contender, race
from servers.process import CLI
from servers.stores import Redis

KEYS = 1_000_000


def discovery(rig):
    server, rng = Redis(rig.sandbox), random.Random(8)
    client = redis.Redis("127.0.0.1", server.port)
    for first in range(0, KEYS, 5000):
        batch = client.pipeline(transaction=False)
        for number in range(first, first + 5000, 5):
            word = "".join(rng.choices("abcdefghijklmnopqrstuvwxyz", k=9))
            batch.mset({f"user:{number}:visits": number, f"session:{rng.getrandbits(128):032x}": "x" * 80})
            batch.mset({f"name:{word}": json.dumps({"id": number}), word: rng.randrange(99)})
            batch.hset(f"cart:{number}", mapping={"items": 2, "total": 30})
        batch.execute()
    group, offsets = next(iter(rig.fleet.items()))
    client.mset({f"{group}_{topic}_{partition}": offset for topic, partition, offset in offsets})
    ours = [CLI, "discover", "-b", rig.kafka.address, "--store", f"redis://{server.address}", "--format=json"]
    theirs = ["redis-cli", "-p", str(server.port), "--scan"]
    race(
        "Discovery among a million keys (limit 100 MB)",
        rig.folder,
        Contender("Tidemark", ours, lambda output: json.loads(output.read_text())["offsets"]),
        (Contender("redis-cli --scan", theirs, lambda output: output.read_text().count(f"{group}_"), 3), 1),
    )
    server.kill()


def java_string(text):
    return b"\xac\xed\0\5t" + struct.pack(">H", len(text)) + text.encode()


def layouts(rig):
    """Each layout has a database to itself."""
    server = Redis(rig.sandbox)
    storm = '{"topology":{"id":"etl-7-1700000000","name":"etl"},"offset":%s,"partition":%s,'
    storm += '"broker":{"host":"b1","port":9092},"topic":"%s"}'
    each = "key={group}_{topic}_{partition}"
    options = {
        "plain": each,
        "a hash": "key={group}&field={topic}-{partition}",
        "Java Strings": each,
        "JSON for each partition": each + "&value=" + storm % ("{offset}", "{partition}", "{topic}"),
        "packed lists": "key={group}:{topic}&value={partition}:{offset},...",
        "nested JSON": 'key={group}&value={"{topic}":{"{partition}":{offset},...},...}',
        "JSON arrays": 'key={group}&value=[{"topic":"{topic}","partition":{partition},"until":{offset}},...]',
    }
    clients = [redis.Redis("127.0.0.1", server.port, database) for database in range(len(options))]
    for group, offsets in rig.fleet.items():
        nested = collections.defaultdict(dict)
        for topic, partition, offset in offsets:
            nested[topic][partition] = offset
        clients[0].mset({f"{group}_{t}_{p}": o for t, p, o in offsets})
        clients[1].hset(group, mapping={f"{t}-{p}": o for t, p, o in offsets})
        clients[2].mset({f"{group}_{t}_{p}": java_string(str(o)) for t, p, o in offsets})
        clients[3].mset({f"{group}_{t}_{p}": storm % (o, p, t) for t, p, o in offsets})
        clients[4].mset(
            {f"{group}:{t}": ",".join(f"{p}:{o}" for p, o in own.items()) for t, own in nested.items()}
        )
        clients[5].set(group, json.dumps(nested))
        clients[6].set(
            group, json.dumps([{"topic": t, "partition": p, "from": 0, "until": o} for t, p, o in offsets])
        )
    contenders = [
        fleet.ours(rig.kafka.address, f"redis://{server.address}/{n}?{text}")
        for n, text in enumerate(options.values())
    ]
    for name, contender in zip(options, contenders, strict=True):
        contender.name = name
    race(
        "Fleet lag, Redis, plain; the others may take 1.5x",
        rig.folder,
        contenders[0],
        *((other, None) for other in contenders[1:]),
    )
    server.kill()


BENCHMARKS = {"layouts-discovery": discovery, "layouts-read": layouts}
