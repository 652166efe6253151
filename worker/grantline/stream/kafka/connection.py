"""How to reach a cluster: its address, TLS, SASL, and settings passed through to the client."""

import ssl
from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from grantline.errors import UsageError
from grantline.stream.kafka.oauth import OAuthSettings, Tokens

SECURITY_PROTOCOLS = ("PLAINTEXT", "SSL", "SASL_PLAINTEXT", "SASL_SSL")
SASL_MECHANISMS = ("PLAIN", "SCRAM-SHA-256", "SCRAM-SHA-512", "OAUTHBEARER")

# Each of these could lose, repeat or reorder events.
_PROMISE_SETTINGS = frozenset(
    {
        "acks",
        "allow_auto_create_topics",
        "api_version",
        "auto_offset_reset",
        "check_crcs",
        "enable_auto_commit",
        "enable_idempotence",
        "group_instance_id",
        "isolation_level",
        "key_deserializer",
        "key_serializer",
        "max_request_size",
        "partition_assignment_strategy",
        "partitioner",
        "retries",
        "transactional_id",
        "value_deserializer",
        "value_serializer",
    }
)
_OWN_OPTIONS = {
    "bootstrap_servers": "--bootstrap",
    "group_id": "--group",
    "security_protocol": "--security-protocol",
    "ssl_cafile": "--tls-ca",
    "ssl_certfile": "--tls-cert",
    "ssl_keyfile": "--tls-key",
    "ssl_crlfile": "--tls-crl",
    "ssl_password": "--tls-key-password-file",
    "ssl_context": "the --tls options",
    "sasl_mechanism": "--sasl-mechanism",
    "sasl_oauth_token_provider": "the --oauth options",
    "sasl_plain_username": "--sasl-username",
    "sasl_plain_password": "--sasl-password-file",
}


@dataclass(frozen=True)
class Connection:
    """Holds a cluster's address and credentials, and refuses settings that contradict each other or the promise."""

    bootstrap: str
    security_protocol: str | None = None  # by default it follows from the TLS and SASL fields
    tls_ca: Path | None = None
    tls_cert: Path | None = None
    tls_key: Path | None = None
    tls_crl: Path | None = None
    tls_key_password: str | None = field(default=None, repr=False)
    sasl_mechanism: str | None = None
    sasl_username: str | None = None
    sasl_password: str | None = field(default=None, repr=False)
    oauth: OAuthSettings = field(default_factory=OAuthSettings)
    client_settings: Mapping[str, Any] = field(default_factory=dict, repr=False)

    def __post_init__(self) -> None:
        for server in self.servers:
            host, _, port = server.rpartition(":")
            if not (host and port.isdecimal() and 0 < int(port) < 65536) or "/" in host:
                raise UsageError(f"--bootstrap takes HOST:PORT, or several with commas between them, not {server!r}")
        for name in self.client_settings:
            if name in _PROMISE_SETTINGS:
                raise UsageError(f"the client setting {name} cannot be changed: exactly-once delivery rests on it")
            if name in _OWN_OPTIONS:
                raise UsageError(f"the client setting {name} is not passed through; use {_OWN_OPTIONS[name]}")
        if self._has_tls_files and not self.protocol.endswith("SSL"):
            raise UsageError(f"the --tls options need --security-protocol SSL or SASL_SSL, not {self.protocol}")
        if self.tls_key and not self.tls_cert:
            raise UsageError("--tls-key needs --tls-cert")
        login = (self.sasl_mechanism, self.sasl_username, self.sasl_password)
        if (self.sasl_mechanism == "OAUTHBEARER") != bool(self.oauth.token_url or self.oauth.token_file):
            raise UsageError("--sasl-mechanism OAUTHBEARER goes together with --oauth-token-url or --oauth-token-file")
        if self.protocol.startswith("SASL") and not (all(login) or self.oauth.token_file):
            raise UsageError(
                "SASL needs --sasl-mechanism, --sasl-username, and a password "
                "in GRANTLINE_SASL_PASSWORD or --sasl-password-file"
            )
        if self.sasl_mechanism and not self.protocol.startswith("SASL"):
            raise UsageError(f"--sasl-mechanism cannot be used with --security-protocol {self.protocol}")

    @property
    def servers(self) -> list[str]:
        return [server.strip() for server in self.bootstrap.split(",")]

    @property
    def protocol(self) -> str:
        if self.security_protocol:
            return self.security_protocol
        if self.sasl_mechanism or self.sasl_username:
            return "SASL_SSL"  # a password travels unencrypted only for those who ask for it
        return "SSL" if self._has_tls_files else "PLAINTEXT"

    @property
    def _has_tls_files(self) -> bool:
        return any((self.tls_ca, self.tls_cert, self.tls_key, self.tls_crl))

    @cached_property
    def _tokens(self) -> Tokens:
        return Tokens(self.oauth, self.sasl_username or "", self.sasl_password or "")

    def check_settings(self, defaults: Mapping[str, Any]) -> None:
        """The client would meet a value of the wrong type only later, on a thread of its own."""
        for name, value in self.client_settings.items():
            if name not in defaults:
                raise UsageError(f"kafka-python has no setting called {name}")
            if isinstance(defaults[name], bool):
                if not isinstance(value, bool):
                    raise UsageError(f"the client setting {name} takes true or false")
            elif isinstance(defaults[name], int | float) and not (isinstance(value, int) and value >= 0):
                raise UsageError(f"the client setting {name} takes a number, whole and not negative")

    def config(self) -> dict[str, Any]:
        """Reads the certificates anew, so that a reconnection picks up renewed ones."""
        if self.sasl_mechanism == "OAUTHBEARER":
            self._tokens.token()  # here a failure can say why, which on the client's own thread it cannot
        return {
            "bootstrap_servers": self.servers,
            "security_protocol": self.protocol,
            "ssl_context": self._tls_context() if self.protocol.endswith("SSL") else None,
            "sasl_mechanism": self.sasl_mechanism,
            "sasl_plain_username": self.sasl_username,
            "sasl_plain_password": self.sasl_password,
            "sasl_oauth_token_provider": self._tokens,
            **self.client_settings,
        }

    def _tls_context(self) -> ssl.SSLContext:
        # Built here, because the client's own `ssl_crlfile` raises a TypeError.
        reading = f"--tls-ca {self.tls_ca}"
        try:
            context = ssl.create_default_context(cafile=self.tls_ca)
            context.check_hostname = bool(self.client_settings.get("ssl_check_hostname", True))
            if self.tls_cert:
                reading = f"--tls-cert {self.tls_cert} with its key and the key's password"
                # With no password at all, OpenSSL would wait for one at the terminal.
                context.load_cert_chain(self.tls_cert, self.tls_key, self.tls_key_password or "")
            if self.tls_crl:
                reading = f"--tls-crl {self.tls_crl}"
                context.load_verify_locations(self.tls_crl)
                context.verify_flags |= ssl.VERIFY_CRL_CHECK_LEAF
            if ciphers := self.client_settings.get("ssl_ciphers"):
                reading = "the client setting ssl_ciphers"
                context.set_ciphers(ciphers)
        except OSError as error:
            raise UsageError(f"cannot use {reading}: {error.strerror or error}") from error
        return context
