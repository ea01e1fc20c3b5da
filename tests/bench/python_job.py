"""The reference job on confluent-kafka: `python_job.py BROKERS REDIS GROUP TOPIC`."""

import json
import sys

import redis
from confluent_kafka import Consumer, TopicPartition

brokers, address, group, topic = sys.argv[1:]
store = redis.Redis.from_url(f"redis://{address}")
consumer = Consumer(
    {
        "bootstrap.servers": brokers,
        "group.id": group,
        "enable.auto.commit": False,
        "fetch.wait.max.ms": 10,
        "fetch.queue.backoff.ms": 10,
    }
)
partitions = consumer.list_topics(timeout=10).topics[topic].partitions
offsets = {p: int(store.get(f"{group}_{topic}_{p}") or 0) for p in partitions}
ends = {p: consumer.get_watermark_offsets(TopicPartition(topic, p), timeout=10)[1] for p in partitions}
consumer.assign([TopicPartition(topic, p, offset) for p, offset in offsets.items()])
while offsets != ends:
    lines = []
    for record in consumer.consume(10_000, 0.05):
        offsets[record.partition()] = record.offset() + 1
        value = json.loads(record.value())
        if value["@fields"]["request"] == "POST /alarmServer/report HTTP/1.1":
            body = json.loads(value["request_body"])[0]
            if body["cmd"] == "021003":
                data = {name: body["data"][name] for name in ("temperature1", "battery", "run_time")}
                lines.append(
                    json.dumps(
                        {"device_code": body["device_code"], **data, "time": body["time"]},
                        separators=(",", ":"),
                    )
                    + "\n"
                )
    sys.stdout.writelines(lines)
    sys.stdout.flush()
    store.mset({f"{group}_{topic}_{p}": offset for p, offset in offsets.items()})
