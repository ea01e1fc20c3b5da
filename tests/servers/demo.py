"""Live traffic for the demo: producers, and a consumer in each condition that Tidemark shows."""

import contextlib
import itertools
import json
import random
import threading
import time

import redis
from confluent_kafka import Producer, TopicPartition
from kazoo.client import KazooClient

TOPICS = {"orders": 4, "payments": 3, "page-views": 6, "device.alarms": 2, "audit_log": 2}
RECORDS_A_TICK = {"orders": 6, "payments": 3, "page-views": 40, "device.alarms": 2, "audit_log": 1}
TICK = 0.25
BACKLOG_TICKS = 2400
BATCH = 200
BAD_ORDER = {"partition": 2, "tick": 1500, "value": b'{"order": "A-77120", "amount": 19.\xff\xfe'}


def make_value(topic, number, rng):
    if topic == "device.alarms":
        data = {"temperature1": rng.randint(15, 90), "battery": rng.randint(5, 100), "run_time": number}
        body = {"cmd": rng.choice(["021003", "021001"]), "device_code": f"D{number % 40:03}", "data": data}
        request = "POST /alarmServer/report HTTP/1.1"
        return {"@fields": {"request": request}, "request_body": json.dumps([body | {"time": number}])}
    if topic == "page-views":
        return {"path": rng.choice(["/", "/cart", "/search", "/help"]), "ms": rng.randint(8, 900)}
    if topic == "audit_log":
        return {"action": rng.choice(["login", "logout", "export"]), "ok": rng.random() > 0.05}
    return {"order": f"A-{number}", "amount": rng.randint(300, 40000) / 100, "currency": "EUR"}


class RedisOffsets:
    def __init__(self, server, group, topic):
        self.client, self.prefix = redis.Redis(port=server.port, host="127.0.0.1"), f"{group}_{topic}_"

    def load(self, partition):
        return int(self.client.get(f"{self.prefix}{partition}") or 0)

    def save(self, partition, offset):
        self.client.set(f"{self.prefix}{partition}", offset)


class ZooKeeperOffsets:
    def __init__(self, server, group, topic):
        self.client, self.path = KazooClient(server.address), f"/consumers/{group}/offsets/{topic}"
        self.client.start()

    def load(self, partition):
        node = f"{self.path}/{partition}"
        return int(self.client.get(node)[0]) if self.client.exists(node) else 0

    def save(self, partition, offset):
        node = f"{self.path}/{partition}"
        if self.client.exists(node):
            self.client.set(node, str(offset).encode())
        else:
            self.client.create(node, str(offset).encode(), makepath=True)


class MemberOffsets:
    """A member of a Kafka group, on the new protocol, that commits what it is told to."""

    def __init__(self, kafka, group, topic):
        self.consumer = kafka.consumer(group, **{"group.protocol": "consumer", "client.id": f"{group}-1"})
        self.topic, self.offsets = topic, {}
        self.consumer.subscribe([topic])

    def load(self, partition):
        self.consumer.poll(0)
        return self.offsets.get(partition, 0)

    def save(self, partition, offset):
        self.offsets[partition] = offset
        self.consumer.commit(offsets=[TopicPartition(self.topic, partition, offset)])


