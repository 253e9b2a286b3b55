"""How to call a service, what it answers, and how a call fails."""

import json
from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any

from papersearch.errors import BadParameter, PapersearchError


@dataclass(frozen=True)
class Service:
    #: What errors call it. They never give the address, which may hold a key.
    name: str
    #: Skips the check that the address is public. Only for an address that is built in, or that
    #: the admin set or gave on the command line. A redirect to another host is still checked.
    trusted: bool = False
    #: Whether PAPERSEARCH_MIRROR stands in for it, as it does for the sources of papers.
    mirrored: bool = False
    #: Seconds between requests. They go one at a time, among all services of this name.
    pace: float = 0
    #: Seconds for the whole call, with its waits, redirects and retries.
    deadline: float = 30
    #: Seconds of silence after which an attempt is given up.
    stall: float = 30
    max_bytes: int = 10_000_000
    #: Raise it only where a repeated request does no harm.
    attempts: int = 1


@dataclass(frozen=True)
class Reply:
    service: str
    #: After redirects, and without the mirror.
    url: str = field(repr=False)
    status: int
    headers: Mapping[str, str] = field(repr=False)
    body: bytes = field(repr=False)

    def json(self) -> Any:
        try:  # Unlike orjson, this bears a stray control character or half an emoji.
            return json.loads(self.body, strict=False)
        except (ValueError, RecursionError):
            raise self.garbled() from None

    def garbled(self) -> "ServiceDown":
        """The error for a body that is not of the expected shape."""
        return ServiceDown(
            "{service} sent a reply that is cut short, or is not the data that was asked for.",
            service=self.service,
        )


class ServiceError(PapersearchError):
    """A call to an outside service failed. `reply` is set if its status was the failure."""

    code = "service_error"
    reply: Reply | None = None

    @property
    def status(self) -> int | None:
        return self.reply.status if self.reply else None


class ServiceDown(ServiceError):
    """Another attempt may succeed."""

    code = "service_down"
    retry_after = 0.0


class AddressRefused(ServiceError, BadParameter):
    code = "address_refused"
