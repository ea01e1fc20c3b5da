"""Redis and ZooKeeper, from Debian's binaries."""

import shutil
import socket
import subprocess

from servers.process import HOST, Server, free_port, java, wait_until


class Redis(Server):
    def __init__(self, sandbox, password=None, tls=False, durable=False, config=None):
        """`config` is the text of a configuration file; one that monitors a primary makes a Sentinel."""
        folder, port = sandbox.folder("redis"), free_port()
        # One binary serves under several names; Debian's redis-tools ships it as redis-check-rdb.
        binary = folder / "redis-server"
        binary.symlink_to(shutil.which("redis-server") or shutil.which("redis-check-rdb"))
        (folder / "redis.conf").write_text(config or "")
        command = [str(binary), "redis.conf", "--bind", HOST, "--port", str(port)]
        command += ["--sentinel"] if "sentinel monitor" in (config or "") else ["--save", ""]
        if password:
            command += ["--requirepass", password]
        if durable:
            command += ["--appendonly", "yes", "--appendfsync", "no"]  # outlasts a kill, not a power cut
        if tls:
            self.tls_port = free_port()
            certificate, key = sandbox.certificate()
            command += ["--tls-port", str(self.tls_port), "--tls-auth-clients", "no"]
            command += ["--tls-cert-file", str(certificate), "--tls-key-file", str(key)]
        super().__init__(folder, command, port)
        sandbox.launch(self).wait_ready()

    def cli(self, *arguments):
        command = ["redis-cli", "-p", str(self.port), *map(str, arguments)]
        return subprocess.run(command, capture_output=True, text=True, check=True).stdout.strip()


class RedisCluster:
    def __init__(self, sandbox):
        self.nodes = [
            Redis(sandbox, config=f"cluster-enabled yes\ncluster-port {free_port()}") for _ in range(3)
        ]
        self.address, self.port = self.nodes[0].address, self.nodes[0].port
        self.nodes[0].cli("--cluster", "create", *(node.address for node in self.nodes), "--cluster-yes")
        wait_until(
            lambda: all("cluster_state:ok" in node.cli("CLUSTER", "INFO") for node in self.nodes), "a cluster"
        )


class RedisSentinel:
    """Watches a primary called `jobs`, which has one replica."""

    def __init__(self, sandbox):
        self.primary = Redis(sandbox, config="repl-diskless-sync-delay 0")
        self.replica = Redis(sandbox, config=f"replicaof {HOST} {self.primary.port}")
        wait_until(lambda: "master_link_status:up" in self.replica.cli("INFO"), "a replica")
        watching = (
            f"sentinel monitor jobs {HOST} {self.primary.port} 1\nsentinel down-after-milliseconds jobs 1000"
        )
        self.sentinel = Redis(sandbox, config=watching + "\nsentinel failover-timeout jobs 3000")
        self.address = self.sentinel.address
        wait_until(lambda: "\nok\n" in self.sentinel.cli("SENTINEL", "replicas", "jobs"), "the Sentinel")

    @property
    def port(self):
        return int(self.sentinel.cli("SENTINEL", "get-master-addr-by-name", "jobs").split()[1])

    def kill(self):
        """Once the replica has every write."""
        self.primary.cli("SET", "last", 1)
        wait_until(lambda: self.replica.cli("GET", "last"), "the replica")
        self.primary.kill()


class ZooKeeper(Server):
    def __init__(self, sandbox, quick=True, member=None, peers=""):
        folder, port = sandbox.folder("zookeeper"), free_port()
        config = folder / "zoo.cfg"
        config.write_text(
            f"dataDir={folder}\nclientPortAddress={HOST}\nclientPort={port}\n"
            f"admin.enableServer=false\nforceSync=no\npreAllocSize=1024\nmaxClientCnxns=0\n{peers}"
        )
        (folder / "myid").write_text(str(member or 0))
        main = "org.apache.zookeeper.server." + ("quorum.QuorumPeerMain" if member else "ZooKeeperServerMain")
        command = java("-Xmx1g", "-cp", "/usr/share/java/zookeeper.jar", main, str(config), quick=quick)
        super().__init__(folder, command, port)
        sandbox.launch(self)
        if not member:
            self.wait_ready()

    def answers(self):
        return bool(self.mode())

    def mode(self):
        return self.ask("srvr").partition("Mode: ")[2].partition("\n")[0]

    def ask(self, word):
        try:
            with socket.create_connection((HOST, self.port), timeout=1) as probe:
                probe.sendall(word.encode())
                return probe.makefile().read()
        except OSError:
            return ""


class Ensemble:
    """Three servers whose sessions can be as short as half a second."""

    def __init__(self, sandbox):
        peers = "".join(f"server.{n}={HOST}:{free_port()}:{free_port()}\n" for n in (1, 2, 3))
        peers += "tickTime=250\ninitLimit=80\nsyncLimit=20\nmaxSessionTimeout=30000\n"
        peers += "4lw.commands.whitelist=srvr,dump\n"
        self.members = [ZooKeeper(sandbox, member=n, peers=peers) for n in (1, 2, 3)]
        self.address = ",".join(member.address for member in self.members)
        for member in self.members:
            member.wait_ready()

    def sessions(self):
        """As the leader counts them."""
        leader = next(member for member in self.members if member.mode() == "leader")
        return leader.ask("dump").count("\t0x")

    def kill(self):
        next(member for member in self.members if member.mode() == "leader").kill()
