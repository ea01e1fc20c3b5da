"""SQLite, PostgreSQL and MariaDB, each with its own command-line client or Python's."""

import contextlib
import os
import shutil
import signal
import sqlite3
import subprocess
from pathlib import Path

from servers.process import HOST, ROOT, Server, free_port

SQL_USER, SQL_PASSWORD = "etl", "sql-s3cret"


class Sqlite:
    def __init__(self, sandbox):
        self.path = sandbox.folder("sqlite") / "jobs.db"
        self.url = f"sqlite://{self.path}"

    def query(self, statement):
        with contextlib.closing(sqlite3.connect(self.path, timeout=30)) as database, database:
            return [["NULL" if v is None else str(v) for v in row] for row in database.execute(statement)]


class SqlServer(Server):
    def client(self, command):
        environment = os.environ | {"PGPASSWORD": SQL_PASSWORD, "MYSQL_PWD": SQL_PASSWORD}
        result = subprocess.run(command, capture_output=True, text=True, env=environment)
        if result.returncode != 0:
            raise RuntimeError(result.stderr)
        return [line.split("\t") for line in result.stdout.splitlines()]

    def answers(self):
        with contextlib.suppress(RuntimeError):
            return self.query("SELECT 1")


class PostgreSql(SqlServer):
    def __init__(self, sandbox):
        folder, port = sandbox.folder("postgresql"), free_port()
        # A copy, since the user that it runs as may not be let into the checkout.
        shutil.copytree(
            ROOT / ".deps/postgresql-15/usr",
            folder / "usr",
            ignore=shutil.ignore_patterns("locale", "doc", "man"),
        )
        (folder / "password").write_text(SQL_PASSWORD)
        programs, data = folder / "usr/lib/postgresql/15/bin", str(folder / "data")
        certificate, key = (shutil.copy(path, folder) for path in sandbox.certificate())
        unprivileged = sandbox.hand_over(folder)
        options = [
            "-U",
            SQL_USER,
            "--pwfile=password",
            "-A",
            "scram-sha-256",
            "-E",
            "UTF8",
            "--no-locale",
            "-N",
        ]
        subprocess.run(
            [*unprivileged, programs / "initdb", data, *options], cwd=folder, check=True, capture_output=True
        )
        command = [
            *unprivileged,
            str(programs / "postgres"),
            "-D",
            data,
            "-h",
            HOST,
            "-p",
            str(port),
            "-k",
            "",
            "-F",
        ]
        command += ["--jit=off", "--ssl=on", f"--ssl-cert-file={certificate}", f"--ssl-key-file={key}"]
        super().__init__(folder, command, port)
        self.url = f"postgresql://{SQL_USER}@{self.address}/postgres"
        sandbox.launch(self).wait_ready()

    def query(self, statement):
        return self.client(["psql", "-XAtq", "-F", "\t", "-P", "null=NULL", self.url, "-c", statement])

    def signal_all(self, number):
        """Each connection has a process in a session of its own."""
        pid = self.process.pid
        self.process.send_signal(signal.SIGSTOP)
        for stat in Path("/proc").glob("[0-9]*/stat"):
            with contextlib.suppress(OSError):
                if int(stat.read_text().rpartition(")")[2].split()[1]) == pid:
                    os.kill(int(stat.parent.name), number)
        self.process.send_signal(number)

    def kill(self):
        if self.process and self.process.poll() is None:
            self.signal_all(signal.SIGKILL)
            self.process.wait()
            # Its shared memory stays attached until the last of them is gone.
            identifier = (self.folder / "data/postmaster.pid").read_text().splitlines()[6].split()[1]
            subprocess.run(["ipcrm", "-m", identifier], capture_output=True)

    def freeze(self):
        self.signal_all(signal.SIGSTOP)

    def thaw(self):
        self.signal_all(signal.SIGCONT)


class MariaDb(SqlServer):
    def __init__(self, sandbox):
        folder, port = sandbox.folder("mariadb"), free_port()
        (folder / "data").mkdir()
        (folder / "init.sql").write_text(
            "FLUSH PRIVILEGES;\nCREATE DATABASE IF NOT EXISTS jobs CHARACTER SET utf8mb4;\n"
            f"GRANT ALL ON jobs.* TO {SQL_USER}@'%' IDENTIFIED BY '{SQL_PASSWORD}';\n"
        )
        unprivileged = sandbox.hand_over(folder)
        common = [
            *unprivileged,
            "/usr/sbin/mariadbd",
            "--no-defaults",
            f"--datadir={folder}/data",
            f"--tmpdir={folder}",
        ]
        common += ["--innodb-log-file-size=16M", "--innodb-flush-log-at-trx-commit=2"]
        tables = Path("/usr/share/mysql/mysql_system_tables.sql").read_text()
        subprocess.run(
            [*common, "--bootstrap"],
            input=f"CREATE DATABASE mysql;\nUSE mysql;\n{tables}",
            text=True,
            check=True,
            capture_output=True,
        )
        command = [
            *common,
            f"--bind-address={HOST}",
            f"--port={port}",
            f"--socket={folder}/socket",
            f"--init-file={folder}/init.sql",
        ]
        super().__init__(folder, [*command, "--skip-name-resolve"], port)
        self.url = f"mysql://{SQL_USER}@{self.address}/jobs"
        sandbox.launch(self).wait_ready()

    def query(self, statement):
        login = ["-h", HOST, "-P", str(self.port), "-u", SQL_USER, "--default-character-set=utf8mb4"]
        return self.client(
            [
                "mariadb",
                "--no-defaults",
                *login,
                "-NBr",
                "jobs",
                "-e",
                f"SET sql_mode = 'ANSI_QUOTES'; {statement}",
            ]
        )
