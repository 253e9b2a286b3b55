"""The connection to the engine, and the one place that turns its errors into ours."""

import json
import logging
import re
import time
from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from pathlib import Path
from typing import Any

import orjson
from elastic_transport import ConnectionTimeout, TlsError, TransportError
from elasticsearch import ApiError, Elasticsearch, UnsupportedProductError
from elasticsearch.serializer import JsonSerializer, NdjsonSerializer

from papersearch.errors import EngineUnavailable, IndexMissing, PapersearchError
from papersearch.i18n import Message
from papersearch.settings import Settings

SEARCH_TIMEOUT = 5
WRITE_TIMEOUT = 120
NODE_USER = "papersearch"
#: The time that this thread has spent waiting for the engine, for the request log.
ENGINE_SECONDS = ContextVar[float]("engine_seconds", default=0)

# The transport logs a traceback for each failed attempt; we report the outcome ourselves.
logging.getLogger("elastic_transport").setLevel(logging.ERROR)


def node_state_file(settings: Settings) -> Path:
    """Where a running local node leaves its address and its password."""
    return settings.home / "node.json"


def node_url(address: str, password: str) -> str:
    return address.replace("//", f"//{NODE_USER}:{password}@")


class _FastJson(JsonSerializer):
    def json_dumps(self, data: Any) -> bytes:
        return orjson.dumps(data, default=self.default)

    def json_loads(self, data: bytes) -> Any:
        return orjson.loads(data)


class _FastLines(NdjsonSerializer, _FastJson):
    pass


class Cluster:
    """Connects at first use, so that it can be made while the engine is down."""

    def __init__(self, settings: Settings) -> None:
        self.settings = settings
        self.alias = settings.index
        self._client: Elasticsearch | None = None
        self._urls = settings.engine_urls

    @contextmanager
    def reading(self) -> Iterator[Elasticsearch]:
        """Lend the client; whatever the engine raises in the block comes out as our error."""
        started = time.perf_counter()
        try:
            client = self._client = self._client or self._connect()
            yield client
        except ApiError as error:
            if error.status_code == 401:  # The local node has a new password each time it starts.
                self._client = None
            raise self._refusal(error) from error
        except TransportError as error:
            # What answers next may be another engine, or the local node on another port.
            self._client = None
            raise EngineUnavailable(self._silence(error)) from error
        finally:
            ENGINE_SECONDS.set(ENGINE_SECONDS.get() + time.perf_counter() - started)

    @contextmanager
    def writing(self) -> Iterator[Elasticsearch]:
        with self.reading() as client:
            yield client.options(request_timeout=WRITE_TIMEOUT)

    @property
    def address(self) -> str:
        return ", ".join(re.sub(r"//.*@", "//", url) for url in self._urls)

    def _connect(self) -> Elasticsearch:
        self._urls = self.settings.engine_urls or (self._local_url(),)
        client = self._new_client()
        try:
            about = client.info().body
        except ApiError as error:
            if error.status_code == 400 and "media_type_header_exception" in str(error.body):
                raise EngineUnavailable(
                    "The server at {address} is Elasticsearch 8 or older. "
                    "papersearch needs Elasticsearch 9.",
                    address=self.address,
                ) from error
            # A least-privilege user may not ask who the server is; the header still tells.
            if error.meta.headers.get("x-elastic-product") and error.status_code == 403:
                return client
            if not isinstance(error, UnsupportedProductError) and error.status_code != 406:
                raise
            raise EngineUnavailable(
                "The server at {address} is not Elasticsearch 9. Check ELASTICSEARCH_URL.",
                address=self.address,
            ) from error
        if about.get("version", {}).get("build_flavor") == "serverless":
            raise self._serverless()
        return client

    def _new_client(self) -> Elasticsearch:
        settings = self.settings
        options: dict[str, Any] = {}
        if not settings.uses_local_node:
            if settings.api_key:
                options["api_key"] = settings.api_key
            elif settings.username:
                options["basic_auth"] = (settings.username, settings.password or "")
            if settings.ca_certs:
                options["ca_certs"] = settings.ca_certs
        try:
            return Elasticsearch(
                list(self._urls),
                request_timeout=SEARCH_TIMEOUT,
                max_retries=len(self._urls),
                retry_on_status=(502, 503, 504),
                serializers={one.mimetype: one for one in (_FastJson(), _FastLines())},
                **options,
            )
        except ValueError as error:
            raise PapersearchError(
                "The ELASTICSEARCH_ settings do not fit: {detail}", detail=error
            ) from error

    def _local_url(self) -> str:
        try:
            state = json.loads(node_state_file(self.settings).read_text())
            return node_url(state["url"], state["password"])
        except (OSError, ValueError, KeyError):
            raise EngineUnavailable(
                "The local node is not running. Start it with `papersearch node start`."
            ) from None

    def _silence(self, error: TransportError) -> Message:
        if isinstance(error, TlsError):
            return Message(
                "TLS to {address} failed. Check the URL and ELASTICSEARCH_CA_CERTS.",
                address=self.address,
            )
        if isinstance(error, ConnectionTimeout):
            return Message(
                "The search engine at {address} did not answer in time.", address=self.address
            )
        return Message(
            "Cannot reach the search engine at {address}. {remedy}",
            address=self.address,
            remedy=Message("Start it with `papersearch node start`.")
            if self.settings.uses_local_node
            else Message("Check that it is running, and check ELASTICSEARCH_URL."),
        )

    def _refusal(self, error: ApiError) -> PapersearchError:
        kind, reason = cause_of(error.body.get("error") if isinstance(error.body, dict) else None)
        if kind == "index_not_found_exception":
            return IndexMissing(
                "The index {name} does not exist yet. `papersearch reindex` builds it.",
                name=repr(self.alias),
            )
        if "in serverless mode" in reason:  # A key that may not ask who the server is.
            return self._serverless()
        if error.status_code in (401, 403) and kind != "cluster_block_exception":
            return EngineUnavailable(
                "The search engine at {address} refused access ({detail}). Check "
                "ELASTICSEARCH_API_KEY, or ELASTICSEARCH_USERNAME and ELASTICSEARCH_PASSWORD.",
                address=self.address,
                detail=reason,
            )
        return EngineUnavailable(
            "The search engine answered {n}: {detail}", n=error.status_code, detail=reason
        )

    def _serverless(self) -> EngineUnavailable:
        return EngineUnavailable(
            "The server at {address} is Elastic's Serverless, which lets no one manage shards. "
            "papersearch needs Elasticsearch 9, hosted or your own.",
            address=self.address,
        )


def cause_of(error: Any) -> tuple[str, str]:
    """The type and reason of an engine error, which may be an object or a plain string."""
    if not isinstance(error, dict):
        return "", str(error or "no reason given")
    cause = (error.get("root_cause") or [error])[0]
    return cause.get("type", ""), cause.get("reason") or cause.get("type", "no reason given")
