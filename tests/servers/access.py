"""A jump host and a keychain."""

import getpass
import os
import subprocess

from servers.process import HOST, ROOT, Server, free_port, wait_until


class JumpHost(Server):
    """An sshd that alone resolves inside.invalid. `bin/ssh` is the system's, with a configuration that has
    the aliases `bastion` and `stranger`, whose key is refused."""

    def __init__(self, sandbox):
        folder, port = sandbox.folder("sshd"), free_port()
        home = sandbox.folder("ssh")
        for key in (folder / "host", home / "bastion", home / "stranger"):
            subprocess.run(["ssh-keygen", "-q", "-t", "ed25519", "-N", "", "-f", key], check=True)
        (folder / "authorized").write_text((home / "bastion.pub").read_text())
        (folder / "sshd").write_bytes((ROOT / ".deps/openssh-server/usr/sbin/sshd").read_bytes())
        (folder / "sshd").chmod(0o700)
        (folder / "hosts").write_text(f"{HOST} inside.invalid localhost\n")
        (folder / "config").write_text(
            f"ListenAddress {HOST}:{port}\nHostKey {folder}/host\nAuthorizedKeysFile {folder}/authorized\n"
            "PidFile none\nStrictModes no\nPasswordAuthentication no\nKbdInteractiveAuthentication no\n"
        )
        (home / "known").write_text(f"[{HOST}]:{port} {(folder / 'host.pub').read_text()}")
        user = "nobody" if os.geteuid() == 0 else getpass.getuser()
        (home / "config").write_text(
            f"HostName {HOST}\nPort {port}\nUser {user}\nIdentityFile {home}/%n\nIdentitiesOnly yes\n"
            f"UserKnownHostsFile {home}/known\n"
            f"ControlMaster auto\nControlPersist 1h\nControlPath {home}/master\n"
        )
        (home / "ssh").write_text(f'#!/bin/sh\nexec /usr/bin/ssh -F {home}/config "$@"\n')
        (home / "ssh").chmod(0o700)
        self.bin = str(home)
        resolver = ["env", "LD_PRELOAD=libnss_wrapper.so", f"NSS_WRAPPER_HOSTS={folder}/hosts"]
        super().__init__(
            folder,
            [*sandbox.hand_over(folder), *resolver, f"{folder}/sshd", "-De", "-f", f"{folder}/config"],
            port,
        )
        sandbox.launch(self).wait_ready()


class Keychain:
    """GNOME's, unlocked, on a session bus of its own."""

    def __init__(self, sandbox):
        folder = sandbox.folder("keychain")
        self.address = f"unix:path={folder}/bus"
        self.environment = {
            "PATH": os.environ["PATH"],
            "HOME": str(folder),
            "XDG_RUNTIME_DIR": str(folder),
            "DBUS_SESSION_BUS_ADDRESS": self.address,
        }
        (folder / "bus.conf").write_text(
            f'<busconfig><listen>{self.address}</listen><policy context="default">'
            '<allow own="*"/>'
            '<allow send_destination="*"/><allow receive_sender="*"/></policy></busconfig>'
        )
        sandbox.launch(Server(folder, ["dbus-daemon", "--nofork", f"--config-file={folder}/bus.conf"], 0))
        wait_until((folder / "bus").exists, "the bus")
        (folder / "password").write_text("login")
        daemon = f"exec {ROOT}/.deps/gnome-keyring/usr/bin/gnome-keyring-daemon"
        daemon += " --foreground --unlock --components=secrets <password"
        sandbox.launch(
            Server(
                folder,
                ["env", "-i", *(f"{k}={v}" for k, v in self.environment.items()), "sh", "-c", daemon],
                0,
            )
        )
        store = ["secret-tool", "store", "--label=probe", "probe", "1"]
        wait_until(
            lambda: (
                subprocess.run(store, input=b"x", env=self.environment, capture_output=True).returncode == 0
            ),
            "the keychain",
        )

    def lookup(self, user):
        return subprocess.run(
            ["secret-tool", "lookup", "user", user], env=self.environment, capture_output=True, text=True
        ).stdout
