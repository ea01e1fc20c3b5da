"""The benchmark's servers and data, each made when it is first needed."""

import functools
import json
import random
from concurrent.futures import ThreadPoolExecutor

import redis
from confluent_kafka import ConsumerGroupTopicPartitions, Producer, TopicPartition
from kazoo.client import KazooClient

from servers.brokers import Kafka
from servers.relay import Relay
from servers.stores import Redis, ZooKeeper

ROUND_TRIP = 0.040
GROUPS, TOPICS, PARTITIONS, TOPICS_A_GROUP, RECORDS = 1000, 100, 20, 5, 50
LOG_TOPIC, LOG_RECORDS, LOG_PARTITIONS = "logs", 3_000_000, 12
ALARM_REQUEST = "POST /alarmServer/report HTTP/1.1"


def log_record(rng, number):
    """About 360 bytes. Half are alarms, and a fifth of those have the command that the job keeps."""
    data = {
        "temperature1": rng.randrange(100),
        "battery": rng.randrange(100),
        "run_time": rng.randrange(10**5),
    }
    alarm = number % 2 == 0
    body = {
        "cmd": "021003" if alarm and rng.random() < 0.2 else "021001",
        "device_code": f"D{rng.randrange(10**5):05}",
    }
    fields = {
        "remote_addr": f"192.0.2.{rng.randrange(255)}",
        "request": ALARM_REQUEST if alarm else "GET /health HTTP/1.1",
    }
    fields |= {"status": "200", "request_time": f"0.{rng.randrange(1000):03}", "agent": "sensor/2.4"}
    body = json.dumps([body | {"data": data, "time": 1_700_000_000 + number}], separators=(",", ":"))
    return json.dumps(
        {"@timestamp": f"2024-05-01T12:{number % 60:02}:00Z", "@fields": fields, "request_body": body},
        separators=(",", ":"),
    )


class Rig:
    def __init__(self, sandbox, brokers=1, groups=GROUPS):
        self.sandbox, self.folder = sandbox, sandbox.folder("bench")
        self.brokers, self.groups = brokers, groups

    @functools.cached_property
    def screen(self):
        return self.sandbox.screen()

    @functools.cached_property
    def kafka(self):
        keys = self.folder / "keys.pem"
        keys.write_text("".join(path.read_text() for path in self.sandbox.certificate()))
        tls = {"ssl.keystore.type": "PEM", "ssl.keystore.location": keys}
        return Kafka(
            self.sandbox,
            self.brokers,
            ROUND_TRIP,
            quick=False,
            listeners={"TLS": ("SSL", "localhost")},
            settings=tls,
        )

    @functools.cached_property
    def redis(self):
        return Redis(self.sandbox)

    @functools.cached_property
    def jobs_redis(self):
        """A new group's first commit scans its server, so the fleet's keys would add to a job's time."""
        return Redis(self.sandbox)

    @functools.cached_property
    def zookeeper(self):
        return ZooKeeper(self.sandbox, quick=False)

    def far(self, server):
        return (server.relay if server is self.kafka else Relay(server.port, ROUND_TRIP)).address

    @functools.cached_property
    def logs(self):
        self.kafka.create_topics({LOG_TOPIC: LOG_PARTITIONS})
        rng = random.Random(5)
        producer = Producer(
            self.kafka.config
            | {"compression.type": "lz4", "linger.ms": 100, "queue.buffering.max.messages": 0}
        )
        for number in range(LOG_RECORDS):
            producer.produce(LOG_TOPIC, log_record(rng, number), partition=rng.randrange(LOG_PARTITIONS))
            if number % 10_000 == 0:
                producer.poll(0)
        producer.flush()
        return self.kafka

    @functools.cached_property
    def fleet(self):
        """Idle groups over 2,000 partitions: {group: [(topic, partition, offset)]}."""
        rng = random.Random(3)
        topics = [f"topic-{number:03}" for number in range(TOPICS)]
        self.kafka.create_topics(dict.fromkeys(topics, PARTITIONS))
        producer = Producer(self.kafka.config | {"queue.buffering.max.messages": 0})
        for topic in topics:
            for partition in range(PARTITIONS):
                for _ in range(RECORDS + rng.randrange(RECORDS)):
                    producer.produce(topic, b"x", partition=partition)
        producer.flush()
        return {
            f"group-{number:04}": [
                (topic, partition, rng.randrange(RECORDS))
                for topic in rng.sample(topics, TOPICS_A_GROUP)
                for partition in range(PARTITIONS)
            ]
            for number in range(self.groups)
        }

    @functools.cached_property
    def fleet_in_kafka(self):
        def commit(group):
            request = ConsumerGroupTopicPartitions(
                group, [TopicPartition(*entry) for entry in self.fleet[group]]
            )
            self.kafka.admin.alter_consumer_group_offsets([request])[group].result()

        with ThreadPoolExecutor(16) as pool:
            list(pool.map(commit, self.fleet))
        return self.kafka

    @functools.cached_property
    def fleet_in_redis(self):
        client = redis.Redis("127.0.0.1", self.redis.port)
        for group, offsets in self.fleet.items():
            client.mset({f"{group}_{topic}_{partition}": offset for topic, partition, offset in offsets})
        return self.redis

    @functools.cached_property
    def fleet_in_zookeeper(self):
        client = KazooClient(self.zookeeper.address)
        client.start()
        client.create("/consumers")
        for group, offsets in self.fleet.items():
            batch, root = client.transaction(), f"/consumers/{group}"
            for path in (root, f"{root}/offsets", *{f"{root}/offsets/{entry[0]}" for entry in offsets}):
                batch.create(path)
            for topic, partition, offset in offsets:
                batch.create(f"{root}/offsets/{topic}/{partition}", str(offset).encode())
            batch.commit()
        client.stop()
        return self.zookeeper
