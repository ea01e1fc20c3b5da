"""Builds the Spark job, whose jars `./dev interop` fetches."""

import subprocess

from servers.process import ROOT, java

JARS = str(ROOT / ".deps/spark/*")


def spark_command(folder):
    subprocess.run(
        ["javac", "-cp", JARS, "-d", folder, ROOT / "tests/interop/spark/SparkJob.java"], check=True
    )
    return [
        "env",
        "SPARK_LOCAL_IP=127.0.0.1",
        *java("-Xmx3g", "-cp", f"{folder}:{JARS}", "SparkJob", quick=False),
    ]
