"""Apache Kafka in KRaft mode. Broker 1 is also the controller, so faults go to the others."""

import base64
import contextlib
import subprocess
import uuid

from confluent_kafka import Consumer, KafkaException, TopicPartition
from confluent_kafka.admin import AdminClient, NewTopic

from servers.process import HOST, ROOT, Server, free_port, java, wait_until
from servers.relay import Relay

CLASSPATH = ["-cp", str(ROOT / ".deps/kafka/*"), "-Dorg.slf4j.simpleLogger.defaultLogLevel=warn"]
SCRAM_USER, SCRAM_PASSWORD = "tidemark", "scram-s3cret"


def apache_tool(name):
    return java(*CLASSPATH, f"org.apache.kafka.tools.{name}", quick=False)


CONSUMER_GROUPS = apache_tool("consumer.group.ConsumerGroupCommand")


class Kafka:
    def __init__(self, sandbox, brokers=1, secure=False, relay_delay=None, quick=True):
        self.brokers = {}
        self.secure_address = self.relay = None
        cluster_id = base64.urlsafe_b64encode(b"\0" + uuid.uuid4().bytes[1:]).decode().rstrip("=")
        controller = f"{HOST}:{free_port()}"
        for node in range(1, brokers + 1):
            folder, port = sandbox.folder(f"kafka{node}"), free_port()
            listeners = {"PLAINTEXT": f"{HOST}:{port}"}
            advertised = dict(listeners)
            settings = {
                "node.id": node,
                "process.roles": "broker,controller" if node == 1 else "broker",
                "controller.quorum.voters": f"1@{controller}",
                "controller.listener.names": "CONTROLLER",
                "listener.security.protocol.map": "CONTROLLER:PLAINTEXT,PLAINTEXT:PLAINTEXT,"
                "RELAYED:PLAINTEXT,SASL_SSL:SASL_SSL",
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
            }
            if node == 1:
                listeners["CONTROLLER"] = controller
            if relay_delay is not None:
                target = free_port()
                self.relay = Relay(target, relay_delay)
                listeners["RELAYED"], advertised["RELAYED"] = f"{HOST}:{target}", self.relay.address
            if secure:
                secure_port = free_port()
                self.secure_address = advertised["SASL_SSL"] = f"localhost:{secure_port}"
                listeners["SASL_SSL"] = f"{HOST}:{secure_port}"
                settings |= self._scram_over_tls(sandbox, folder)
            for name, table in (("listeners", listeners), ("advertised.listeners", advertised)):
                settings[name] = ",".join(f"{kind}://{address}" for kind, address in table.items())
            config = folder / "server.properties"
            config.write_text("".join(f"{name}={value}\n" for name, value in settings.items()))
            scram = ["--add-scram", f"SCRAM-SHA-512=[name={SCRAM_USER},password={SCRAM_PASSWORD}]"]
            subprocess.run(
                java(*CLASSPATH, "kafka.tools.StorageTool", "format", "-t", cluster_id, "-c", config)
                + (scram if secure else []),
                check=True,
                stdout=subprocess.DEVNULL,
            )
            heap = "-Xmx1g" if quick else "-Xmx4g"
            command = java(heap, *CLASSPATH, "kafka.Kafka", str(config), quick=quick)
            self.brokers[node] = sandbox.launch(Server(folder, command, port))
        self.address = ",".join(broker.address for broker in self.brokers.values())
        for broker in self.brokers.values():
            broker.wait_ready()
        self.config = {"bootstrap.servers": self.address, "log_level": 0}
        self.admin = AdminClient(self.config)
        wait_until(self._coordinates, "the group coordinator")

    @staticmethod
    def _scram_over_tls(sandbox, folder):
        certificate, key = sandbox.certificate()
        keystore = folder / "keystore.pem"
        keystore.write_text(key.read_text() + certificate.read_text())
        return {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": keystore,
            "sasl.enabled.mechanisms": "SCRAM-SHA-512",
            "listener.name.sasl_ssl.scram-sha-512.sasl.jaas.config": "org.apache.kafka.common."
            "security.scram.ScramLoginModule required;",
        }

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
