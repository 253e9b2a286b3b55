"""Crossref, which registers the DOIs of most journals and proceedings."""

from urllib.parse import quote

from indexer.sources.session import Download, Session, json_at, paper_service

SERVICE = paper_service("Crossref", pace=0.2, attempts=3)


def look_up(session: Session, name: str, doi: str) -> Download | None:
    url = f"https://api.crossref.org/works/{quote(doi)}"
    reply = session.find(SERVICE, url, check=lambda reply: json_at(reply, "message.DOI", str))
    return Download(name, session.read(name, reply.body)) if reply else None
