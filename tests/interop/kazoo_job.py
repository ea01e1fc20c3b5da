"""A job in the manner of the ZooKeeper reference job: `kazoo_job.py BROKERS ZOOKEEPER TOPIC`.

It prints "partition offset" for each record from its stored offsets to the end, and then stores them.
"""

import sys

from confluent_kafka import Consumer, TopicPartition
from kazoo.client import KazooClient

brokers, address, topic = sys.argv[1:]
zookeeper = KazooClient(address)
zookeeper.start()
consumer = Consumer(
    {"bootstrap.servers": brokers, "group.id": "unused", "enable.auto.commit": False, "fetch.wait.max.ms": 10}
)
for partition in consumer.list_topics(timeout=10).topics[topic].partitions:
    node = f"/test/{topic}/{partition}"
    zookeeper.ensure_path(node)
    offset = int(zookeeper.get(node)[0] or 0)
    end = consumer.get_watermark_offsets(TopicPartition(topic, partition), timeout=10)[1]
    consumer.assign([TopicPartition(topic, partition, offset)])
    while offset < end:
        offset = consumer.poll(30).offset() + 1
        print(partition, offset - 1)
    zookeeper.set(node, str(offset).encode())
zookeeper.stop()
