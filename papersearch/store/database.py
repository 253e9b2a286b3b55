"""Connections, transactions and locks, on SQLite or PostgreSQL."""

import zlib
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any, Self

from filelock import FileLock, Timeout
from sqlalchemy import Connection, Engine, Table, create_engine, event, func, make_url, select
from sqlalchemy.dialects import postgresql, sqlite
from sqlalchemy.exc import ArgumentError, DBAPIError, IntegrityError, ProgrammingError

from papersearch.errors import PapersearchError, StoreUnavailable
from papersearch.settings import Settings
from papersearch.store import migrations
from papersearch.store.schema import identity


class Busy(PapersearchError):
    """Another process holds the lock."""


@dataclass(frozen=True)
class Change:
    """A transaction that may change papers. Only one is open at a time, across all processes."""

    connection: Connection
    revision: int


class Store:
    """Opens the database at first use, and migrates it if it is from an earlier release."""

    def __init__(self, settings: Settings) -> None:
        self.engine = _engine(settings.database_url)
        self.address = self.engine.url.render_as_string(hide_password=True)
        self._is_sqlite = self.engine.dialect.name == "sqlite"
        self._is_open = False

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.engine.dispose()

    @contextmanager
    def reading(self) -> Iterator[Connection]:
        with self._translating():
            self._open()
            with self.engine.connect() as connection:
                yield connection

    @contextmanager
    def snapshot(self) -> Iterator[Connection]:
        """Reads that all see the store as it was at the first of them."""
        with self.reading() as connection:
            if self._is_sqlite:
                yield connection.execution_options(sqlite_begin="BEGIN")
            else:
                yield connection.execution_options(isolation_level="REPEATABLE READ")

    @contextmanager
    def writing(self) -> Iterator[Connection]:
        with self._translating():
            self._open()
            with self._transaction() as connection:
                yield connection

    @contextmanager
    def change(self) -> Iterator[Change]:
        with self.writing() as connection:
            if self._is_sqlite:  # Room for a batch of an import, in memory and in the log.
                connection.exec_driver_sql("PRAGMA cache_size=-32000")
                connection.exec_driver_sql("PRAGMA wal_autocheckpoint=20000")
            # Updating this row also locks it, so revisions are committed in order.
            bump = identity.update().values(revision=identity.c.revision + 1)
            revision = connection.execute(bump.returning(identity.c.revision)).scalar_one()
            yield Change(connection, revision)

    def position(self) -> tuple[str, int]:
        """This store's id and its latest revision."""
        with self.reading() as connection:
            store_id, revision = connection.execute(
                select(identity.c.store_id, identity.c.revision)
            ).one()
        return store_id, revision

    @contextmanager
    def lock(self, name: str, *, wait: bool = True) -> Iterator[None]:
        """A lock among all who share the store. It is released if its holder dies."""
        with self._translating():
            held = self._file_lock(name, wait) if self._is_sqlite else self._server_lock(name, wait)
            with held:
                yield

    @contextmanager
    def _file_lock(self, name: str, wait: bool) -> Iterator[None]:
        file = Path(self.engine.url.database or "")
        try:
            lock = FileLock(file.parent / "locks" / f"{file.name}.{name}", blocking=wait).acquire()
        except Timeout:
            raise Busy(name) from None
        except OSError as error:
            raise self._unavailable(error.strerror) from error
        with lock:
            yield

    @contextmanager
    def _server_lock(self, name: str, wait: bool) -> Iterator[None]:
        key = zlib.crc32(f"papersearch.{name}".encode())
        with self.engine.connect().execution_options(isolation_level="AUTOCOMMIT") as connection:
            if wait:
                connection.execute(select(func.pg_advisory_lock(key)))
            elif not connection.scalar(select(func.pg_try_advisory_lock(key))):
                raise Busy(name)
            try:
                yield
            finally:
                connection.invalidate()  # Closing the session frees the lock in any state.

    @contextmanager
    def _transaction(self) -> Iterator[Connection]:
        with (
            self.engine.connect().execution_options(sqlite_begin="BEGIN IMMEDIATE") as connection,
            connection.begin(),
        ):
            yield connection

    def _open(self) -> None:
        if self._is_open:
            return
        # Under the lock even to look: SQLite refuses, without waiting, a second opener while the
        # first is switching a new file to its write-ahead log.
        with self.lock("migration"):
            with self.engine.connect() as connection:
                current = migrations.is_current(connection)
            if not current:
                with self._transaction() as connection:
                    migrations.upgrade(connection)
        self._is_open = True

    @contextmanager
    def _translating(self) -> Iterator[None]:
        try:
            yield
        except (IntegrityError, ProgrammingError):
            raise
        except DBAPIError as error:
            raise self._unavailable(str(error.orig).partition("\n")[0]) from error

    def _unavailable(self, cause: str | None) -> StoreUnavailable:
        return StoreUnavailable(
            f"Cannot use the store at {self.address}: {cause}. "
            "Check the disk, and PAPERSEARCH_HOME or DATABASE_URL."
        )


