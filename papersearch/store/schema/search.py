"""What search keeps beside the index."""

from sqlalchemy import BigInteger, Column, ForeignKey, Integer, LargeBinary, Table, Text

from papersearch.store.schema.base import metadata

# Half-precision sentence vectors. `vector` is null for text that the model cannot read.
# `serial` rises with each write, so that the matrix on disk can catch up.
vectors = Table(
    "vectors",
    metadata,
    Column("paper_id", ForeignKey("papers.id"), primary_key=True),
    Column("model", Text, nullable=False),
    Column("revision", BigInteger, nullable=False),
    Column("text_hash", BigInteger, nullable=False),
    Column("vector", LargeBinary),
    Column("serial", BigInteger, index=True),
)

# How far the filling of vectors has come, for the site and `doctor` to show.
embedding = Table(
    "embedding",
    metadata,
    Column("model", Text, primary_key=True),
    Column("done", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("trouble", Text),
)

# The team's additions to the glossary. `english` holds one or more forms, with commas between.
terms = Table(
    "terms",
    metadata,
    Column("chinese", Text, primary_key=True),
    Column("english", Text, nullable=False),
)

# What a model made of papers whose sources give no area.
inferred_areas = Table(
    "inferred_areas",
    metadata,
    Column("paper_id", ForeignKey("papers.id"), primary_key=True),
    Column("area", Text, nullable=False),
    Column("subarea", Text),
)
