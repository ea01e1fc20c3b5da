"""Redis and ZooKeeper, from Debian's binaries."""

import shutil
import socket

from servers.process import HOST, Server, free_port, java


class Redis(Server):
    def __init__(self, sandbox, password=None, tls=False, durable=False):
        folder, port = sandbox.folder("redis"), free_port()
        # One binary serves under several names; Debian's redis-tools ships it as redis-check-rdb.
        binary = folder / "redis-server"
        binary.symlink_to(shutil.which("redis-server") or shutil.which("redis-check-rdb"))
        command = [str(binary), "--bind", HOST, "--port", str(port), "--save", ""]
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


class ZooKeeper(Server):
    def __init__(self, sandbox, quick=True):
        folder, port = sandbox.folder("zookeeper"), free_port()
        config = folder / "zoo.cfg"
        config.write_text(
            f"dataDir={folder}\nclientPortAddress={HOST}\nclientPort={port}\n"
            "admin.enableServer=false\nforceSync=no\npreAllocSize=1024\nmaxClientCnxns=0\n"
        )
        main = "org.apache.zookeeper.server.ZooKeeperServerMain"
        command = java("-Xmx1g", "-cp", "/usr/share/java/zookeeper.jar", main, str(config), quick=quick)
        super().__init__(folder, command, port)
        sandbox.launch(self).wait_ready()

    def answers(self):
        try:
            with socket.create_connection((HOST, self.port), timeout=1) as probe:
                probe.sendall(b"srvr")
                return b"Mode:" in probe.makefile("rb").read()
        except OSError:
            return False
