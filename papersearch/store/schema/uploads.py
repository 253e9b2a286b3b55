"""Imports that were started in the browser."""

from sqlalchemy import Boolean, Column, ForeignKey, Integer, LargeBinary, Table, Text

from papersearch.store.schema.base import metadata

# Work that a page leaves to the worker: to preview or import an upload, or to undo an import.
# `options` and `preview` are JSON. `attempts` counts the runs that began and never ended.
jobs = Table(
    "jobs",
    metadata,
    Column("id", Text, primary_key=True),
    Column("name", Text, nullable=False),
    Column("state", Text, nullable=False, index=True),
    Column("created_at", Text, nullable=False),
    Column("options", Text, nullable=False),
    Column("preview", Text),
    Column("import_id", Integer),
    Column("is_undo", Boolean, nullable=False),
    Column("attempts", Integer, nullable=False),
    Column("done", Integer),
    Column("total", Integer),
    Column("trouble", Text),
    Column("member_id", ForeignKey("members.id")),
)

# The bytes are here, not on disk, because web servers and workers may share nothing else.
upload_chunks = Table(
    "upload_chunks",
    metadata,
    Column("job_id", ForeignKey("jobs.id"), primary_key=True),
    Column("number", Integer, primary_key=True),
    Column("data", LargeBinary, nullable=False),
)
