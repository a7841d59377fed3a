"""One owner's typed records: scoping, expiry and compare-and-set, the same on every database."""

import asyncio
from collections.abc import AsyncIterator, Awaitable, Callable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from datetime import datetime
from typing import Any, Generic, TypeVar

from footnote.clock import Clock
from footnote.errors import Code, FootnoteError
from footnote.store.collection import Collection, Index, Order, ValueT, digest, sortable
from footnote.store.commits import split_by_size, until_written
from footnote.store.port import ABSENT, Database, Row, Scan, Write, WriteConflict

T = TypeVar("T")

OPERATOR = "footnote:operator"
"""The owner of records that belong to no user."""
# Above the databases' own limits, whose errors say more.
CALL_SECONDS = 12
# Cloud Run refuses a response above 32 MiB.
MAX_PAGE_BYTES = 4_000_000
_PAGE_SIZE = 100
# For reading records that may be large.
_SMALL_PAGE_SIZE = 20


@dataclass(frozen=True)
class Record(Generic[ValueT]):
    """A stored value as it was read, with the revision that `Store.replace` checks."""

    collection: Collection[ValueT]
    owner: str
    id: str
    value: ValueT
    revision: str
    expires_at: datetime | None


class Page(list[ValueT]):
    next_before: str | None = None
    """What to pass as `before` for the next page. None on the last."""


