"""A broker with a listener for each way of logging in, and what those need: stores, tokens and a KDC."""

import base64
import json
import os
import subprocess
import threading
import time
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer

from confluent_kafka import admin

from servers.brokers import Kafka
from servers.process import HOST, ROOT, Server, free_port

PASSWORD = "kafka-s3cret"
REALM = "TIDEMARK.TEST"
MODULES = "org.apache.kafka.common.security"


def run(*command, **options):
    return subprocess.run(command, check=True, capture_output=True, **options).stdout


def url_safe(data):
    return base64.urlsafe_b64encode(data).decode().rstrip("=")


class Issuer(ThreadingHTTPServer):
    """OAuth's client credentials grant, with tokens that the broker checks against its keys."""

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            self.rfile.read(int(self.headers.get("Content-Length", 0)))
            known = (
                self.headers["Authorization"]
                == "Basic " + base64.b64encode(f"admin:{PASSWORD}".encode()).decode()
            )
            body = (
                {"access_token": self.server.token(int(self.path[1:]))}
                if known
                else {"error": "invalid_client"}
            )
            self.send_response(200 if known else 401)
            self.send_header("Content-Type", "application/json")
            self.end_headers()
            self.wfile.write(json.dumps(body).encode())

        def log_message(self, *_):
            pass

    def __init__(self, folder, key):
        super().__init__((HOST, 0), self.Handler)
        self.key, self.keys, self.url = key, folder / "keys.json", f"http://{HOST}:{self.server_port}"
        modulus = bytes.fromhex(
            run("openssl", "rsa", "-in", key, "-modulus", "-noout").decode().split("=")[1]
        )
        self.keys.write_text(
            json.dumps({"keys": [{"kty": "RSA", "kid": "k", "n": url_safe(modulus), "e": "AQAB"}]})
        )
        threading.Thread(target=self.serve_forever, daemon=True).start()

    def token(self, seconds):
        now = int(time.time())
        claims = {"sub": "admin", "aud": "kafka", "iss": "tests", "iat": now, "exp": now + seconds}
        signed = ".".join(
            url_safe(json.dumps(part).encode()) for part in ({"alg": "RS256", "kid": "k"}, claims)
        )
        signature = run("openssl", "dgst", "-sha256", "-sign", self.key, input=signed.encode())
        return f"{signed}.{url_safe(signature)}"


class Kdc(Server):
    def __init__(self, sandbox):
        folder, port, programs = sandbox.folder("kdc"), free_port(), ROOT / ".deps"
        self.config, self.keytab = folder / "krb5.conf", folder / "all.keytab"
        self.config.write_text(
            f"[libdefaults]\ndefault_realm={REALM}\nudp_preference_limit=1\ndns_lookup_kdc=false\nrdns=false\n"
            'dns_canonicalize_hostname=false\nqualify_shortname=""\n'
            f"[dbmodules]\ndb_module_dir={next(programs.glob('krb5-kdc/usr/lib/*/krb5/plugins/kdb'))}\n"
            f"[realms]\n{REALM}={{\nkdc={HOST}:{port}\nkdc_listen={HOST}:{port}\n"
            f"kdc_tcp_listen={HOST}:{port}\n"
            f"database_name={folder}/principals\nkey_stash_file={folder}/stash\n}}\n"
        )
        configured = ["env", f"KRB5_CONFIG={self.config}", f"KRB5_KDC_PROFILE={self.config}"]
        run(*configured, programs / "krb5-kdc/usr/sbin/kdb5_util", "create", "-s", "-P", os.urandom(8).hex())
        for name in ("admin", "kafka/localhost"):
            for query in (f"addprinc -randkey {name}", f"ktadd -k {self.keytab} {name}"):
                run(
                    *configured,
                    programs / "krb5-admin-server/usr/sbin/kadmin.local",
                    "-p",
                    "admin",
                    "-q",
                    query,
                )
        super().__init__(folder, [*configured, str(programs / "krb5-kdc/usr/sbin/krb5kdc"), "-n"], port)
        sandbox.launch(self).wait_ready()


