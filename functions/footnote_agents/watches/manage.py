"""Saving, changing and deleting one user's watches, for the routes and the command alike."""

import secrets
from collections.abc import Callable, Container

from pydantic import ValidationError

from footnote.backends import Backends
from footnote.errors import Code, FootnoteError, describe_faults
from footnote.runs.history import History
from footnote.schemas import Schema
from footnote.store.commits import until_written
from footnote.store.port import Write
from footnote.store.records import Page, Record
from footnote_agents.watches.costs import searching
from footnote_agents.watches.delivery import destinations
from footnote_agents.watches.delivery.records import OUTLETS, Outlets
from footnote_agents.watches.kinds import Kind, load_kind
from footnote_agents.watches.records import (
    DIGESTS,
    DIGESTS_BY_TIME,
    MEMORIES,
    ROSTERS,
    WATCHES,
    WATCHES_BY_AGE,
    Digest,
    Json,
    Memory,
    Roster,
    StoredWatch,
    Watch,
    delete_digests,
    memory_of,
    stored_watch,
)
from footnote_agents.watches.schedule import check_frequency, next_slot
from footnote_agents.watches.schemas import (
    NewWatch,
    ShownWatch,
    WatchChanges,
    WatchDetail,
    WatchList,
)
from footnote_agents.watches.settings import WatchSettings

MAX_REQUEST_BYTES = 500_000
_ROSTER = "roster"


