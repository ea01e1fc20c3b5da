"""Apache Kafka. In KRaft mode, broker 1 is also the controller, so faults go to the others."""

import base64
import contextlib
import os
import subprocess
import uuid

from confluent_kafka import Consumer, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

from servers.process import HOST, ROOT, Server, free_port, java, wait_until
from servers.relay import Relay
from servers.stores import ZooKeeper

# The oldest that is supported; it needs ZooKeeper. TIDEMARK_KAFKA=2.8 runs a suite against it.
OLDEST = "2.8"
# 4.3 and 4.4.0 can drop a transaction's markers when a broker restarts (KAFKA-20734), and it then hangs.
SAFE_TO_KILL = "4.2"
VERSION = os.environ.get("TIDEMARK_KAFKA")


def classpath(version=None):
    jars = ROOT / ".deps" / (f"kafka-{version}" if version else "kafka")
    return ["-cp", f"{jars}/*", "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]


def apache_tool(name):
    return java(*classpath(), f"org.apache.kafka.tools.{name}", quick=False)


CONSUMER_GROUPS = apache_tool("consumer.group.ConsumerGroupCommand")


class Kafka:
    def __init__(self, sandbox, brokers=1, relay_delay=None, quick=True, version=VERSION, **extras):
        """`extras`: `listeners` as {name: (protocol, host)}, `settings`, `java_flags`, `format_flags`."""
        self.brokers, self.listeners, self.relay = {}, {}, None
        cluster_id = base64.urlsafe_b64encode(b"\0" + uuid.uuid4().bytes[1:]).decode().rstrip("=")
        controller = ZooKeeper(sandbox).address if version == OLDEST else f"{HOST}:{free_port()}"
        for node in range(1, brokers + 1):
            folder = sandbox.folder(f"kafka{node}")
            kinds = {"PLAINTEXT": ("PLAINTEXT", HOST)} | extras.get("listeners", {})
            kinds |= {"RELAYED": ("PLAINTEXT", HOST)} if relay_delay is not None else {}
            ports = {name: free_port() for name in kinds}
            listeners = {name: f"{HOST}:{port}" for name, port in ports.items()}
            self.listeners = {name: f"{host}:{ports[name]}" for name, (_, host) in kinds.items()}
            if relay_delay is not None:
                self.relay = Relay(ports["RELAYED"], relay_delay)
                self.listeners["RELAYED"] = self.relay.address
            protocols = [f"{name}:{protocol}" for name, (protocol, _) in kinds.items()]
            settings = {
                "listener.security.protocol.map": ",".join([*protocols, "CONTROLLER:PLAINTEXT"]),
                "log.dirs": folder / "data",
                "offsets.topic.replication.factor": brokers,
                "offsets.topic.num.partitions": 6,
                "transaction.state.log.replication.factor": 1,
                "transaction.state.log.min.isr": 1,
                "transaction.state.log.num.partitions": 1,
                "group.initial.rebalance.delay.ms": 0,
                "group.min.session.timeout.ms": 500,
                "transaction.abort.timed.out.transaction.cleanup.interval.ms": 500,
                "log.cleaner.backoff.ms": 200,
                "log.index.size.max.bytes": 1 << 20,
                # Test records carry fixed timestamps from long ago.
                "log.retention.ms": -1,
                "message.max.bytes": 32 << 20,
            } | extras.get("settings", {})
            if version == OLDEST:
                settings |= {
                    "broker.id": node,
                    "zookeeper.connect": controller,
                    "zookeeper.session.timeout.ms": 6000,
                }
            else:
                settings |= {
                    "node.id": node,
                    "process.roles": "broker,controller" if node == 1 else "broker",
                    "controller.quorum.voters": f"1@{controller}",
                    "controller.listener.names": "CONTROLLER",
                }
                listeners |= {"CONTROLLER": controller} if node == 1 else {}
            for name, table in (("listeners", listeners), ("advertised.listeners", self.listeners)):
                settings[name] = ",".join(f"{kind}://{address}" for kind, address in table.items())
            config = folder / "server.properties"
            config.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
            flags = [*classpath(version), *extras.get("java_flags", [])]
            if version != OLDEST:
                formatting = ["format", "-t", cluster_id, "-c", config, *extras.get("format_flags", [])]
                subprocess.run(
                    java(*flags, "kafka.tools.StorageTool", *formatting),
                    check=True,
                    stdout=subprocess.DEVNULL,
                )
            command = java("-Xmx1g" if quick else "-Xmx4g", *flags, "kafka.Kafka", str(config), quick=quick)
            self.brokers[node] = sandbox.launch(Server(folder, command, ports["PLAINTEXT"]))
        self.address = ",".join(broker.address for broker in self.brokers.values())
        for broker in self.brokers.values():
            broker.wait_ready()
        self.config = {"bootstrap.servers": self.address, "log_level": 0}
        self.admin = AdminClient(self.config)
        wait_until(self._coordinates, "the group coordinator")

    def _coordinates(self):
        with contextlib.closing(self.consumer("warm-up")) as consumer, contextlib.suppress(KafkaException):
            return consumer.committed([TopicPartition("none", 0)], timeout=5)

    def consumer(self, group, **settings):
        defaults = {"group.id": group, "enable.auto.commit": False, "auto.offset.reset": "earliest"}
        return Consumer(self.config | defaults | {"fetch.wait.max.ms": 50} | settings)

    def create_topics(self, partitions_by_name, **options):
        if "replica_assignment" not in options:
            options["replication_factor"] = 1
        topics = [NewTopic(name, count, **options) for name, count in partitions_by_name.items()]
        for future in self.admin.create_topics(topics, request_timeout=120).values():
            future.result()
        with contextlib.closing(self.consumer("warm-up")) as consumer:
            for name, count in partitions_by_name.items():
                wait_until(lambda n=name, c=count: self._serves(consumer, n, c), f"topic {name}", 300)

    def _serves(self, consumer, topic, partitions):
        if topic not in consumer.list_topics(timeout=10).topics:
            return False
        with contextlib.suppress(KafkaException):
            wanted = [TopicPartition(topic, partition, 0) for partition in range(partitions)]
            return all(not found.error for found in consumer.offsets_for_times(wanted, timeout=2))

    def high_watermark(self, topic, partition=0):
        with contextlib.closing(
            self.consumer("warm-up", **{"isolation.level": "read_uncommitted"})
        ) as consumer:
            return consumer.get_watermark_offsets(TopicPartition(topic, partition), timeout=30)[1]

    def trim(self, topic, partition, offset):
        """Deletes the records before `offset`, as retention would."""
        for future in self.admin.delete_records([TopicPartition(topic, partition, offset)]).values():
            future.result()
