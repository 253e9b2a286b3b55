"""Has the language model translate the papers that members have asked for."""

import time
from collections.abc import Callable
from contextlib import suppress
from datetime import timedelta
from threading import Thread
from typing import NoReturn

from papersearch.errors import NotFound, PapersearchError
from papersearch.http.service import ServiceError
from papersearch.models import translating
from papersearch.models.chat import UnusableAnswer
from papersearch.models.material import hash_of, title_and_abstract
from papersearch.search.chinese import team_terms, terminology
from papersearch.settings import Settings
from papersearch.store import Store, papers, translations
from papersearch.store import translation_queue as queue
from papersearch.store.translations import Translation
from papersearch.team.translations import is_due

#: Few, so that a small server still has room for rewrites.
AT_ONCE = 2
POLL = 0.5
#: Seconds without a call once the endpoint has failed, and before a paper's next attempt.
REST, RETRY = 15, 60


class Translator:
    def __init__(self, settings: Settings, store: Store, report: Callable[[str], None]) -> None:
        self.settings, self.store, self.report = settings, store, report
        self._trouble = ""

    def start(self) -> None:
        """In threads of its own, so that a slow model holds up nothing else."""
        for _ in range(AT_ONCE if self.settings.llm else 0):
            Thread(target=self._run, daemon=True).start()

    def translate_next(self) -> bool:
        """False if no paper is waiting."""
        if not queue.has_due(self.store):
            return False
        with self.store.writing() as connection:
            paper_id = queue.take(connection, timedelta(seconds=translating.DEADLINE + RETRY))
        if paper_id is None:
            return False
        try:
            with suppress(NotFound):
                self._translate(paper_id)
        except ServiceError:
            with self.store.writing() as connection:
                queue.put_off(connection, paper_id, timedelta(seconds=RETRY))
            raise
        with self.store.writing() as connection:
            queue.remove(connection, paper_id)
        return True

    def _translate(self, paper_id: str) -> None:
        with self.store.reading() as connection:
            paper = papers.get(connection, paper_id)
            before = translations.of_papers(connection, [paper.id]).get(paper.id)
        if is_due(paper, before):
            texts = title_and_abstract(paper)
            start = "\n".join(texts)[: translating.MAX_MATERIAL]
            glossary = terminology.terms_in(start, team_terms.entries(self.store))
            title, summary = translating.translate(self.settings, *texts, glossary)
            with self.store.change() as change:
                present = papers.get(change.connection, paper.id).id  # After a merge meanwhile.
                translations.save(change, present, Translation(title, summary, hash_of(texts)))

    def _run(self) -> NoReturn:
        while True:
            try:
                if not self.translate_next():
                    time.sleep(POLL)
            except PapersearchError as error:
                if str(error) != self._trouble:
                    self.report(f"No translation: {error}")
                self._trouble = str(error)
                time.sleep(0 if isinstance(error, UnusableAnswer) else REST)
