"""A stand-in for arXiv on loopback, which announces some papers."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from datetime import UTC, datetime
from email.utils import format_datetime
from threading import Thread
from xml.etree.ElementTree import Element, SubElement, tostring

from werkzeug import Response
from werkzeug.serving import make_server

from bench.data import Item


@contextmanager
def announcing(papers: Iterable[Item]) -> Iterator[str]:
    """Yields a value for PAPERSEARCH_MIRROR. Every request is answered with all the papers."""
    now, root = datetime.now(UTC), Element("OAI-PMH")
    listed = SubElement(root, "ListRecords")
    for number, paper in enumerate(papers, 1):
        record = SubElement(listed, "record")
        SubElement(SubElement(record, "header"), "datestamp").text = now.date().isoformat()
        about = SubElement(SubElement(record, "metadata"), "arXivRaw")
        SubElement(SubElement(about, "version"), "date").text = format_datetime(now)
        fields = {
            "id": f"{now:%y%m}.{number:05}",
            "title": paper["title"],
            "abstract": paper["abstract"],
            "authors": ", ".join(paper["authors"]),
            "categories": "cs.LG",
        }
        for name, text in fields.items():
            SubElement(about, name).text = "".join(filter(str.isprintable, text))
    server = make_server("127.0.0.1", 0, Response(tostring(root), mimetype="text/xml"))
    Thread(target=server.serve_forever, daemon=True).start()
    try:
        yield f"http://127.0.0.1:{server.server_port}"
    finally:
        server.shutdown()
