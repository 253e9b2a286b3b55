"""Lists, marks, tags, assignments and saved searches.

Rows stay on the paper id that they were made on, whatever is merged later.
"""

from sqlalchemy import Column, ForeignKey, Index, Integer, Table, Text

from papersearch.store.schema.base import metadata

# A deleted list's id is not given out again, since links and saved searches hold it. `stamp` is
# drawn anew whenever its entries change.
lists = Table(
    "lists",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("name", Text, nullable=False),
    Column("name_key", Text, nullable=False, unique=True),
    Column("maker_id", ForeignKey("members.id"), nullable=False),
    Column("created_at", Text, nullable=False),
    Column("stamp", Text),
    sqlite_autoincrement=True,
)

# Entries that were added all at once share their `added_at`, by which that can be undone.
list_entries = Table(
    "list_entries",
    metadata,
    Column("list_id", ForeignKey("lists.id"), primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), primary_key=True, index=True),
    Column("assignee_id", ForeignKey("members.id")),
    Column("added_at", Text),
    Column("adder_id", Integer),
    Index("ix_list_entries_added", "list_id", "added_at", "adder_id"),
)

# What held before a change: a member's verdict, or a place in a list and its assignee.
triage_changes = Table(
    "triage_changes",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("paper_id", Text, nullable=False),
    Column("member_id", Integer),
    Column("verdict", Text),
    Column("list_id", Integer),
)

# `decided_at` says which verdict counts when one member judged two papers that are now one.
marks = Table(
    "marks",
    metadata,
    Column("paper_id", ForeignKey("papers.id"), primary_key=True),
    Column("member_id", ForeignKey("members.id"), primary_key=True),
    Column("verdict", Text),
    Column("decided_at", Text),
    Column("note", Text, nullable=False),
)

# Each note's words as they are searched for. Most marks have no note, so this table is small.
note_words = Table(
    "note_words",
    metadata,
    Column("paper_id", ForeignKey("papers.id"), primary_key=True),
    Column("member_id", ForeignKey("members.id"), primary_key=True),
    Column("words", Text, nullable=False),
)

tags = Table(
    "tags",
    metadata,
    Column("paper_id", ForeignKey("papers.id"), primary_key=True),
    Column("name_key", Text, primary_key=True, index=True),
    Column("name", Text, nullable=False),
)

# One paper given to one member, outside any list. `due` is an ISO date.
assignments = Table(
    "assignments",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("paper_id", ForeignKey("papers.id"), nullable=False, index=True),
    Column("reader_id", ForeignKey("members.id"), nullable=False),
    Column("giver_id", ForeignKey("members.id"), nullable=False),
    Column("due", Text),
    sqlite_autoincrement=True,
)

# `query` is a URL's query string. Papers after the position `seen` are new to the member.
saved_searches = Table(
    "saved_searches",
    metadata,
    Column("id", Integer, primary_key=True),
    Column("member_id", ForeignKey("members.id"), nullable=False),
    Column("name", Text, nullable=False),
    Column("query", Text, nullable=False),
    Column("seen", Integer, nullable=False),
    Column("feed_digest", Text, unique=True),
    Column("created_at", Text, nullable=False),
    sqlite_autoincrement=True,
)
