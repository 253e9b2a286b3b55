"""The sources that the team follows, and what each member has seen arrive."""

from sqlalchemy import Column, ForeignKey, Integer, Table, Text

from papersearch.store.schema.base import metadata

# `from_day` is the first day that the next run asks arXiv for. `added` counts the papers that the
# last successful run brought, and `total` those of all runs.
follows = Table(
    "follows",
    metadata,
    Column("name", Text, primary_key=True),
    Column("created_at", Text, nullable=False),
    Column("from_day", Text, nullable=False),
    Column("due_at", Text, nullable=False),
    Column("succeeded_at", Text),
    Column("added", Integer, nullable=False),
    Column("total", Integer, nullable=False),
    Column("trouble", Text),
)

# Records of old papers, which a follow brought only because their source had touched them.
backfill = Table("backfill", metadata, Column("fingerprint", Text, primary_key=True))

# The position of the newest paper when the member last looked at the home page's arrivals.
visits = Table(
    "visits",
    metadata,
    Column("member_id", ForeignKey("members.id"), primary_key=True),
    Column("seen", Integer, nullable=False),
)
