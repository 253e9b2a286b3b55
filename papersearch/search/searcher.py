"""Runs a search: interprets it, asks the engine, ranks, and explains."""

import re
from dataclasses import replace
from typing import TYPE_CHECKING

from papersearch import engine, traffic
from papersearch.db import Store
from papersearch.engine.cluster import Cluster
from papersearch.llm.encoder import Vector
from papersearch.papers import people
from papersearch.papers.names import first_person, name_key, name_of_person
from papersearch.search import facets, related
from papersearch.search.chinese import team_terms
from papersearch.search.chinese.glossary import with_team_terms
from papersearch.search.chinese.scripts import simplified
from papersearch.search.explaining import Explainer
from papersearch.search.facets import FACETS, FacetValue
from papersearch.search.highlighting import Marker
from papersearch.search.names import authors
from papersearch.search.names.cache import LETTERS, AuthorCache
from papersearch.search.ordering import Ordering, Page
from papersearch.search.parameters import MAX_WINDOW, Search
from papersearch.search.plans import Plan, falls_back, may_fall_back, plan_for, with_rewrite
from papersearch.search.query import spelling
from papersearch.search.query.clauses import Clause, narrowed
from papersearch.search.query.compiler import compile_query
from papersearch.search.query.interpretation import Interpretation, interpret
from papersearch.search.query.parser import Or
from papersearch.search.query.usage import IndexedLibrary
from papersearch.search.ranking import reranking
from papersearch.search.ranking.descriptions import MOST, Places
from papersearch.search.readiness import Readiness
from papersearch.search.results import Results
from papersearch.search.themes import stored as stored_themes

if TYPE_CHECKING:
    from papersearch.search.ranking.likely import Learner


