"""Installs each package in a clean Debian 12 root, where it must show real offsets. It needs root."""

import os
import shutil
import subprocess
import sys

from confluent_kafka import ConsumerGroupTopicPartitions, TopicPartition

from servers.brokers import Kafka
from servers.process import ROOT, Sandbox, wait_until
from servers.stores import Redis

PACKAGES = ROOT / "build/packages"
GROUP = "packaged-group"


def run(*command, **options):
    result = subprocess.run(command, capture_output=True, text=True, **options)
    assert result.returncode == 0, f"{command}: {result.stdout[-2000:]}{result.stderr[-2000:]}"
    return result.stdout


def inside(root, *command):
    """The mounts last only as long as the command."""
    script = 'mount -t proc proc "$0/proc" && exec chroot "$0" "$@"'
    environment = [
        "env",
        "-i",
        "PATH=/usr/sbin:/usr/bin",
        "HOME=/tmp/home",
        "LANG=C.UTF-8",
        f"DISPLAY={display}",
    ]
    return ["unshare", "--mount", "sh", "-c", script, root, *environment, *command]


def check(what, root, prefix, window=True):
    """`root` is None for this machine's own."""
    home = (root / "tmp/home") if root else sandbox.folder("home")
    shutil.rmtree(home, ignore_errors=True)
    home.mkdir()
    shutil.copy(sandbox.certificate()[0], home / "ca.pem")
    own = ["env", "-i", f"HOME={home}", "LANG=C.UTF-8", f"DISPLAY={display}"]
    store = f"rediss://localhost:{redis.tls_port}?ca={'/tmp/home' if root else home}/ca.pem"
    options = ["-b", kafka.address, "--store", "kafka", "--store", store]

    def command(program, *arguments):
        whole = [f"{prefix}/bin/{program}", *arguments, *options]
        return inside(root, *whole) if root else own + whole

    assert run(*command("tidemark-cli", "offsets")).count(GROUP) == 4
    if window:
        with subprocess.Popen(command("tidemark")) as shown:
            history = home / ".local/share/tidemark"
            wait_until(
                lambda: any(GROUP.encode() in file.read_bytes() for file in history.glob("history*")), "rows"
            )
            run("sleep", "1")
            run("import", "-display", display, "-window", "root", PACKAGES / f"{what}.png")
            shown.terminate()
    print(f"{what}: shows the offsets", flush=True)


with Sandbox() as sandbox:
    kafka, redis = Kafka(sandbox), Redis(sandbox, tls=True)
    kafka.create_topics({"orders": 1})
    commit = ConsumerGroupTopicPartitions(GROUP, [TopicPartition("orders", 0, 0)])
    kafka.admin.alter_consumer_group_offsets([commit])[GROUP].result()
    redis.cli("SET", f"{GROUP}_orders_0", 0)
    screen = subprocess.Popen(
        ["Xvfb", "-displayfd", "1", "-screen", "0", "1280x720x24"], stdout=subprocess.PIPE
    )
    sandbox.callback(screen.terminate)
    display = f":{int(screen.stdout.readline())}"

    clean = sandbox.folder("debian")
    clean.chmod(0o755)
    run("debootstrap", "--variant=minbase", "bookworm", clean)
    (clean / "etc/hosts").write_text("127.0.0.1 localhost\n")
    for archive in sorted(PACKAGES.glob("*.tar.gz"), reverse=True):
        name = archive.name.removesuffix(".tar.gz")
        run("tar", "-C", clean / "opt", "-xf", archive)
        has_window = (clean / "opt" / name / "bin/tidemark").exists()
        assert has_window or not list((clean / "opt" / name).rglob("*Gui*"))
        check(name, clean, f"/opt/{name}", has_window)
        shutil.rmtree(clean / "opt" / name)
    shutil.copy(next(PACKAGES.glob("*.deb")), clean / "tmp/tidemark.deb")
    run(
        *inside(
            clean,
            "sh",
            "-c",
            "apt-get update && apt-get install -y --no-install-recommends /tmp/tidemark.deb",
        )
    )
    assert not (clean / "usr/bin/gcc").exists()
    check("deb", clean, "/usr")

    clone, prefix = sandbox.folder("clone"), sandbox.folder("prefix")
    run("git", "clone", ROOT.as_uri(), clone)
    run("./dev", "build", cwd=clone)
    run("cmake", "--install", "build", "--prefix", prefix, cwd=clone)
    shutil.rmtree(clone)
    check("cmake-install", None, prefix)
sys.stdout.flush()
os._exit(0)
