"""Records from Confluent's serializers, and a stand-in for the registry that they talk to.

Confluent's own registry is not in Debian, Maven Central or conda-forge.
"""

import base64
import datetime
import decimal
import json
import ssl
import subprocess
import threading
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from urllib.parse import unquote, urlsplit

from confluent_kafka.schema_registry import SchemaRegistryClient
from confluent_kafka.schema_registry.avro import AvroSerializer
from confluent_kafka.schema_registry.json_schema import JSONSerializer
from confluent_kafka.schema_registry.protobuf import ProtobufSerializer
from confluent_kafka.serialization import MessageField, SerializationContext
from google.protobuf import descriptor_pb2, descriptor_pool, message_factory, timestamp_pb2

from servers.process import HOST, ROOT

SAMPLES = ROOT / "tests/samples"


class RegistryHandler(BaseHTTPRequestHandler):
    def reply(self, found):
        body = json.dumps(found or {"error_code": 40403, "message": "not found"}).encode()
        self.send_response(200 if found else 404)
        self.send_header("Content-Length", str(len(body)))
        self.end_headers()
        self.wfile.write(body)

    def do_POST(self):
        schemas, subject = self.server.schemas, unquote(urlsplit(self.path).path.split("/")[2])
        entry = json.loads(self.rfile.read(int(self.headers["Content-Length"])))
        if entry.get("schemaType") == "PROTOBUF":  # a registry takes descriptors, and serves source text
            name = descriptor_pb2.FileDescriptorProto.FromString(base64.b64decode(entry["schema"])).name
            entry["schema"] = (SAMPLES / name).read_text()
        self.reply(
            schemas.setdefault(subject, entry | {"id": len(schemas) + 1, "version": 1, "subject": subject})
        )

    def do_GET(self):
        if self.server.login and self.headers["Authorization"] != self.server.login:
            return self.send_error(401)
        _, kind, name, *rest = map(unquote, urlsplit(self.path).path.split("/"))
        by_id = {str(entry["id"]): entry for entry in self.server.schemas.values()}
        self.reply(
            self.server.schemas.get(name) if kind == "subjects" else by_id.get(rest[0] if rest else "")
        )

    def log_message(self, *_):
        pass


def start_registry(certificate):
    """The URL of a plain one, and the port of one with the same schemas, HTTPS and a login."""
    schemas, servers = {}, [ThreadingHTTPServer((HOST, 0), RegistryHandler) for _ in range(2)]
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    context.load_cert_chain(*certificate)
    servers[1].socket = context.wrap_socket(servers[1].socket, server_side=True)
    for server, login in zip(
        servers, (None, "Basic " + base64.b64encode(b"me:registry-s3cret").decode()), strict=True
    ):
        server.schemas, server.login = schemas, login
        threading.Thread(target=server.serve_forever, daemon=True).start()
    return f"http://{HOST}:{servers[0].server_port}", servers[1].server_port


def order_class(folder):
    descriptors = folder / "order.pb"
    subprocess.run(
        ["protoc", f"-I{SAMPLES}", "--include_imports", f"-o{descriptors}", "order.proto"], check=True
    )
    pool = descriptor_pool.Default()
    for file in descriptor_pb2.FileDescriptorSet.FromString(descriptors.read_bytes()).file:
        if file.name != timestamp_pb2.DESCRIPTOR.name:
            pool.Add(file)
    return message_factory.GetMessageClass(pool.FindMessageTypeByName("shop.Order"))


def serialize(url, folder):
    """One framed record in each format."""
    client = SchemaRegistryClient({"url": url})
    avro = {
        "id": 2**53 + 1,
        "price": decimal.Decimal("-12345678901234567890.05"),
        "day": datetime.date(2024, 2, 29),
        "at": datetime.datetime(1969, 12, 31, 23, 59, 59, 250, tzinfo=datetime.UTC),
        "opens": datetime.time(8, 30, 0, 5000),
        "state": "PAID",
        "tags": {"é": [0.1, 2.0]},
        "blob": b"\xff\x00",
        "parent": {"name": "a", "next": {"name": "b", "next": None}},
    }
    order = order_class(folder)
    proto = order(
        id=2**64 - 1,
        total={"cents": -5, "currency": "EUR"},
        state=1,
        sizes=[1, -2],
        notes={7: "x"},
        blob=b"\xff",
    )
    proto.placed_at.FromMilliseconds(1_700_000_000_123)
    records = {
        "avro": (AvroSerializer(client, (SAMPLES / "order.avsc").read_text()), avro),
        "protobuf": (ProtobufSerializer(order, client), proto),
        "json": (JSONSerializer('{"title": "Order", "type": "object"}', client), {"id": 3}),
    }
    return {
        name: write(value, SerializationContext(name, MessageField.VALUE))
        for name, (write, value) in records.items()
    }