class Store:
    """Reads and writes one owner's records. It is how an agent keeps state (`ctx.store`).

    Another owner's record, and an expired one, look exactly like a missing one.
    """

    def __init__(
        self,
        database: Database,
        owner: str,
        clock: Clock,
        on_written: Callable[[int], None] | None = None,
    ) -> None:
        self._on_written = on_written
        self._database = database
        self.owner = owner
        self.clock = clock

    async def get(self, collection: Collection[ValueT], record_id: str) -> Record[ValueT] | None:
        row = await _in_time(self._database.read(collection.name, digest(self.owner, record_id)))
        return _record(collection, row) if row and self._is_live(row) else None

    async def create(
        self,
        collection: Collection[ValueT],
        record_id: str,
        value: ValueT,
        *,
        expires_at: datetime | None = None,
    ) -> Record[ValueT]:
        """Raises `WriteConflict` when the id is taken."""
        write = self.creating(collection, record_id, value, expires_at=expires_at)
        (revision,) = await self.commit([write])
        return Record(collection, self.owner, record_id, value, revision, expires_at)

    async def put(
        self,
        collection: Collection[ValueT],
        record_id: str,
        value: ValueT,
        *,
        expires_at: datetime | None = None,
    ) -> Record[ValueT]:
        """Write whatever was there."""
        write = self.putting(collection, record_id, value, expires_at=expires_at)
        (revision,) = await self.commit([write])
        return Record(collection, self.owner, record_id, value, revision, expires_at)

    async def replace(self, record: Record[ValueT], value: ValueT) -> Record[ValueT]:
        """Raises `WriteConflict` when the record has changed, gone or expired since it was read."""
        (revision,) = await self.commit([self.replacing(record, value)])
        return replace(record, value=value, revision=revision)

    async def update(
        self,
        collection: Collection[ValueT],
        record_id: str,
        change: Callable[[ValueT | None], ValueT],
        *,
        expires_at: datetime | None = None,
    ) -> Record[ValueT]:
        """Apply `change` to the newest value, again after each lost race. It may raise to stop."""

        async def attempt() -> Record[ValueT]:
            if record := await self.get(collection, record_id):
                return await self.replace(record, change(record.value))
            return await self.create(collection, record_id, change(None), expires_at=expires_at)

        return await until_written(attempt)

    async def delete(self, collection: Collection[Any], record_id: str) -> None:
        await self.commit([self.deleting(collection, record_id)])

    async def delete_all(self, deletes: Sequence[Write]) -> None:
        """In order, in as many commits as their size needs. Unlike `commit`, it can stop midway."""
        for writes in split_by_size(deletes):
            await self.commit(writes)

    async def scrub(self) -> None:
        """Destroy the copies that the database's files hold of what was deleted or replaced.

        It is slow, so call it once, at the end of a delete that a person asked for.
        """
        await _in_time(self._database.scrub())

    async def clear(self, collection: Collection[Any]) -> int:
        """Delete all of the owner's records there, expired ones too. Returns how many were live."""
        deletes, live = [], 0
        async for row in self._owned(collection):
            deletes.append(replace(self.deleting(collection, row.id), removes=row.size))
            live += self._is_live(row)
        for writes in split_by_size(deletes):
            await self.commit(writes)
        return live

    async def everything(self, collection: Collection[ValueT]) -> AsyncIterator[Record[ValueT]]:
        """All of the owner's records there, in no useful order. It needs no index."""
        async for row in self._owned(collection):
            if self._is_live(row):
                yield _record(collection, row)

    async def delete_with_children(self, parent: Record[Any], children: Sequence[Write]) -> None:
        """The parent goes last, so that a delete which is cut short can be repeated.

        Whoever wrote the parent since it was read has taken the delete over, or reused its id.
        """
        current = await self.get(parent.collection, parent.id)
        if current and current.revision == parent.revision:
            last = self.deleting(parent.collection, parent.id, revision=parent.revision)
            with suppress(WriteConflict):
                await self.delete_all([*children, last])

    # These five describe a write, for `commit` to apply together with others.

    def creating(
        self,
        collection: Collection[ValueT],
        record_id: str,
        value: ValueT,
        *,
        expires_at: datetime | None = None,
    ) -> Write:
        write = self.putting(collection, record_id, value, expires_at=expires_at)
        return replace(write, expect=ABSENT)

    def putting(
        self,
        collection: Collection[ValueT],
        record_id: str,
        value: ValueT,
        *,
        expires_at: datetime | None = None,
    ) -> Write:
        row = collection.encode(self.owner, record_id, value, expires_at)
        return Write(collection.name, digest(self.owner, record_id), row)

    def replacing(self, record: Record[ValueT], value: ValueT) -> Write:
        if record.owner != self.owner:
            raise ValueError("this record belongs to another owner's store")
        if record.expires_at and record.expires_at <= self.clock():
            raise WriteConflict
        write = self.putting(record.collection, record.id, value, expires_at=record.expires_at)
        return replace(write, expect=record.revision)

    def saving(
        self,
        collection: Collection[ValueT],
        record_id: str,
        value: ValueT,
        *,
        over: Record[ValueT] | None,
    ) -> Write:
        """Fails unless what is stored is still what was read: that record, or none."""
        return self.replacing(over, value) if over else self.creating(collection, record_id, value)

    def deleting(
        self, collection: Collection[Any], record_id: str, *, revision: str | None = None
    ) -> Write:
        return Write(collection.name, digest(self.owner, record_id), None, revision)

    async def deleting_group(
        self,
        collection: Collection[ValueT],
        index: Index[ValueT],
        group: str = "",
        *,
        start: Order | None = None,
        if_unchanged: bool = False,
    ) -> list[Write]:
        """A delete for each record that the index lists there, expired ones too, with its size."""
        above, below = self._bounds(collection, index, group, start, None)
        scan = Scan(collection.name, index.name, above, below, False, _SMALL_PAGE_SIZE)
        return [
            replace(
                self.deleting(collection, row.id, revision=row.revision if if_unchanged else None),
                removes=row.size,
            )
            async for row in self._rows(scan)
        ]

    async def commit(self, writes: Sequence[Write]) -> list[str]:
        """Apply every write or none, and return the new revisions."""
        if not writes:
            return []
        revisions = await self._commit(writes)
        if self._on_written and (size := sum(write.row.size for write in writes if write.row)):
            self._on_written(size)
        return revisions

    async def _commit(self, writes: Sequence[Write]) -> list[str]:
        try:
            return await _in_time(self._database.commit(writes))
        except WriteConflict:
            # An expired row lingers until the database sweeps it, and must not block its id.
            retried = [await self._over_expired(write) for write in writes]
            if retried == list(writes):
                raise
            return await _in_time(self._database.commit(retried))

    async def scan(
        self,
        collection: Collection[ValueT],
        index: Index[ValueT],
        group: str = "",
        *,
        descending: bool = False,
        start: Order | None = None,
        end: Order | None = None,
        after: Record[ValueT] | None = None,
        page_size: int = _PAGE_SIZE,
    ) -> AsyncIterator[Record[ValueT]]:
        """Records in the index's order from `start` to `end`, both included, a page at a time.

        `after` resumes past a record that an earlier scan gave, even among equal order values.
        """
        above, below = self._bounds(collection, index, group, start, end)
        if after and (key := index.key(after.owner, digest(after.owner, after.id), after.value)):
            above, below = (above, min(below, key)) if descending else (max(above, key), below)
        if above >= below:
            return
        scan = Scan(collection.name, index.name, above, below, descending, page_size)
        async for row in self._rows(scan):
            if self._is_live(row):
                yield _record(collection, row)

    async def find(
        self,
        collection: Collection[ValueT],
        index: Index[ValueT],
        group: str = "",
        *,
        descending: bool = False,
        start: Order | None = None,
        end: Order | None = None,
        after: Record[ValueT] | None = None,
        limit: int | None = None,
    ) -> list[Record[ValueT]]:
        """The first `limit` records of a `scan`."""
        if limit == 0:
            return []
        page_size = min(limit or _PAGE_SIZE, _PAGE_SIZE)
        found: list[Record[ValueT]] = []
        async for record in self.scan(
            collection,
            index,
            group,
            descending=descending,
            start=start,
            end=end,
            after=after,
            page_size=page_size,
        ):
            found.append(record)
            if len(found) == limit:
                break
        return found

    async def page(
        self,
        collection: Collection[ValueT],
        index: Index[ValueT],
        group: str = "",
        *,
        limit: int,
        before: str | None = None,
        keep: Callable[[Record[ValueT]], Awaitable[bool]] | None = None,
    ) -> Page[ValueT]:
        """One page of a list, newest first. It ends early once it holds `MAX_PAGE_BYTES`."""
        last = await self.get(collection, before) if before else None
        if before and (last is None or index.group(last.value) != group):
            raise FootnoteError(
                Code.NOT_FOUND, "before: this list has no such id. Start from its first page."
            )
        page: Page[ValueT] = Page()
        size, page_size = 0, min(limit + 1, _SMALL_PAGE_SIZE + 1)
        async for record in self.scan(
            collection, index, group, descending=True, after=last, page_size=page_size
        ):
            if keep and not await keep(record):
                continue
            if last and page and (len(page) == limit or size >= MAX_PAGE_BYTES):
                page.next_before = last.id
                break
            page.append(record.value)
            last, size = record, size + len(record.value.model_dump_json().encode())
        return page

    def _bounds(
        self,
        collection: Collection[ValueT],
        index: Index[ValueT],
        group: str,
        start: Order | None,
        end: Order | None,
    ) -> tuple[str, str]:
        if index not in collection.indexes:
            raise ValueError(f"{collection.name} has no index {index.name}")
        prefix = index.prefix(self.owner, group)
        above = prefix + ("" if start is None else sortable(start))
        return above, _successor(prefix if end is None else f"{prefix}{sortable(end)}\x01")

    async def _rows(self, scan: Scan) -> AsyncIterator[Row]:
        while rows := await _in_time(self._database.scan(scan)):
            for row in rows:
                yield row
            if len(rows) < scan.limit:
                return
            last = rows[-1].keys[scan.index]
            scan = replace(scan, below=last) if scan.descending else replace(scan, above=last)

    async def _owned(self, collection: Collection[Any]) -> AsyncIterator[Row]:
        after = ""
        while rows := await _in_time(
            self._database.owned(collection.name, self.owner, after, _SMALL_PAGE_SIZE)
        ):
            for row in rows:
                if row.owner == self.owner:  # Firestore indexes only the start of a long name.
                    yield row
            after = digest(rows[-1].owner, rows[-1].id)

    async def _over_expired(self, write: Write) -> Write:
        if write.expect != ABSENT:
            return write
        row = await _in_time(self._database.read(write.collection, write.address))
        return replace(write, expect=row.revision) if row and not self._is_live(row) else write

    def _is_live(self, row: Row) -> bool:
        return row.expire_at is None or row.expire_at > self.clock()


async def _in_time(call: Awaitable[T]) -> T:
    """Admission, a run's last record and plain routes have no deadline but this one."""
    try:
        async with asyncio.timeout(CALL_SECONDS):
            return await call
    except TimeoutError:
        raise FootnoteError(
            Code.UNAVAILABLE, f"The store did not answer in {CALL_SECONDS} seconds. Try again."
        ) from None


def _successor(prefix: str) -> str:
    """The first string above all that start with `prefix`."""
    return prefix[:-1] + chr(ord(prefix[-1]) + 1)


def _record(collection: Collection[ValueT], row: Row) -> Record[ValueT]:
    return Record(
        collection, row.owner, row.id, collection.decode(row), row.revision, row.expire_at
    )