class Demo:
    def __init__(self, sandbox, kafka, redis_server, zookeeper):
        self.kafka, self.rng, self.numbers = kafka, random.Random(1), itertools.count(10000)
        self.stopping, self.threads = threading.Event(), []
        sandbox.callback(self.stop)
        kafka.create_topics(TOPICS, config={"retention.ms": str(24 * 3600 * 1000)})
        self.producer = Producer(
            kafka.config | {"partitioner": "murmur2_random", "queue.buffering.max.messages": 0}
        )
        began = time.time() - BACKLOG_TICKS * TICK
        for tick in range(BACKLOG_TICKS):
            self.produce(began + tick * TICK)
            if tick == BAD_ORDER["tick"]:
                when = int((began + tick * TICK) * 1000)
                self.producer.produce(
                    "orders", BAD_ORDER["value"], "user-7", BAD_ORDER["partition"], timestamp=when
                )
        self.producer.flush()

        archiver = ZooKeeperOffsets(zookeeper, "archiver", "audit_log")
        for partition in range(TOPICS["audit_log"]):
            archiver.save(partition, 180)
            kafka.trim("audit_log", partition, 600)

        self.repeat(lambda: self.produce(time.time()), TICK)
        self.member("checkout", ["orders", "payments"])
        self.mover("page-views", MemberOffsets(kafka, "analytics", "page-views"), lambda at: at + 10)
        self.job("orders", RedisOffsets(redis_server, "billing", "orders"))
        self.job("payments", RedisOffsets(redis_server, "fraud_check", "payments"))
        self.job("device.alarms", ZooKeeperOffsets(zookeeper, "alarm-parser", "device.alarms"))
        self.job("audit_log", archiver)
        self.mover("page-views", RedisOffsets(redis_server, "backfill", "page-views"), lambda at: at + 50)
        self.mover(
            "payments", ZooKeeperOffsets(zookeeper, "rebuild", "payments"), lambda at: (at + 40) % 1000
        )
        with contextlib.closing(kafka.consumer("mailer")) as mailer:
            mailer.commit(offsets=[TopicPartition("payments", p, 900) for p in range(3)], asynchronous=False)

    def produce(self, when):
        for topic, count in RECORDS_A_TICK.items():
            for _ in range(count):
                value = json.dumps(make_value(topic, next(self.numbers), self.rng))
                headers = {"source": self.rng.choice(["web", "ios", "android"])}
                key = f"user-{self.rng.randrange(200)}"
                self.producer.produce(topic, value, key, headers=headers, timestamp=int(when * 1000))
        self.producer.poll(0)

    def repeat(self, step, interval):
        def loop():
            while not self.stopping.wait(interval):
                step()

        self.threads.append(threading.Thread(target=loop, daemon=True))
        self.threads[-1].start()

    def member(self, group, topics):
        consumer = self.kafka.consumer(group, **{"client.id": f"{group}-1"})
        consumer.commit(
            offsets=[TopicPartition(t, p, 0) for t in topics for p in range(TOPICS[t])], asynchronous=False
        )
        consumer.subscribe(topics)
        self.repeat(lambda: consumer.consume(5000, 0.1) and consumer.commit(), 0.4)

    def job(self, topic, offsets):
        """Reads each batch from the stored offset, and fails it whole on a bad record or a lost offset."""
        consumer = self.kafka.consumer("demo-job", **{"auto.offset.reset": "error"})

        def read(partition):
            consumer.assign([TopicPartition(topic, partition, offsets.load(partition))])
            batch = consumer.consume(BATCH, 0.1)
            if any(record.error() for record in batch):
                raise ValueError("the offset is out of range")
            for record in batch:
                json.loads(record.value())
            return batch

        def step():
            with contextlib.suppress(ValueError):
                while not self.stopping.is_set():
                    batches = [batch for batch in map(read, range(TOPICS[topic])) if batch]
                    for batch in batches:
                        offsets.save(batch[-1].partition(), batch[-1].offset() + 1)
                    if all(len(batch) < BATCH for batch in batches):
                        break

        step()
        self.repeat(step, 0.5)

    def mover(self, topic, offsets, following):
        """Only commits, once a second, whatever `following(offset)` says; never past the end."""
        consumer = self.kafka.consumer("demo-job")

        def step():
            for partition in range(TOPICS[topic]):
                _, end = consumer.get_watermark_offsets(TopicPartition(topic, partition), timeout=10)
                offsets.save(partition, min(following(offsets.load(partition)), end))

        step()
        self.repeat(step, 1)

    def stop(self):
        self.stopping.set()
        for thread in self.threads:
            thread.join(5)
