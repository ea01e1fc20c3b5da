"""What the peer does on Redis and ZooKeeper, with redis-cli and kazoo."""

import contextlib
import json
import subprocess

from kazoo.client import KazooClient
from kazoo.security import make_acl, make_digest_acl

from interop.wire import as_bytes

REDIS_PASSWORD = "redis/s3cret"


class StoreCalls:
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