class SecuredKafka(Kafka):
    """`admin` may do anything, and `limited` only what allow() grants. Only a jump host resolves `inside`."""

    def __init__(self, sandbox):
        self.folder = folder = sandbox.folder("credentials")
        certificate, key = sandbox.certificate()
        self.issuer, self.kdc = Issuer(folder, key), Kdc(sandbox)
        (folder / "both.pem").write_text(key.read_text() + certificate.read_text())
        run(
            "openssl",
            "pkcs12",
            "-export",
            "-in",
            folder / "both.pem",
            "-out",
            folder / "keys.p12",
            f"-passout=pass:{PASSWORD}",
        )
        for kind in ("p12", "jks"):
            store = [
                "-keystore",
                folder / f"trust.{kind}",
                "-storepass",
                PASSWORD,
                "-storetype",
                "JKS" if kind == "jks" else "PKCS12",
            ]
            run("keytool", "-importcert", "-noprompt", "-file", certificate, *store)
        listeners = {
            "MTLS": ("SSL", "localhost"),
            "TLS": ("SSL", "localhost"),
            "SASL": ("SASL_SSL", "localhost"),
        }
        listeners |= {"CLEAR": ("SASL_PLAINTEXT", "localhost"), "INSIDE": ("SSL", "inside.invalid")}
        validator = f"{MODULES}.oauthbearer.OAuthBearerValidatorCallbackHandler"
        settings = {
            "ssl.keystore.type": "PEM",
            "ssl.keystore.location": folder / "both.pem",
            "ssl.truststore.type": "PEM",
            "ssl.truststore.location": certificate,
            "listener.name.mtls.ssl.client.auth": "required",
            "authorizer.class.name": "org.apache.kafka.metadata.authorizer.StandardAuthorizer",
            "super.users": "User:ANONYMOUS;User:admin;User:CN=localhost",
            "sasl.enabled.mechanisms": "PLAIN,SCRAM-SHA-256,SCRAM-SHA-512,OAUTHBEARER,GSSAPI",
            "listener.name.clear.sasl.enabled.mechanisms": "SCRAM-SHA-512",
            "sasl.kerberos.service.name": "kafka",
            "sasl.oauthbearer.jwks.endpoint.url": self.issuer.keys.as_uri(),
            "sasl.oauthbearer.expected.audience": "kafka",
            "sasl.oauthbearer.expected.issuer": "tests",
            "sasl.oauthbearer.clock.skew.seconds": 0,
            "listener.name.sasl.oauthbearer.connections.max.reauth.ms": 60_000,
            "listener.name.sasl.oauthbearer.sasl.server.callback.handler.class": validator,
        }
        scram = f"{MODULES}.scram.ScramLoginModule required;"
        for mechanism, module in {
            "sasl.plain": f"{MODULES}.plain.PlainLoginModule required "
            f'user_admin="{PASSWORD}" user_limited="{PASSWORD}";',
            "sasl.scram-sha-256": scram,
            "sasl.scram-sha-512": scram,
            "clear.scram-sha-512": scram,
            "sasl.oauthbearer": f"{MODULES}.oauthbearer.OAuthBearerLoginModule required;",
            "sasl.gssapi": "com.sun.security.auth.module.Krb5LoginModule required "
            f'useKeyTab=true storeKey=true keyTab="{self.kdc.keytab}" '
            f'principal="kafka/localhost@{REALM}";',
        }.items():
            settings[f"listener.name.{mechanism}.sasl.jaas.config"] = module
        flags = [
            f"-Djava.security.krb5.conf={self.kdc.config}",
            f"-Dorg.apache.kafka.sasl.oauthbearer.allowed.urls={self.issuer.keys.as_uri()}",
        ]
        users = [f"--add-scram=SCRAM-SHA-{bits}=[name=admin,password={PASSWORD}]" for bits in (256, 512)]
        super().__init__(
            sandbox, listeners=listeners, settings=settings, java_flags=flags, format_flags=users
        )

    def allow(self, kind, name):
        binding = admin.AclBinding(
            admin.ResourceType[kind],
            name,
            admin.ResourcePatternType.LITERAL,
            "User:limited",
            "*",
            admin.AclOperation.DESCRIBE,
            admin.AclPermissionType.ALLOW,
        )
        self.admin.create_acls([binding])[binding].result()
