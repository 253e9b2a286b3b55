"""Joining, dismissing and splitting with no member named."""

from collections.abc import Collection

from indexer.curation import rulings
from papersearch.errors import BadParameter
from papersearch.store import Store
from papersearch.team import library


def join(store: Store, first_id: str, second_id: str) -> str:
    _check_two(store, first_id, second_id)
    return rulings.join(store, None, first_id, second_id)


def dismiss(store: Store, first_id: str, second_id: str) -> None:
    _check_two(store, first_id, second_id)
    rulings.keep_apart(store, None, first_id, second_id)


def split(store: Store, paper_id: str, record_ids: Collection[int]) -> tuple[str, str]:
    return rulings.split(store, None, paper_id, record_ids)


def _check_two(store: Store, first_id: str, second_id: str) -> None:
    if library.paper(store, first_id).id == library.paper(store, second_id).id:
        raise BadParameter("Choose two different papers.")
