"""Digests, and the papers that each has told of."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, Table, Text

from papersearch.store.schema.base import metadata

# With no `name`, a digest goes by its search's. Papers after the position `seen` are new to it.
# `unconfirmed` is the `seen` before a message that is being sent, or whose sending was cut short.
digests = Table(
    "digests",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("member_id", ForeignKey("members.id"), nullable=False),
    Column("search_id", ForeignKey("saved_searches.id", ondelete="CASCADE")),
    Column("name", Text),
    Column("kind", Text, nullable=False),
    Column("address", Text, nullable=False),
    Column("secret", Text, nullable=False),
    Column("trusted", Boolean, nullable=False),
    Column("period", Text, nullable=False),
    Column("prefix", Text, nullable=False),
    Column("language", Text, nullable=False),
    Column("seen", Integer, nullable=False),
    Column("unconfirmed", Integer),
    Column("due_at", Text, nullable=False),
    Column("sent_at", Text),
    Column("sent", Integer, nullable=False, default=0),
    Column("failures", Integer, nullable=False, default=0),
    Column("trouble", Text),
    sqlite_autoincrement=True,
)

# A position cannot say this: a paper that is undone and imported again gets a new one.
told = Table(
    "told",
    metadata,
    Column("digest_id", ForeignKey("digests.id", ondelete="CASCADE"), primary_key=True),
    Column("paper_id", Text, primary_key=True),
    sqlite_with_rowid=False,
)