class Searcher:
    def __init__(self, cluster: Cluster, store: Store) -> None:
        self.cluster = cluster
        self.store = store
        self.reranker = reranking.Reranker(cluster.settings, store)
        self._order = Ordering(cluster, self.reranker)
        self._library = IndexedLibrary(cluster, store)
        self._authors = {name: AuthorCache(cluster, store, name) for name in ("author", "person")}
        self.readiness = Readiness(cluster, store)

    @property
    def learner(self) -> "Learner":
        return self._order.learner

    def search(self, search: Search, *, for_page: bool = False) -> Results:
        """A page shows people and not names, and the count of the query as an exact phrase."""
        traffic.note_search(self.cluster.settings.home)
        meaning = self.interpret(search.q)
        plan = self._plan(search, meaning, relaxed=meaning.is_long)
        results = self._results(plan, for_page)
        may = not (results.total or plan.found) and may_fall_back(meaning)
        if may and (not search.is_narrowed or falls_back(self.cluster, meaning)):
            plan = self._plan(search, meaning, relaxed=True)
            results = self._results(plan, for_page)
        if not (results.total or results.related):
            best = related.nearest_to_words(self.cluster, self.reranker, plan)
            hits = map(_explainer(plan).hit, engine.hits_at(self.cluster, best))
            results = replace(results, related=tuple(hits))
        either = any(isinstance(node, Or) for node in meaning.conditions)
        if not meaning.is_long and (not results.total or results.relaxed or either):
            query = spelling.other_query(
                self.cluster, search.q, meaning, found_nothing=not results.total
            )
            other = replace(search, q=query or "", rewrite="")
            if query and engine.count(self.cluster, self.matching(other)):
                results = replace(results, did_you_mean=query)
        return results

    def interpret(self, query: str) -> Interpretation:
        glossary = with_team_terms(team_terms.entries(self.store) if query else ())
        return interpret(query, glossary, self._library)

    def plan(self, search: Search) -> Plan:
        meaning = self.interpret(search.q)
        relaxed = meaning.is_long or falls_back(self.cluster, meaning)
        return self._plan(search, meaning, relaxed=relaxed)

    def matching(self, search: Search, *, without: str | None = None) -> Clause:
        """A query for exactly the papers that `search` finds."""
        return self.plan(search).matching(without)

    def all_ids(self, search: Search) -> list[str]:
        """Every match, past the paging limit too. Up to that limit they are in the search's order;
        more come in order of arrival, which an import meanwhile cannot disturb."""
        found = self.first_ids(search, MAX_WINDOW)
        return list(self.positions(search) if len(found) == MAX_WINDOW else dict.fromkeys(found))

    def positions(self, search: Search) -> dict[str, int]:
        """The id and position of every match, by arrival."""
        query = self.matching(search)
        bare = {"sort": ["position", "id"], "stored_fields": "_none_", "track_total_hits": False}
        found, after = dict[str, int](), [-1, ""]
        while True:
            more = engine.hits(
                self.cluster, query=query, size=MAX_WINDOW, search_after=after, **bare
            )
            found |= {hit["sort"][1]: hit["sort"][0] for hit in more}
            if len(more) < MAX_WINDOW:
                return found
            after = more[-1]["sort"]

    def first_ids(self, search: Search, most: int) -> list[str]:
        return [hit["_id"] for hit in self._order.first(self.plan(search), most)]

    def authors(self, search: Search, typed: str, facet: str, size: int = 20) -> list[FacetValue]:
        """The `author` or `person` facet of `search`, narrowed to names that start as typed."""
        word = name_key(typed)
        is_word = re.fullmatch("[a-z]+", word) and len(word) <= LETTERS
        is_simple = is_word and not (search.q or search.is_narrowed)
        found = self._authors[facet].starting_with(word, size) if is_simple else None
        if found is None:
            found = self._authors_in(self.plan(search), typed if word else "", facet, size)
        return authors.labelled(self.store, facet, found)

    def coauthors(self, search: Search) -> list[FacetValue]:
        """The other people on the papers that `search` finds for a person or a name."""
        own = {*search.filters.get("person", ())}
        names = facets.terms_of("author", search.filters)
        found = authors.counted(
            self.cluster, self.matching(search), {"field": "people", "size": 100}
        )
        others = [
            v for v in found if v.value not in own and name_of_person(str(v.value)) not in names
        ]
        return authors.labelled(self.store, "person", others[:15])

    def namesakes(self, key: str) -> list[FacetValue]:
        """All the people who bear a name, with their counts of papers."""
        first = re.sub(r"(\W)", r"\\\1", first_person(key))
        counting = {
            "field": "people",
            "size": 200,
            "include": f"{first}(\\~.*)?",
            "execution_hint": "map",
        }
        found = authors.counted(self.cluster, {"prefix": {"people": first_person(key)}}, counting)
        return authors.labelled(self.store, "person", found)

    def with_current_people(self, search: Search) -> Search:
        """A link or a saved search may name a person who has since been joined to another."""
        if "person" not in search.filters:
            return search
        ids = dict.fromkeys(people.current(self.store, id) for id in search.filters["person"])
        return replace(search, filters={**search.filters, "person": tuple(ids)})

    def _authors_in(self, plan: Plan, typed: str, facet: str, size: int) -> list[FacetValue]:
        search = plan.search
        if not typed:
            counting = facets.aggregations(search.filters, [facet], inferred=search.with_inferred)
            counted = engine.ask(self.cluster, query=plan.unfiltered(), aggs=counting, size=0)
            return facets.read_counts(facet, counted["aggregations"], search.filters)
        among = plan.matching(without=facet)
        found = authors.starting_with(self.cluster, facet, typed, size, among)
        if facet == "person" and (ids := people.written_as(self.store, simplified(typed))):
            known = authors.counted(self.cluster, among, {"field": "people", "include": ids})
            found = list(dict.fromkeys(known + found))[:size]
        selected = facets.terms_of(facet, search.filters)
        return [replace(value, selected=value.value in selected) for value in found]

    def _plan(self, search: Search, meaning: Interpretation, *, relaxed: bool) -> Plan:
        self.readiness.check()
        search = stored_themes.resolved(self.store, self.with_current_people(search))
        meaning = replace(meaning, inferred=search.with_inferred) if meaning.conditions else meaning
        typed = plan_for(self.cluster, self.reranker, search, meaning, relaxed=relaxed)
        self.readiness.require(typed)
        if not (search.rewrite and meaning.concepts):
            return typed
        exact = engine.positions(self.cluster, compile_query(meaning).matching, MOST)
        if len(exact) == MOST and not relaxed:
            return typed  # There is no room for more.
        unfiltered = replace(typed, search=Search(search.q))
        ranked = [hit["sort"][-1] for hit in self._order.first(unfiltered, MOST)] if exact else []
        near = [] if relaxed or len(exact) > related.FEW else self._related_to(unfiltered)
        places = Places(
            {at: place for place, at in enumerate(ranked) if at in exact},
            {at: len(exact) + 2 * place + 1 for place, at in enumerate(near)},
        )
        return with_rewrite(self.cluster, self.reranker, typed, places)

    def _related(self, plan: Plan, page: Page, vector: Vector | None) -> list[int]:
        if plan.found and plan.typed and not plan.typed.found:
            return [at for at in self._related_to(plan.typed) if at not in plan.found.positions]
        if plan.found or page.total > related.FEW:
            return []
        matches = None if plan.search.has_conditions else page.by_words
        return related.related_positions(self.cluster, self.reranker, plan, vector, matches)

    def _related_to(self, plan: Plan) -> list[int]:
        vector = self._order.vector(plan)
        return related.related_positions(self.cluster, self.reranker, plan, vector)

    def _results(self, plan: Plan, for_page: bool) -> Results:
        search, meaning = plan.search, plan.meaning
        quoted = plan.as_phrase() if for_page else None
        names = [n for n in FACETS if n != "author" or n in search.filters or not for_page]
        few_match = bool(plan.found) or len(meaning.concepts) + len(meaning.conditions) > 1
        counting = facets.aggregations(
            search.filters,
            names,
            few_match=few_match,
            inferred=search.with_inferred,
            as_tree=for_page,
        )
        if quoted:
            exact = compile_query(interpret(quoted.q, meaning.glossary)).matching
            counting["phrase"] = {"filter": narrowed(exact, search.filter_clauses())}
        vector = self._order.vector(plan)
        page = self._order.page(plan, counting, vector)
        near = self._related(plan, page, vector)
        found = page.hits + engine.hits_at(self.cluster, [*page.wanted, *near])
        explainer = _explainer(plan)
        hits = tuple(explainer.hit(one) for one in found if one["sort"][-1] not in near)
        is_name = any(hit.matched_authors for hit in hits[:1])
        readings, untranslated = explainer.readings(hits)
        counted = page.aggregations
        values = {name: facets.read_counts(name, counted, search.filters) for name in names}
        return Results(
            total=page.total,
            hits=hits,
            facets={name: authors.labelled(self.store, name, values[name]) for name in names},
            no_institution=facets.without_institution(counted),
            relaxed=plan.found is not None,
            cut_lists=counted.get("cut_lists", {}).get("doc_count", 0),
            readings=readings,
            guesses=meaning.guesses,
            untranslated=untranslated,
            clipped=meaning.clipped or plan.wordings[0].compiled.clipped,
            reranked=search.sort == "relevance" and (vector is not None or plan.has_meaning),
            embedding=self.reranker.state(),
            related=() if is_name else tuple(map(explainer.hit, found[len(hits) :])),
            is_whole=plan.found is None or plan.found.is_whole,
            rewritten=search.rewrite if len(plan.wordings) > 1 else None,
            phrase=(quoted, counted["phrase"]["doc_count"]) if quoted else None,
            rebuilding=self.readiness.is_rebuilding,
            plan=plan,
        )


def _explainer(plan: Plan) -> Explainer:
    marker = Marker(one for wording in plan.wordings for one in wording.compiled.sought)
    return Explainer(plan.meaning, marker, plan.search.filters)
