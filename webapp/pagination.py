"""One page of a list that is held whole."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Generic, TypeVar

from flask import request

Item = TypeVar("Item")


@dataclass(frozen=True)
class Page(Generic[Item]):
    items: Sequence[Item]
    number: int
    last: int
    total: int


def requested_page(items: Sequence[Item], size: int) -> Page[Item]:
    """A page past the end gives the last, since these lists shrink as people work on them."""
    last = max(1, -(-len(items) // size))
    number = min(max(1, request.args.get("page", 1, type=int)), last)
    return Page(items[(number - 1) * size : number * size], number, last, len(items))
