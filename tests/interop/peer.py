"""Serves the test binary: one JSON request a line in, one JSON reply a line out.

Servers start when they are first named, and stop when standard input closes.
"""

import contextlib
import functools
import itertools
import json
import logging
import os
import pty
import subprocess
import sys
import threading
import traceback

from confluent_kafka import (
    ConsumerGroupTopicPartitions,
    ElectionType,
    KafkaException,
    Producer,
    TopicPartition,
)
from confluent_kafka.admin import NewPartitions, NewTopic
from kazoo.client import KazooClient
from kazoo.security import make_acl, make_digest_acl

from interop import prometheus
from servers.access import JumpHost, Keychain
from servers.brokers import CONSUMER_GROUPS, Kafka
from servers.databases import SQL_PASSWORD, MariaDb, PostgreSql, Sqlite
from servers.process import Sandbox, wait_until
from servers.relay import Relay
from servers.secured import PASSWORD, SecuredKafka
from servers.stores import Ensemble, Redis, RedisCluster, RedisSentinel, ZooKeeper

REDIS_PASSWORD = "redis/s3cret"


def as_bytes(text):
    """Bytes travel as Latin-1 text, so that any of them fits in JSON."""
    return None if text is None else text.encode("latin-1")


SERVERS = {
    "other_kafka": Kafka,
    "redis": Redis,
    "secure_redis": functools.partial(Redis, password=REDIS_PASSWORD, tls=True),
    "redis_cluster": RedisCluster,
    "sentinel": RedisSentinel,
    "zookeeper": ZooKeeper,
    "ensemble": Ensemble,
    "sqlite": Sqlite,
    "postgresql": PostgreSql,
    "mariadb": MariaDb,
    "jump_host": JumpHost,
    "keychain": Keychain,
}


class Peer:
    def __init__(self, sandbox):
        self.sandbox, self.members, self.relays, self.transactions = sandbox, {}, {}, {}
        self.cluster_options = {}

    @functools.cached_property
    def kafka(self):
        secure = self.cluster_options.pop("secure", False)
        return SecuredKafka(self.sandbox) if secure else Kafka(self.sandbox, **self.cluster_options)

    def __getattr__(self, name):
        setattr(self, name, SERVERS[name](self.sandbox))
        return getattr(self, name)

    # Servers

    def use_cluster(self, **options):
        self.cluster_options = options

    def address(self, server):
        return getattr(self, server).address

    def prometheus(self, url, queries):
        return prometheus.scrape(self.sandbox, url, queries)

    def secrets(self):
        return {
            "ca": str(self.sandbox.certificate()[0]),
            "redisPort": self.secure_redis.tls_port,
            "redisPassword": REDIS_PASSWORD,
            "sqlPassword": SQL_PASSWORD,
        }

    def secured(self):
        kafka = self.kafka
        facts = {
            "password": PASSWORD,
            "folder": kafka.folder,
            "issuer": kafka.issuer.url,
            "key": self.sandbox.certificate()[1],
        }
        facts |= {"krb5": kafka.kdc.config, "keytab": kafka.kdc.keytab}
        return kafka.listeners | {name: str(value) for name, value in facts.items()}

    def ask(self, server, name, arguments=()):
        """An attribute of a server, or what one of its methods returns."""
        found = getattr(getattr(self, server), name)
        return found(*arguments) if callable(found) else found

    def at_terminal(self, command, answers):
        """What a command shows on a terminal where each prompt gets the next answer."""
        terminal, theirs = pty.openpty()
        process = subprocess.Popen(["setsid", "--ctty", *command], stdin=theirs, stdout=theirs, stderr=theirs)
        os.close(theirs)
        shown = b""
        with contextlib.suppress(OSError):
            while text := os.read(terminal, 4096):
                shown += text
                if answers and text.endswith(b": "):
                    os.write(terminal, answers.pop(0).encode() + b"\n")
        process.wait()
        return shown.decode()

    def control(self, server, action):
        """`server` is a name or a broker's ID; `action` is kill, stop, start, freeze or thaw."""
        getattr(self.kafka.brokers[server] if isinstance(server, int) else getattr(self, server), action)()

    def relay(self, server):
        if server not in self.relays:
            self.relays[server] = self.kafka.relay if server == "kafka" else Relay(getattr(self, server).port)
        return self.relays[server].address

    def cut(self, server, trigger, deliver):
        self.relays[server].cut_at(as_bytes(trigger), deliver)

    def was_cut(self, server):
        return self.relays[server].trigger is None

    # Kafka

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

    def keep_running(self, name, step, finish=lambda: None):
        stopping = threading.Event()

        def loop():
            while not stopping.wait(0.05):
                step()
            finish()

        self.members[name] = (stopping, threading.Thread(target=loop, daemon=True))
        self.members[name][1].start()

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

    def leave(self, group):
        stopping, thread = self.members.pop(group)
        stopping.set()
        thread.join()

    def keep_calling(self, name, requests):
        """Plays a running job: makes these requests in turn, over and over, until `leave`."""
        turns = itertools.cycle(requests)
        self.keep_running(name, lambda: self.serve(dict(next(turns))))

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

    # Redis and ZooKeeper

    def redis_cli(self, arguments, server="redis"):
        login = ["-a", REDIS_PASSWORD, "--no-auth-warning"] if server == "secure_redis" else []
        command = ["redis-cli", "-p", str(getattr(self, server).port), "-c", *login, *arguments]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()

    @contextlib.contextmanager
    def kazoo(self, login=None, server="zookeeper"):
        client = KazooClient(self.address(server), auth_data=[("digest", login)] if login else None)
        client.start(30)
        yield client
        client.stop()
        client.close()

    def zk_set(self, nodes, login=None, world=None):
        """With `login`, new nodes belong to it; with `world`, anyone has just those permissions."""
        acl = [make_digest_acl(*login.split(":"), all=True)] if login else None
        acl = [make_acl("world", "anyone", **dict.fromkeys(world, True))] if world else acl
        with self.kazoo(login) as client:
            for path, value in nodes.items():
                if client.exists(path):
                    client.set(path, as_bytes(value))
                else:
                    client.ensure_path(path.rpartition("/")[0] or "/")
                    client.create(path, as_bytes(value), acl=acl)

    def zk_set_member(self, path, topic, partition, offset):
        offsets = json.loads(self.zk_get([path])[0] or "{}")
        offsets.setdefault(topic, {})[str(partition)] = offset
        self.zk_set({path: json.dumps(offsets, indent=1)})

    def zk_get(self, paths, login=None, server="zookeeper"):
        with self.kazoo(login, server) as client:
            return [client.get(path)[0].decode("latin-1") if client.exists(path) else None for path in paths]

    def zk_acl(self, path, login=None):
        with self.kazoo(login) as client:
            return repr(client.get_acls(path)[0])

    def zk_children(self, path):
        with self.kazoo() as client:
            return sorted(client.get_children(path))

    def serve(self, request):
        return getattr(self, request.pop("call"))(**request)


def main():
    logging.getLogger("kazoo").setLevel(logging.CRITICAL)
    with Sandbox() as sandbox:
        peer = Peer(sandbox)
        for line in sys.stdin:
            try:
                reply = {"result": peer.serve(json.loads(line))}
            except Exception:
                reply = {"error": traceback.format_exc()}
            print(json.dumps(reply), flush=True)
    os._exit(0)  # clients of the dead servers would wait for them


main()