def insert_rows(
    connection: Connection, table: Table, rows: Sequence[tuple[Any, ...]], *, update: str = ""
) -> None:
    """Insert whole rows. One that is there already stays, or is changed by the SQL in `update`.

    This goes straight to the driver, which is several times faster than SQLAlchemy's dicts.
    """
    if rows:
        mark = "?" if connection.dialect.name == "sqlite" else "%s"
        names = ", ".join(f'"{column.name}"' for column in table.columns)
        keys = ", ".join(f'"{column.name}"' for column in table.primary_key)
        conflict = f"({keys}) DO UPDATE SET {update}" if update else "DO NOTHING"
        values = ", ".join([mark] * len(table.columns))
        statement = f"INSERT INTO {table.name} ({names}) VALUES ({values}) ON CONFLICT {conflict}"
        connection.exec_driver_sql(statement, list(rows))


def replace_rows(connection: Connection, table: Table, rows: Sequence[dict[str, Any]]) -> None:
    """Insert whole rows, each in place of any that has its primary key."""
    if rows:
        insert = upsert(connection, table)
        rest = {c.name: insert.excluded[c.name] for c in table.columns if not c.primary_key}
        keys = list(table.primary_key)
        connection.execute(insert.on_conflict_do_update(index_elements=keys, set_=rest), rows)


def upsert(connection: Connection, table: Table) -> sqlite.Insert | postgresql.Insert:
    """An INSERT that can take an ON CONFLICT clause."""
    return (sqlite if connection.dialect.name == "sqlite" else postgresql).insert(table)  # type: ignore[no-any-return]


def in_chunks(values: Sequence[Any], size: int = 5000) -> Iterator[Sequence[Any]]:
    """Both databases limit the number of values in a statement."""
    return (values[start : start + size] for start in range(0, len(values), size))


def _engine(database_url: str) -> Engine:
    try:
        url = make_url(database_url)
        if url.drivername in ("postgres", "postgresql"):
            url = url.set(drivername="postgresql+psycopg")
        if url.get_backend_name() == "postgresql":
            return create_engine(url, pool_pre_ping=True, connect_args={"connect_timeout": 5})
        if url.get_backend_name() != "sqlite" or url.database in (None, "", ":memory:"):
            raise ArgumentError("unsupported")
    except (ArgumentError, ValueError):
        raise PapersearchError(
            "DATABASE_URL must look like sqlite:///papers.sqlite or postgresql://user@host/name."
        ) from None
    except ImportError:
        raise PapersearchError("PostgreSQL needs a driver: pip install 'psycopg[binary]'") from None
    engine = create_engine(url, connect_args={"timeout": 60})

    @event.listens_for(engine, "connect")
    def configure(connection: Any, _: object) -> None:
        connection.isolation_level = None  # We begin transactions ourselves, below.
        for pragma in (
            "journal_mode=WAL",
            "synchronous=NORMAL",
            "foreign_keys=ON",
            "journal_size_limit=8000000",
        ):
            connection.execute(f"PRAGMA {pragma}")

    @event.listens_for(engine, "begin")
    def begin(connection: Connection) -> None:
        # As on PostgreSQL, each statement of a plain reader sees the latest commit.
        if statement := connection.get_execution_options().get("sqlite_begin"):
            connection.exec_driver_sql(statement)

    return engine