class Watches:
    def __init__(self, backends: Backends, user: str) -> None:
        self._backends = backends
        self._limits = backends.section(WatchSettings)
        self._store = backends.store(user)

    async def add(self, new: NewWatch) -> WatchDetail:
        store, now = self._store, self._store.clock()
        check_frequency(new.schedule, self._limits.watch_min_minutes)
        first_slot = next_slot(new.schedule, new.time_zone, now)
        kind = load_kind(new.kind)
        request = self._accepted(kind, new.request)
        await destinations.require_allowed(new.deliver, self._backends)
        watch = Watch(
            id=secrets.token_hex(6),
            name=new.name or kind.title(request),
            kind=new.kind,
            request=request.model_dump(mode="json", exclude_unset=True),
            schedule=new.schedule,
            time_zone=new.time_zone,
            created_at=now,
            next_run_at=first_slot,
        )
        stored = StoredWatch(watch=watch)
        outlets = Outlets(destinations=destinations.settled(new.deliver, ()))
        writes = [store.creating(WATCHES, watch.id, stored)]
        writes += [store.creating(OUTLETS, watch.id, outlets)] if new.deliver else []
        await self._enrolling(watch.id)  # Over the limit, nothing is fetched.
        try:
            if sighting := await kind.survey(request, new.starts_from, self._backends):
                memory = Memory(known=kind.compare({}, sighting)[1])
                writes.append(store.creating(MEMORIES, watch.id, memory))
        except ValidationError as error:
            message = f"starts_from: {describe_faults(error, 'result')}"
            raise FootnoteError(Code.INVALID_REQUEST, message) from None

        async def enrol() -> None:
            await store.commit([await self._enrolling(watch.id), *writes])

        await until_written(enrol)
        detail = self._detailed(stored, outlets, {one.id for one in outlets.destinations})
        detail.warnings += sighting.warnings if sighting else []
        return detail

    async def all(self) -> WatchList:
        records = await self._store.find(WATCHES, WATCHES_BY_AGE)
        outlets = {one.id: one.value async for one in self._store.everything(OUTLETS)}
        shown = [self._shown(one.value, outlets.get(one.id) or Outlets()) for one in records]
        return WatchList(watches=shown)

    async def get(self, watch_id: str) -> Watch:
        return (await stored_watch(self._store, watch_id)).value.watch

    async def detail(self, watch_id: str) -> WatchDetail:
        stored = (await stored_watch(self._store, watch_id)).value
        detail = self._detailed(stored, (await self._outlets(watch_id))[1])
        detail.last_result = (await memory_of(self._store, watch_id)).result
        return detail

    async def change(self, watch_id: str, changes: WatchChanges) -> WatchDetail:
        if not (given := changes.model_dump()):
            fields = ", ".join(f"`{name}`" for name in WatchChanges.model_fields)
            raise FootnoteError(Code.INVALID_REQUEST, f"body: give one of {fields}")
        if changes.schedule:
            check_frequency(changes.schedule, self._limits.watch_min_minutes)
        store, kind = self._store, (await self.get(watch_id)).kind
        if changes.request is not None:
            request = self._accepted(load_kind(kind), changes.request)
            given["request"] = request.model_dump(mode="json", exclude_unset=True)
        given.pop("deliver", None)
        await destinations.require_allowed(changes.deliver or (), self._backends)

        async def attempt() -> WatchDetail:
            record = await stored_watch(store, watch_id)
            stored = self._changed(record.value, given)
            writes = [store.replacing(record, stored)]
            kept, outlets = await self._outlets(watch_id)
            had = {one.id for one in outlets.destinations}
            if changes.deliver is not None:
                outlets.destinations = destinations.settled(changes.deliver, outlets.destinations)
                writes.append(store.saving(OUTLETS, watch_id, outlets, over=kept))
            await store.commit(writes)
            return self._detailed(stored, outlets, {one.id for one in outlets.destinations} - had)

        detail = await until_written(attempt)
        if changes.deliver is not None:  # An address that was removed is still a secret.
            await store.scrub()
        return detail

    async def delete(self, watch_id: str) -> Watch:
        watch = await self.get(watch_id)
        # First, so that a delete which is cut short can be repeated.
        await delete_digests(self._store, watch_id)
        await until_written(lambda: self._strike_off(watch_id))
        await delete_digests(self._store, watch_id)  # A refresh may have finished meanwhile.
        await History(self._store).erase_unfinished_work("watches", watch_id)
        await self._store.scrub()
        return watch

    async def digests(self, watch_id: str, limit: int, before: str | None = None) -> Page[Digest]:
        await self.get(watch_id)
        return await self._store.page(
            DIGESTS, DIGESTS_BY_TIME, watch_id, limit=limit, before=before
        )

    async def feed_token(self, watch_id: str) -> str | None:
        await self.get(watch_id)
        return (await self._outlets(watch_id))[1].feed_token

    async def open_feed(self, watch_id: str) -> str | None:
        return await self._set_token(watch_id, lambda old: old or secrets.token_urlsafe(32))

    async def close_feed(self, watch_id: str) -> None:
        await self._set_token(watch_id, lambda _: None)
        await self._store.scrub()

    async def _set_token(
        self, watch_id: str, change: Callable[[str | None], str | None]
    ) -> str | None:
        async def attempt() -> str | None:
            record = await stored_watch(self._store, watch_id)
            kept, outlets = await self._outlets(watch_id)
            outlets.feed_token = change(outlets.feed_token)
            still_there = self._store.replacing(record, record.value)
            saving = self._store.saving(OUTLETS, watch_id, outlets, over=kept)
            await self._store.commit([still_there, saving])
            return outlets.feed_token

        return await until_written(attempt)

    def _accepted(self, kind: Kind, given: Json) -> Schema:
        request = kind.accept(given, self._backends)
        if len(request.model_dump_json().encode()) > MAX_REQUEST_BYTES:
            raise FootnoteError(
                Code.TOO_LARGE,
                f"request: over the limit of {MAX_REQUEST_BYTES:,} bytes. Give sources by `url`.",
            )
        return request

    def _changed(self, stored: StoredWatch, fields: Json) -> StoredWatch:
        watch = stored.watch.model_copy(update=fields)
        if _timing(watch) == _timing(stored.watch):  # A slot that is due stays due.
            return stored.model_copy(update={"watch": watch})
        slot = next_slot(watch.schedule, watch.time_zone, self._store.clock())
        watch.next_run_at = None if watch.paused else slot
        return StoredWatch(watch=watch, refreshing_until=stored.refreshing_until)

    def _shown(
        self, stored: StoredWatch, outlets: Outlets, added: Container[str] = ()
    ) -> ShownWatch:
        until = stored.refreshing_until
        return ShownWatch(
            **dict(stored.watch),
            deliver=destinations.shown(outlets.destinations, added),
            refreshing=bool(until and until > self._store.clock()),
        )

    def _detailed(
        self, stored: StoredWatch, outlets: Outlets, added: Container[str] = ()
    ) -> WatchDetail:
        shown = self._shown(stored, outlets, added)
        return WatchDetail(**dict(shown), **dict(searching(stored.watch, self._backends)))

    async def _outlets(self, watch_id: str) -> tuple[Record[Outlets] | None, Outlets]:
        record = await self._store.get(OUTLETS, watch_id)
        return record, record.value.model_copy(deep=True) if record else Outlets()

    async def _enrolling(self, watch_id: str) -> Write:
        store = self._store
        roster = await store.get(ROSTERS, _ROSTER)
        longer = Roster(ids=[*(roster.value.ids if roster else ()), watch_id])
        if len(longer.ids) > self._limits.max_watches:
            raise FootnoteError(
                Code.QUOTA_EXCEEDED,
                f"You may keep {self._limits.max_watches} watches. Delete one first.",
                retryable=False,
            )
        return store.saving(ROSTERS, _ROSTER, longer, over=roster)

    async def _strike_off(self, watch_id: str) -> None:
        store = self._store
        writes = [store.deleting(one, watch_id) for one in (WATCHES, MEMORIES, OUTLETS)]
        if roster := await store.get(ROSTERS, _ROSTER):
            others = [one for one in roster.value.ids if one != watch_id]
            writes.append(store.replacing(roster, Roster(ids=others)))
        await store.commit(writes)


def _timing(watch: Watch) -> tuple[bool, str, str]:
    return watch.paused, watch.schedule, watch.time_zone
