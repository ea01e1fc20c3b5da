"""The scripts that a team writes when no tool reads its offsets: `lag_scripts.py STORE ADDRESS BROKERS`."""

import sys

from confluent_kafka import Consumer, TopicPartition


def from_redis(address):
    import redis

    client = redis.Redis.from_url(f"redis://{address}", decode_responses=True)
    cursor = None
    while cursor != 0:
        cursor, keys = client.scan(cursor or 0, "*_*_*", 10000)
        for key, value in zip(keys, client.mget(keys) if keys else [], strict=True):
            group, topic, partition = key.rsplit("_", 2)
            yield group, topic, int(partition), int(value)


def from_zookeeper(address):
    from kazoo.client import KazooClient

    client = KazooClient(address)
    client.start()

    def pipelined(ask, names):
        pending = [(name, ask("/consumers/" + "/".join((name[0], "offsets", *name[1:])))) for name in names]
        return [(name, reply.get()) for name, reply in pending]

    names = [(group,) for group in client.get_children("/consumers")]
    for _ in ("topics", "partitions"):
        names = [
            (*name, child)
            for name, children in pipelined(client.get_children_async, names)
            for child in children
        ]
    for (group, topic, partition), (value, _) in pipelined(client.get_async, names):
        yield group, topic, int(partition), int(value)


store, address, brokers = sys.argv[1:]
consumer = Consumer({"bootstrap.servers": brokers, "group.id": "script", "enable.sparse.connections": False})
rows = sorted((from_redis if store == "redis" else from_zookeeper)(address))
latest = [TopicPartition(topic, partition, -1) for topic, partition in {row[1:3] for row in rows}]
ends = {
    (found.topic, found.partition): found.offset for found in consumer.offsets_for_times(latest, timeout=60)
}
sys.stdout.write("".join(f"{g} {t} {p} {o} {ends[t, p]} {ends[t, p] - o}\n" for g, t, p, o in rows))
