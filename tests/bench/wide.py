"""Other shapes of fleet and of topic than the ones that Tidemark was tuned on."""

import functools
import io
import json
import random
import subprocess

import fastavro
from confluent_kafka import Producer

from bench import fleet
from bench.driver import drive_window
from bench.logs import TEXT, lines, tail
from bench.rig import GROUPS, LOG_TOPIC, Rig, log_record
from bench.timing import READERS, Contender, bare, franz, race
from interop.serializers import SAMPLES, order_class
from servers.process import DIES_WITH_PARENT, Sandbox

RECORDS = 1_000_000


def race_lag(title, rig, brokers, runs):
    theirs = Contender("franz-go's kadm.Lag", [franz(rig.folder, "lag"), brokers], fleet.from_words, runs)
    loop = bare(["lag", brokers], fleet.from_json, runs)
    race(title, rig.folder, fleet.ours(brokers, runs=runs), (theirs, None), loop)


def race_search(title, rig, brokers, topic, runs, near=True):
    theirs = Contender(
        "a bare franz-go loop", [franz(rig.folder, "search"), brokers, topic, TEXT], lines, runs
    )
    # The bare loop's small fetches mark no limit on a slow link.
    loops = [bare(["search", brokers, topic, READERS, TEXT], lines, runs)] if near else []
    race(title, rig.folder, tail(brokers, "--grep", TEXT, topic=topic, runs=runs), (theirs, None), *loops)


def look_at_fleet(rig):
    figures = drive_window(rig, ["-b", rig.kafka.address, "--no-idling"])
    pause = max(value for name, value in figures.items() if name.startswith("pause"))
    print(
        f"    window: rows in {figures['rows at']:.0f} ms, {figures['kilobytes'] / 1024:.0f} MB, "
        f"longest pause {pause} ms",
        flush=True,
    )


def tenfold(_):
    with Sandbox() as sandbox:
        rig = Rig(sandbox, groups=10 * GROUPS)
        race_lag("Ten times the fleet", rig, rig.fleet_in_kafka.address, 6)
        look_at_fleet(rig)
        race(
            "Ten times the fleet, Redis",
            rig.folder,
            fleet.ours(rig.kafka.address, f"redis://{rig.fleet_in_redis.address}", 4),
        )


def live(_):
    with Sandbox() as sandbox:
        rig = Rig(sandbox, brokers=3)
        broker = rig.fleet_in_kafka.brokers[1].address
        race_lag("Fleet, three brokers", rig, broker, 21)
        race_search("Logs, three brokers", rig, rig.logs.brokers[1].address, LOG_TOPIC, 7)
        command = [*DIES_WITH_PARENT, franz(rig.folder, "members"), broker]
        members = subprocess.Popen(command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True)
        sandbox.callback(members.kill)
        members.stdin.writelines(f"{group} {offsets[0][0]}\n" for group, offsets in rig.fleet.items())
        members.stdin.close()
        assert members.stdout.readline() == "joined\n"
        race_lag("Fleet, three brokers, every group live", rig, broker, 21)
        look_at_fleet(rig)


@functools.cache
def some_logs():
    rng = random.Random(7)
    return [log_record(rng, number) for number in range(RECORDS // 5)]


def fill(rig, topic, partitions, codec, values):
    rig.kafka.create_topics({topic: partitions})
    settings = {"compression.type": codec, "linger.ms": 100, "message.max.bytes": 4 << 20}
    producer = Producer(rig.kafka.config | settings | {"queue.buffering.max.messages": 0})
    for number, value in enumerate(values):
        producer.produce(topic, value, partition=number % partitions)
    assert producer.flush(300) == 0


def shapes(rig):
    logs = some_logs()
    topics = {
        "1 partition": (1, "lz4", logs * 5),
        "1,000 partitions": (1000, "lz4", logs * 5),
        "20-byte records": (12, "lz4", (f"{number * 7919:020}" for number in range(5 * RECORDS))),
        "1 MB records": (
            12,
            "lz4",
            (" ".join(logs[first : first + 2800]) for first in range(0, 180_000, 500)),
        ),
    }
    topics |= {codec: (12, codec, logs * 5) for codec in ("none", "gzip", "snappy", "zstd")}
    for number, (title, (partitions, codec, values)) in enumerate(topics.items()):
        topic = f"shape-{number}"
        fill(rig, topic, partitions, codec, values)
        race_search(f"Search, {title}", rig, rig.kafka.address, topic, 10)
        race_search(f"Search, {title}, far", rig, rig.far(rig.kafka), topic, 2, near=False)
        figures = drive_window(rig, ["-b", rig.kafka.address, "--search", TEXT, "--topic", topic])
        print(
            f"    window, near: {figures['search ms']} ms, {figures['kilobytes'] / 1024:.0f} MB, "
            f"longest pause {figures['pause searching']} ms",
            flush=True,
        )


def decoders(rig):
    """A million records, every one of them decoded and printed."""
    rng, order = random.Random(9), order_class(rig.folder)
    fields = {
        "id": "long",
        "customer": "string",
        "total": "double",
        "sizes": {"type": "array", "items": "int"},
    }
    schema = {
        "type": "record",
        "name": "Order",
        "fields": [{"name": n, "type": t} for n, t in fields.items()],
    }
    (rig.folder / "order.avsc").write_text(json.dumps(schema))

    def avro(number):
        datum = {"id": number, "customer": f"c{rng.random()}", "total": rng.random(), "sizes": [1, 2, number]}
        fastavro.schemaless_writer(output := io.BytesIO(), schema, datum)
        return output.getvalue()

    def protobuf(number):
        return order(id=number, total={"cents": number, "currency": "EUR"}, sizes=[1, 2]).SerializeToString()

    fill(rig, "avro", 12, "lz4", [avro(number) for number in range(RECORDS // 20)] * 20)
    fill(rig, "protobuf", 12, "lz4", [protobuf(number) for number in range(RECORDS // 20)] * 20)
    fill(rig, "text", 12, "lz4", some_logs() * 5)
    fill(rig, "int64", 12, "lz4", (number.to_bytes(8) for number in range(RECORDS)))
    readings = [("text", "--value-format", name) for name in ("text", "json", "hex")]
    readings += [("int64", "--value-format", "int64")]
    readings += [("avro", "--value-format", f"avro:{rig.folder}/order.avsc")]
    readings += [("protobuf", "--value-format", f"protobuf:{SAMPLES}/order.proto")]
    readings += [("text", "--format", "json"), ("text", "--format", "csv"), ("text", "-f", r"%t %p %o %s\n")]
    for topic, option, value in readings:
        ours = tail(rig.kafka.address, option, value, topic=topic, runs=4)
        ours.digest = lambda output, header=value == "csv": (
            output.read_bytes().count(b"\n") == RECORDS + header
        )
        race(f"A million records, {option} {value.partition(':')[0]}", rig.folder, ours)


BENCHMARKS = {"wide-tenfold": tenfold, "wide-live": live, "wide-shapes": shapes, "wide-decoders": decoders}
