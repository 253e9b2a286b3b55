"""Papers in Chinese. Any member may ask for them and correct them; the worker makes them."""

from collections.abc import Sequence
from dataclasses import dataclass
from datetime import timedelta

from sqlalchemy import Connection

from papersearch.errors import BadParameter
from papersearch.folding import HAS_HAN
from papersearch.models.material import hash_of, title_and_abstract
from papersearch.models.translating import MAX_SUMMARY, MAX_TITLE
from papersearch.paper import Paper
from papersearch.store import Store, lists, locks, model_calls, papers, translations
from papersearch.store import translation_queue as queue
from papersearch.store.members import Member
from papersearch.store.translations import Translation
from papersearch.team import validation
from papersearch.team.transactions import reads

PAPERS_A_DAY = 3000


@dataclass(frozen=True)
class Progress:
    total: int
    translated: int
    waiting: int


def exist(store: Store) -> bool:
    return translations.exist(store)


@reads
def of_papers(connection: Connection, paper_ids: Sequence[str]) -> dict[str, Translation]:
    """Visitors of a public site may read them too."""
    return translations.of_papers(connection, paper_ids)


def is_due(paper: Paper, made: Translation | None) -> bool:
    """Whether the model has yet to see the paper as it now is. One in Chinese needs nothing."""
    if made and made.is_corrected:
        return False
    title, abstract = texts = title_and_abstract(paper)
    is_foreign = len(HAS_HAN.findall(title or abstract)) * 5 < len(title or abstract)
    return is_foreign and not (made and made.text_hash == hash_of(texts))


@reads
def failures(connection: Connection, paper_ids: Sequence[str]) -> dict[str, int]:
    """For those of the papers that wait for the model, how often it has failed on each."""
    return queue.attempts(connection, paper_ids)


def ask_for_shown(store: Store, member: Member, paper_ids: Sequence[str]) -> None:
    """For papers that are due and on someone's screen. They go before all others."""
    with store.writing() as connection:
        _add(connection, member, paper_ids, again=False)
        queue.hasten(connection, paper_ids)


def ask_for_list(store: Store, member: Member, list_id: str | int) -> int:
    """Returns how many of its papers were left out, being past the member's limit."""
    with store.reading() as connection:
        ids = _listed(connection, list_id)
        made, rows = translations.of_papers(connection, ids), papers.load(connection, ids)
    due = [id for id in ids if (paper := rows[id].paper) and is_due(paper, made.get(id))]
    with store.writing() as connection:
        return _add(connection, member, due, again=True)


@reads
def progress(connection: Connection, member: Member, list_id: str | int) -> Progress:
    ids = _listed(connection, list_id)
    waiting = sum(n < queue.MOST_ATTEMPTS for n in queue.attempts(connection, ids).values())
    return Progress(len(ids), len(translations.of_papers(connection, ids)), waiting)


def correct(store: Store, member: Member, paper_id: str, title: str, summary: str) -> None:
    """The model never replaces a correction. One that is blank hides its version."""
    title, summary = (" ".join(validation.text(text).split()) for text in (title, summary))
    if len(title) > MAX_TITLE or len(summary) > MAX_SUMMARY:
        raise BadParameter(
            "The title may have {title} characters, and the summary {summary}.",
            title=MAX_TITLE,
            summary=MAX_SUMMARY,
        )
    with store.change() as change:
        paper = papers.get(change.connection, paper_id)
        made = Translation(title, summary, hash_of(title_and_abstract(paper)), is_corrected=True)
        translations.save(change, paper.id, made, member.id)


def withdraw_correction(store: Store, member: Member, paper_id: str) -> None:
    with store.change() as change:
        translations.delete_corrections(change, papers.get(change.connection, paper_id).id)


def _listed(connection: Connection, list_id: str | int) -> list[str]:
    return list(lists.assignees(connection, lists.get(connection, list_id).id))


def _add(connection: Connection, member: Member, ids: Sequence[str], *, again: bool) -> int:
    """With `again`, papers that were given up get a new start. Returns how many do not fit."""
    locks.hold(connection, "translation queue")
    tried = queue.attempts(connection, ids)
    new = [id for id in ids if id not in tried or (again and tried[id] >= queue.MOST_ATTEMPTS)]
    day = timedelta(days=1)
    granted = model_calls.take(connection, member.id, "translation", len(new), PAPERS_A_DAY, day)
    queue.add(connection, new[:granted])
    return len(new) - granted
