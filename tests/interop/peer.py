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
import traceback

from interop import prometheus
from interop.kafka_calls import KafkaCalls
from interop.store_calls import REDIS_PASSWORD, StoreCalls
from interop.wire import as_bytes
from servers.access import JumpHost, Keychain
from servers.brokers import Kafka
from servers.databases import SQL_PASSWORD, MariaDb, PostgreSql, Sqlite
from servers.process import Repeater, Sandbox
from servers.relay import Relay
from servers.secured import PASSWORD, SecuredKafka
from servers.stores import Ensemble, Redis, RedisCluster, RedisSentinel, ZooKeeper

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


class Peer(KafkaCalls, StoreCalls):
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

    def keep_running(self, name, step, finish=lambda: None):
        self.members[name] = (Repeater(step, 0.05), finish)

    def leave(self, group):
        repeater, finish = self.members.pop(group)
        repeater.stop()
        finish()

    def keep_calling(self, name, requests):
        """Plays a running job: makes these requests in turn, over and over, until `leave`."""
        turns = itertools.cycle(requests)
        self.keep_running(name, lambda: self.serve(dict(next(turns))))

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
