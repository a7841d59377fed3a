"""One user's runs: reading them, ending one from outside, and erasing what one kept."""

import secrets
from collections.abc import Callable, Mapping
from contextlib import suppress

from pydantic import JsonValue

from footnote.errors import Code, FootnoteError
from footnote.runs.records import (
    RUN_LIFETIME,
    RUNS,
    RUNS_BY_TIME,
    UNFINISHED_WORK,
    Run,
    StoredRun,
    interrupted,
    path_of,
)
from footnote.store.commits import until_written
from footnote.store.port import Write
from footnote.store.records import Page, Store

# As much as a large result, since a full file still has gaps for a small record.
_PROBE_BYTES = 64_000
_ERASED_MESSAGE = "The details went with what this run worked on, which has been deleted."


class NoSuchRun(FootnoteError):
    def __init__(self) -> None:
        super().__init__(
            Code.NOT_FOUND, f"There is no such run. Runs are kept for {RUN_LIFETIME.days} days."
        )


class History:
    """Every change to a run's record that is not made by the worker holding its `Lease`."""

    def __init__(self, store: Store) -> None:
        self._store = store

    async def get(self, run_id: str) -> Run:
        record = await self._store.get(RUNS, run_id)
        return _existing(record.value if record else None).run

    async def newest(self, limit: int, before: str | None = None) -> Page[Run]:
        """`before` is the `next_before` of the page before."""
        stored = await self._store.page(RUNS, RUNS_BY_TIME, limit=limit, before=before)
        runs = Page(one.run for one in stored)
        runs.next_before = stored.next_before
        return runs

    def adding(self, run: Run) -> Write:
        """For a finished run that cannot be repeated, and so had no lease."""
        expiry = run.created_at + RUN_LIFETIME
        return self._store.putting(RUNS, run.id, StoredRun(run=run), expires_at=expiry)

    async def revoke(self, run_id: str) -> Run:
        """End a run elsewhere: its worker stops when it next writes, and finds its lease gone."""
        run = await self.get(run_id)
        if run.status != "running":
            return run
        if run.trigger != "http":
            raise FootnoteError(
                Code.INVALID_REQUEST, "Only a run that began over HTTP can be stopped."
            )

        def revoked(stored: StoredRun | None) -> StoredRun:
            stored = _existing(stored)
            if stored.run.status != "running":
                return stored
            now = self._store.clock()
            outcome = {"status": "cancelled", "error": interrupted().detail, "finished_at": now}
            run = stored.run.model_copy(update=outcome)
            return stored.model_copy(update={"run": run, "lease_until": None})

        return (await self._store.update(RUNS, run_id, revoked)).value.run

    async def delete(self, run_id: str, *, also: Callable[[Store, str], list[Write]]) -> Run:
        """`also` names what else goes, from the record's JSON. Returns the run as it was."""
        store = self._store

        async def attempt() -> Run:
            if (record := await store.get(RUNS, run_id)) is None:
                raise NoSuchRun
            stored = record.value
            if stored.lease_until and stored.lease_until > store.clock():
                raise FootnoteError(
                    Code.CONFLICT,
                    "This run is still going. Cancel it or let it end, then delete it.",
                )
            last = store.deleting(RUNS, run_id, revision=record.revision)
            await store.delete_all([*also(store, stored.model_dump_json()), last])
            return stored.run

        return await until_written(attempt)

    async def erase_result(self, run_id: str, blank: Mapping[str, JsonValue]) -> None:
        """Overwrite those fields of the result that a repeatable run kept.

        The run stays, so that a repeat does not make the deleted thing again.
        """

        def erased(stored: StoredRun | None) -> StoredRun:
            stored = _existing(stored)
            if stored.run.result is None:
                raise NoSuchRun
            run = stored.run.model_copy(update={"result": {**stored.run.result, **blank}})
            return stored.model_copy(update={"run": run})

        with suppress(NoSuchRun):
            await self._store.update(RUNS, run_id, erased)

    async def erase_stages(self, run_id: str) -> None:
        """Drop what an unfinished run kept so that a repeat need not pay for it again."""

        def erased(stored: StoredRun | None) -> StoredRun:
            if not _existing(stored).stages:
                raise NoSuchRun
            return _existing(stored).model_copy(update={"stages": {}})

        with suppress(NoSuchRun):
            await self._store.update(RUNS, run_id, erased)

    async def erase_unfinished_work(self, listed_under: str, record_id: str) -> None:
        """For a record that is deleted: its runs' stages and error messages may quote it."""

        def erased(stored: StoredRun | None) -> StoredRun:
            run = _existing(stored).run
            error = run.error and run.error.model_copy(update={"message": _ERASED_MESSAGE})
            run = run.model_copy(update={"error": error})
            return _existing(stored).model_copy(update={"run": run, "stages": {}})

        path = path_of(listed_under, record_id)
        async for record in self._store.scan(RUNS, UNFINISHED_WORK, path):
            with suppress(NoSuchRun):
                await self._store.update(RUNS, record.id, erased)

    async def erase_results_of(self, agent: str, blank: Mapping[str, JsonValue]) -> None:
        async for record in self._store.scan(RUNS, RUNS_BY_TIME):
            run = record.value.run
            if run.agent == agent and run.result and run.result != {**run.result, **blank}:
                await self.erase_result(run.id, blank)

    async def needs_notice(self, run_id: str) -> bool:
        """Whether the results topic has yet to hear of this run."""
        record = await self._store.get(RUNS, run_id)
        return record is not None and not record.value.announced

    async def mark_announced(self, run_id: str) -> None:
        with suppress(NoSuchRun):
            await self._store.update(
                RUNS, run_id, lambda old: _existing(old).model_copy(update={"announced": True})
            )

    async def require_writable(self) -> None:
        """Raises the store's error if a run could not be recorded. It leaves nothing behind."""
        now, padding = self._store.clock(), secrets.token_hex(_PROBE_BYTES // 2)
        run = Run(id=secrets.token_hex(16), agent="probe", trigger="local", created_at=now)
        probe = StoredRun(run=run, stages={"padding": padding})
        # Expired already, so that nobody lists it, even if this process dies before the delete.
        await self._store.put(RUNS, run.id, probe, expires_at=now - RUN_LIFETIME)
        await self._store.delete(RUNS, run.id)


def _existing(stored: StoredRun | None) -> StoredRun:
    if stored is None:
        raise NoSuchRun
    return stored
