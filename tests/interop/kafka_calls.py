"""What the peer does on Kafka, with confluent-kafka and Apache's tools."""

import contextlib
import subprocess

from confluent_kafka import (
    ConsumerGroupTopicPartitions,
    ElectionType,
    KafkaException,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import NewPartitions, NewTopic

from interop.wire import as_bytes
from servers.brokers import CONSUMER_GROUPS
from servers.process import wait_until


class KafkaCalls:
    def create_topic(self, topic, partitions=1, records=0, on="kafka", **options):
        getattr(self, on).create_topics({topic: partitions}, **options)
        for partition in range(partitions if records else 0):
            self.produce(topic, records, partition, on=on)

    def delete_topic(self, topic):
        self.kafka.admin.delete_topics([topic])[topic].result()
        wait_until(lambda: topic not in self.topics(), "the topic to go")

        def name_is_free():  # ZooKeeper lets go of it after the brokers have
            return not self.kafka.admin.create_topics([NewTopic(topic, 1, 1)], validate_only=True)[
                topic
            ].exception()

        wait_until(name_is_free, "the topic's name")

    def add_partitions(self, topic, total):
        self.kafka.admin.create_partitions([NewPartitions(topic, total)])[topic].result()
        wait_until(lambda: len(self.kafka.admin.list_topics().topics[topic].partitions) == total, topic)

    def topics(self):
        return sorted(self.kafka.admin.list_topics(timeout=10).topics)

    def groups(self):
        return sorted(group.group_id for group in self.kafka.admin.list_consumer_groups().result().valid)

    def produce(
        self, topic, records, partition=0, transaction=None, on="kafka", codec="none", first_time=None
    ):
        """`records` is a count, or a list of {key, value, headers, timestamp, partition}.

        A count with `first_time` makes records one second apart. `transaction` is commit, abort or open.
        """
        if isinstance(records, int):
            times = [first_time + 1000 * n if first_time else 0 for n in range(records)]
            records = [{"value": f"v{n}", "timestamp": time} for n, time in enumerate(times)]
        settings = {"compression.type": codec, "message.max.bytes": 32 << 20, "enable.idempotence": False}
        settings |= {
            "reconnect.backoff.ms": 1,
            "max.in.flight": 1,
            "queue.buffering.max.messages": 0,
            "partitioner": "murmur2_random",
        }
        if transaction:
            settings |= {"transactional.id": f"{topic}-{len(self.transactions)}", "enable.idempotence": True}
        producer, failures = Producer(getattr(self, on).config | settings), []
        if transaction:
            producer.init_transactions(60)
            producer.begin_transaction()
        for record in records:
            headers = [(name, as_bytes(value)) for name, value in record.get("headers", [])]
            producer.produce(
                topic,
                as_bytes(record.get("value")),
                as_bytes(record.get("key")),
                record.get("partition", partition),
                timestamp=record.get("timestamp", 0),
                headers=headers,
                on_delivery=lambda error, _: error and failures.append(error),
            )
        assert producer.flush(60) == 0 and not failures, failures
        if transaction == "open":
            self.transactions[topic] = producer
        elif transaction:
            before = self.end(topic, partition)
            getattr(producer, f"{transaction}_transaction")(60)
            wait_until(lambda: self.end(topic, partition) > before, "the marker")

    def end(self, topic, partition=0):
        return self.kafka.high_watermark(topic, partition)

    def trim(self, topic, offset, partition=0):
        self.kafka.trim(topic, partition, offset)

    def commit(self, group, topic, offsets, metadata=None, epoch=None):
        """`offsets` is indexed by partition; null skips one."""
        extras = ({"metadata": metadata} if metadata else {}) | (
            {"leader_epoch": epoch} if epoch is not None else {}
        )
        commits = [TopicPartition(topic, p, o, **extras) for p, o in enumerate(offsets) if o is not None]
        request = [ConsumerGroupTopicPartitions(group, commits)]

        def accepted():  # a coordinator that has just moved refuses for a moment
            with contextlib.suppress(KafkaException):
                result = self.kafka.admin.alter_consumer_group_offsets(request)[group].result()
                return not any(entry.error for entry in result.topic_partitions)

        wait_until(accepted, f"a commit for {group}", 60)

    def committed(self, group, topic, partitions, on="kafka"):
        with contextlib.closing(getattr(self, on).consumer(group)) as consumer:
            found = consumer.committed([TopicPartition(topic, p) for p in range(partitions)], timeout=30)
        return [
            {"offset": c.offset if c.offset >= 0 else None, "metadata": c.metadata, "epoch": c.leader_epoch}
            for c in found
        ]

    def coordinator(self, group):
        return self.kafka.admin.describe_consumer_groups([group])[group].result().coordinator.id

    def elect_preferred_leaders(self):
        with contextlib.suppress(KafkaException):
            self.kafka.admin.elect_leaders(ElectionType.PREFERRED).result()

    def join(self, group, topic, protocol="classic"):
        """A member that owns every partition and commits nothing."""
        consumer = self.kafka.consumer(group, **{"group.protocol": protocol, "client.id": f"{group}-client"})
        consumer.subscribe([topic])
        wait_until(lambda: (consumer.poll(0.05), consumer.assignment())[1], "an assignment")
        self.keep_running(group, lambda: consumer.poll(0), consumer.close)

    def keep_up(self, group, topic):
        """Produces to partition 0 and commits its end, over and over."""
        producer = Producer(self.kafka.config | {"linger.ms": 0})

        def step():
            for _ in range(20):
                producer.produce(
                    topic, b"", on_delivery=lambda _, r: self.commit(group, topic, [r.offset() + 1])
                )
                producer.flush()

        self.keep_running(group, step)

    def apache(self, arguments):
        command = [*CONSUMER_GROUPS, "--bootstrap-server", self.kafka.address, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout

    def serialized(self):
        from interop import serializers  # slow to import

        url, secure_port = serializers.start_registry(self.sandbox.certificate())
        records = serializers.serialize(url, self.sandbox.folder("protobuf"))
        return {"url": url, "securePort": secure_port} | {
            name: value.decode("latin-1") for name, value in records.items()
        }
