"""What the language model has made, and what it is yet to be asked."""

from sqlalchemy import BigInteger, Boolean, Column, ForeignKey, Integer, Table, Text

from papersearch.store.schema.base import metadata

# `key` is a hash of the model's name and the query. `rewrite` is null while the model is asked.
rewrites = Table(
    "rewrites",
    metadata,
    Column("key", Text, primary_key=True),
    Column("rewrite", Text),
    Column("asked_at", Text, nullable=False),
)

# How many calls a member has caused for one purpose, in the period that began at `since`.
model_calls = Table(
    "model_calls",
    metadata,
    Column("member_id", ForeignKey("members.id"), primary_key=True),
    Column("purpose", Text, primary_key=True),
    Column("since", Text, nullable=False),
    Column("calls", Integer, nullable=False),
)

# A paper in Chinese: the model's version, and over it a member's. Like a mark, each stays on the
# id that it was made on. `text_hash` is of the title and abstract that the paper had then.
translations = Table(
    "translations",
    metadata,
    Column("paper_id", ForeignKey("papers.id"), primary_key=True),
    Column("is_corrected", Boolean, primary_key=True),
    Column("title", Text, nullable=False),
    Column("summary", Text, nullable=False),
    Column("text_hash", BigInteger, nullable=False),
    Column("made_at", Text, nullable=False),
    Column("member_id", ForeignKey("members.id")),
)

# The papers that the worker is to translate. `shown_at` is empty for those that are asked for
# ahead of time, and `place` is their order among those asked for together.
translation_queue = Table(
    "translation_queue",
    metadata,
    Column("paper_id", ForeignKey("papers.id"), primary_key=True),
    Column("shown_at", Text, nullable=False),
    Column("place", Integer, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("due_at", Text, nullable=False),
)
