"""What exports keep."""

from sqlalchemy import Column, ForeignKey, Table, Text

from papersearch.store.schema.base import metadata

# A readable key stays on the paper id that it was given to, since manuscripts cite it.
citation_keys = Table(
    "citation_keys",
    metadata,
    Column("key", Text, primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), nullable=False, unique=True),
)
