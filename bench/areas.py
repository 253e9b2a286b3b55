"""How many papers of a held-back fifth of ICML 2026 get an inferred area, and the right one."""

from collections.abc import Iterator
from itertools import islice

from bench.collection import Collection, engine_url
from bench.data import Item, json_lines
from papersearch.paper import Placing
from papersearch.store import Store, inferred_areas

CONFERENCE = "corpus/icml2026.jsonl.gz"
#: Medical papers, which should get no area.
FAR = "screening/nsaids.jsonl.gz"


def held_back() -> dict[str, Item]:
    labelled = (paper for paper in json_lines(CONFERENCE) if paper.get("area"))
    return {paper["id"]: paper for paper in islice(labelled, 0, None, 5)}


def items() -> Iterator[Item]:
    held = held_back()
    for paper in json_lines(CONFERENCE):
        yield paper | {"area": None, "subarea": None} if paper["id"] in held else paper
    for paper in json_lines(FAR):
        yield {"id": f"far-{paper['id']}", "title": paper["title"], "abstract": paper["abstract"]}


def row(collection: Collection, name: str) -> str:
    with Store(collection.settings) as store, store.reading() as connection:
        placed = inferred_areas.every(connection)
    found = {source: one for id, one in placed.items() for source in collection.source_ids[id]}
    held = held_back()
    pairs = [
        (found[id], Placing(p["area"], p.get("subarea"))) for id, p in held.items() if id in found
    ]
    right = sum(guess.area == truth.area for guess, truth in pairs)
    finer = [guess == truth for guess, truth in pairs if guess.subarea]
    far = sum(source.startswith("far-") for source in found)
    return (
        f"| {name} | {len(pairs) / len(held):.1%} of {len(held):,} | {right / len(pairs):.1%} "
        f"| {len(finer) / len(held):.1%} | {sum(finer) / max(1, len(finer)):.1%} | {far} |"
    )


def main() -> None:
    with engine_url() as url:
        collection = Collection("areas", url, items)
        collection.load(vectors=True)
        print("| | Get an area | Right | Get a subarea | Right | Medical papers that get one |")
        print("|---|---|---|---|---|---|")
        print(row(collection, "With vectors"), flush=True)
        collection.environ["PAPERSEARCH_MODEL"] = "off"
        collection.run("embed")
        print(row(collection, "Without"))


if __name__ == "__main__":
    main()
