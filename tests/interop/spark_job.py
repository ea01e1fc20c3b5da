"""Builds the Spark job, whose jars `./dev interop` fetches."""

import subprocess

from servers.process import ROOT, java

JARS = str(ROOT / ".deps/spark/*")


def spark_command(folder, job="SparkJob"):
    subprocess.run(["javac", "-cp", JARS, "-d", folder, ROOT / f"tests/interop/spark/{job}.java"], check=True)
    return [
        "env",
        "SPARK_LOCAL_IP=127.0.0.1",
        *java(
            "-Xmx3g",
            "-cp",
            f"{folder}:{JARS}",
            "--add-opens=java.base/sun.nio.ch=ALL-UNNAMED",
            job,
            quick=False,
        ),
    ]
