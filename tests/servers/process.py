"""A server process with its own folder and port, which never outlives its owner."""

import contextlib
import os
import signal
import socket
import subprocess
import sys
import tempfile
import threading
import time
from pathlib import Path

ROOT = Path(__file__).resolve().parents[2]
CLI = str(ROOT / "build/bin/tidemark-cli")
HOST = "127.0.0.1"
# The kernel kills the child even when its owner dies by SIGKILL.
DIES_WITH_PARENT = ["setpriv", "--pdeathsig", "KILL"]
_handed_out = set()


def free_port():
    while True:
        with socket.socket() as probe:
            probe.bind((HOST, 0))
            port = probe.getsockname()[1]
        if port not in _handed_out:
            _handed_out.add(port)
            return port


def wait_until(condition, what, seconds=90):
    deadline = time.monotonic() + seconds
    while not (result := condition()):
        if time.monotonic() > deadline:
            raise TimeoutError(f"gave up waiting for {what}")
        time.sleep(0.05)
    return result


def java(*arguments, quick=True):
    """Quick trades peak speed for start-up time."""
    tuning = ["-XX:TieredStopAtLevel=1", "-XX:+UseSerialGC"] if quick else []
    return ["java", "-XX:-UsePerfData", *tuning, *arguments]


class Repeater:
    """Calls `step` on a thread of its own, with a pause before each call, until it is stopped."""

    def __init__(self, step, seconds):
        def repeat():
            while not self.stopping.wait(seconds):
                step()

        self.stopping, self.thread = threading.Event(), threading.Thread(target=repeat, daemon=True)
        self.thread.start()

    def stop(self):
        self.stopping.set()
        self.thread.join()


class Server:
    def __init__(self, folder, command, port):
        self.folder, self.command, self.port = folder, command, port
        self.address = f"{HOST}:{port}"
        self.process = None

    def launch(self):
        with open(self.folder / "server.log", "ab") as log:
            self.process = subprocess.Popen(
                DIES_WITH_PARENT + self.command,
                cwd=self.folder,
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                start_new_session=True,
            )

    def answers(self):
        with socket.socket() as probe:
            return probe.connect_ex((HOST, self.port)) == 0

    def wait_ready(self):
        def ready():
            if self.process.poll() is not None:
                log = (self.folder / "server.log").read_text(errors="replace")
                raise RuntimeError(f"{self.folder.name} exited:\n{log[-3000:]}")
            return self.answers()

        wait_until(ready, self.folder.name)

    def start(self):
        self.launch()
        self.wait_ready()

    def stop(self):
        self.process.terminate()
        self.process.wait()

    def kill(self):
        if self.process:
            self.process.kill()
            self.process.wait()

    def freeze(self):
        self.process.send_signal(signal.SIGSTOP)

    def thaw(self):
        self.process.send_signal(signal.SIGCONT)


class Sandbox(contextlib.ExitStack):
    """Owns servers and their folders; leaving it, or a signal, removes them all."""

    def __init__(self):
        super().__init__()
        self.root = Path(self.enter_context(tempfile.TemporaryDirectory(prefix="tidemark-")))
        for number in (signal.SIGINT, signal.SIGTERM, signal.SIGHUP):
            signal.signal(number, lambda number, _: sys.exit(128 + number))

    def folder(self, name):
        return Path(tempfile.mkdtemp(prefix=name + "-", dir=self.root))

    def isolate_settings(self):
        """Keeps this process's children away from the user's profiles, journal and keychain."""
        os.environ["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"
        os.environ |= {f"XDG_{kind}_HOME": str(self.folder(kind)) for kind in ("CONFIG", "DATA")}

    def screen(self):
        """Starts Xvfb, and gives the environment for a window on it."""
        command = [*DIES_WITH_PARENT, "Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"]
        server = subprocess.Popen(command, stdout=subprocess.PIPE, stderr=subprocess.DEVNULL)
        self.callback(server.terminate)
        return os.environ | {"DISPLAY": f":{int(server.stdout.readline())}", "QT_QPA_PLATFORM": "xcb"}

    def hand_over(self, folder):
        """For a server that refuses to run as root: gives it its folder, and the start of its command."""
        if os.geteuid() != 0:
            return []
        self.root.chmod(0o711)
        subprocess.run(["chown", "-R", "65534:65534", folder], check=True)
        return [*DIES_WITH_PARENT, "--reuid=65534", "--regid=65534", "--clear-groups"]

    def launch(self, server):
        self.callback(server.kill)
        server.launch()
        return server

    def certificate(self):
        """A self-signed certificate for two names, so that 127.0.0.1 fails the name check."""
        certificate, key = self.root / "cert.pem", self.root / "key.pem"
        if not certificate.exists():
            subprocess.run(
                ["openssl", "req", "-x509", "-newkey", "rsa:2048", "-nodes", "-days", "2"]
                + ["-subj", "/CN=localhost", "-addext", "subjectAltName=DNS:localhost,DNS:inside.invalid"]
                + ["-keyout", key, "-out", certificate],
                check=True,
                capture_output=True,
            )
        return certificate, key
