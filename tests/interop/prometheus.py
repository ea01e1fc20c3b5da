"""A real Prometheus, scraping `tidemark-cli serve`."""

import json
import subprocess
import urllib.parse
import urllib.request

from servers.process import ROOT, Server, free_port, wait_until

DIRECT = urllib.request.build_opener(urllib.request.ProxyHandler({}))


def program(name):
    return str(ROOT / ".deps/prometheus/usr/bin" / name)


def scrape(sandbox, url, queries):
    """promtool's complaints, and each query's answer as {group: value}."""
    checked = subprocess.run(
        [program("promtool"), "check", "metrics"], input=DIRECT.open(url).read(), capture_output=True
    )
    folder, port = sandbox.folder("prometheus"), free_port()
    job = {"job_name": "tidemark", "static_configs": [{"targets": [urllib.parse.urlsplit(url).netloc]}]}
    (folder / "config.yml").write_text(
        json.dumps({"global": {"scrape_interval": "1s"}, "scrape_configs": [job]})
    )
    command = [
        program("prometheus"),
        f"--config.file={folder}/config.yml",
        f"--storage.tsdb.path={folder}/data",
        f"--web.listen-address=127.0.0.1:{port}",
    ]
    sandbox.launch(Server(folder, command, port))

    def ask(query):
        try:
            reply = DIRECT.open(f"http://127.0.0.1:{port}/api/v1/query?query={urllib.parse.quote(query)}")
        except OSError:
            return {}
        rows = json.load(reply)["data"]["result"]
        return {row["metric"].get("group", ""): int(float(row["value"][1])) for row in rows}

    wait_until(lambda: ask("up == 1"), "a scrape")
    complaints = (checked.stdout + checked.stderr).decode() or ("failed" if checked.returncode else "")
    return {"promtool": complaints, "answers": [ask(query) for query in queries]}
