"""Producers and consumers that are not ours, and a record of what they have written and when."""

import bisect
import collections
import contextlib
import json
import math
import time

from confluent_kafka import Producer

from servers.process import Repeater

PARTITIONS = 6


def now():
    return time.time() * 1000


class Timeline:
    """Numbers that only rise. One lies between the last acknowledged and the last sent."""

    def __init__(self):
        self.sent, self.acknowledged = (collections.defaultdict(lambda: [(0, 0)]) for _ in range(2))

    def allows(self, key, number, began, read):
        def by(events, moment):
            return events[key][bisect.bisect(events[key], (moment, math.inf)) - 1][1]

        return by(self.acknowledged, began) <= number <= by(self.sent, read + 1)


class Feeder:
    def __init__(self, kafka, topic):
        self.producer = Producer(kafka.config | {"enable.idempotence": True, "reconnect.backoff.max.ms": 200})
        self.topic, self.count, self.ends = topic, 0, Timeline()
        self.delivered = [0] * PARTITIONS
        self.repeater = Repeater(self.feed, 0.05)

    def feed(self):
        offsets, self.count = range(self.count, self.count + 10), self.count + 10
        for partition in range(PARTITIONS):
            self.ends.sent[partition].append((now(), self.count))
            for offset in offsets:
                value = json.dumps({"place": f"{partition}:{offset}", "text": "x" * 200})
                self.producer.produce(self.topic, value, None, partition, self.note_delivery)
        self.producer.poll(0)
        for partition, end in enumerate(self.delivered):
            self.ends.acknowledged[partition].append((now(), end))

    def note_delivery(self, error, record):
        if not error:
            self.delivered[record.partition()] = record.offset() + 1


class Consumers:
    """Each group follows a hundred records behind the feeder, and goes on after any failure."""

    def __init__(self, feeder, writers):
        self.offsets = Timeline()
        self.repeaters = [
            Repeater(lambda group=group, write=write: self.commit(feeder, group, write), 0.3)
            for group, write in writers.items()
        ]

    def commit(self, feeder, group, write):
        offsets = [max(0, end - 100) for end in feeder.delivered]
        for partition, offset in enumerate(offsets):
            self.offsets.sent[group, partition].append((now(), offset))
        with contextlib.suppress(Exception):
            write(offsets)
            for partition, offset in enumerate(offsets):
                self.offsets.acknowledged[group, partition].append((now(), offset))
