"""The fleet and the search over TLS, and through a jump host."""

import os
import shlex

from bench import fleet, logs
from bench.rig import LOG_TOPIC
from bench.timing import Contender, franz, race
from servers.access import JumpHost
from servers.process import free_port


def compare(rig, where, brokers, flags, wrap, kcat_flags=None):
    ours = fleet.ours(brokers)
    ours.command += flags
    theirs = Contender("franz-go's kadm.Lag", wrap([franz(rig.folder, "lag"), brokers]), fleet.from_words, 11)
    race(f"Fleet lag, {where}", rig.folder, ours, (theirs, None))
    loop = wrap([franz(rig.folder, "search"), brokers, LOG_TOPIC, logs.TEXT])
    peers = [Contender("a bare franz-go loop", loop, logs.lines)]
    if kcat_flags:
        peers.append(
            logs.pipeline("tuned kcat | grep", f"{logs.kcat(brokers, *kcat_flags)} | grep -F {logs.TEXT}", 3)
        )
    race(
        f"Logs, text search, {where}",
        rig.folder,
        logs.tail(brokers, "--grep", logs.TEXT, *flags),
        *((peer, None) for peer in peers),
    )


def tls(rig):
    assert rig.fleet_in_kafka and rig.logs
    authority = rig.sandbox.certificate()[0]
    flags = ["-Xsecurity.protocol=SSL", f"-Xssl.ca.location={authority}"]
    compare(
        rig,
        "TLS",
        rig.kafka.listeners["TLS"],
        flags,
        lambda command: ["env", "USE_TLS=1", f"SSL_CERT_FILE={authority}", *command],
        flags,
    )


def jump(rig):
    """Each run logs in anew. kcat cannot be pointed at a forwarded port, so it does not run."""
    assert rig.fleet_in_kafka and rig.logs
    host, local = JumpHost(rig.sandbox), f"127.0.0.1:{free_port()}"
    os.environ["PATH"] = f"{host.bin}:{os.environ['PATH']}"
    ssh = f"ssh -S {rig.folder}/master bastion"

    def wrap(command):
        login = f"{ssh} -MNf -o ControlPersist=no -L {local}:{rig.kafka.address} >/dev/null 2>&1"
        return ["sh", "-c", f"{login} && FORWARDED={local} {shlex.join(command)} && {ssh} -O exit"]

    compare(rig, "jump host", rig.kafka.address, ["-J", "bastion"], wrap)


BENCHMARKS = {"secured-tls": tls, "secured-jump": jump}
