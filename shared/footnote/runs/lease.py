"""Keeps a repeated request from running twice.

A lease and its run's outcome are one record, changed only by compare-and-set. So a worker that lost
its lease cannot overwrite its successor, and no crash can leave a result without its lease.
"""

import asyncio
import secrets
from datetime import timedelta

from pydantic import JsonValue

from footnote.errors import Code, FootnoteError
from footnote.runs.records import RUN_LIFETIME, RUNS, Run, Status, StoredRun
from footnote.store.commits import until_written
from footnote.store.port import WriteConflict
from footnote.store.records import Record, Store

_WRITE_ATTEMPTS = 3


class AlreadyRunning(FootnoteError):
    def __init__(self, retry_after: float) -> None:
        super().__init__(
            Code.CONFLICT,
            "This request is already running. Send it again shortly to get its result.",
            retryable=True,
            retry_after=retry_after,
        )


class Lease:
    """One worker's right to a repeatable run, for as long as it renews it."""

    def __init__(self, store: Store, record: Record[StoredRun], duration: timedelta) -> None:
        self._store = store
        self._record = record
        self._duration = duration
        self._writing = asyncio.Lock()
        self._stages = dict(record.value.stages)

    @classmethod
    async def take(
        cls, store: Store, run: Run, request_hash: str, duration: timedelta
    ) -> "Lease | Run":
        """Take the lease on `run.id`, or return the run that finished under it."""
        lease_until, holder = store.clock() + duration, secrets.token_hex(8)
        try:
            record = await store.get(RUNS, run.id)
            if record is None:
                fresh = StoredRun(
                    run=run, request_hash=request_hash, holder=holder, lease_until=lease_until
                )
                expiry = run.created_at + RUN_LIFETIME
                return cls(
                    store, await store.create(RUNS, run.id, fresh, expires_at=expiry), duration
                )
            earlier = record.value
            # A message's key covers its bytes, which a new release may parse to another request.
            if run.trigger != "pubsub" and earlier.request_hash != request_hash:
                raise FootnoteError(
                    Code.CONFLICT,
                    "This Idempotency-Key was used with another request. Choose a new key.",
                )
            if earlier.run.is_final:
                return earlier.run
            if earlier.lease_until and earlier.lease_until > store.clock():
                raise AlreadyRunning((earlier.lease_until - store.clock()).total_seconds())
            resumed = earlier.run.model_copy(
                update={"status": "running", "error": None, "finished_at": None}
            )
            changes = {"run": resumed, "holder": holder, "lease_until": lease_until}
            taken = earlier.model_copy(update=changes)
            return cls(store, await store.replace(record, taken), duration)
        except WriteConflict:
            raise AlreadyRunning(duration.total_seconds()) from None

    @property
    def run(self) -> Run:
        return self._record.value.run

    @property
    def counted(self) -> Status | None:
        return self._record.value.counted

    def finished_stage(self, key: str) -> JsonValue:
        return self._stages.get(key)

    async def save_stage(self, key: str, result: JsonValue, refers_to: str | None = None) -> None:
        """A stage that cannot be stored is no reason to drop the run that has just paid for it."""
        async with self._writing:
            # Noted first: if this write fails or is cancelled, the next one carries the stage.
            earlier, self._stages = self._stages, {**self._stages, key: result}
            # A run that is killed must still be found by what it worked on.
            run = self.run.model_copy(update={"refers_to": refers_to or self.run.refers_to})
            try:
                await self._write(run=run, stages=self._stages)
            except AlreadyRunning:
                raise
            except FootnoteError as error:
                if not error.retryable:
                    self._stages = earlier  # Too large to keep.

    async def keep_alive(self) -> None:
        """Renew the lease until cancelled. Raises once another worker has taken over."""
        while True:
            await asyncio.sleep(self._duration.total_seconds() / 3)
            try:
                async with self._writing:
                    await self._write(lease_until=self._store.clock() + self._duration)
            except AlreadyRunning:
                raise
            except FootnoteError:
                continue  # The lease outlasts two missed renewals.

    async def finish(self, run: Run) -> None:
        """Raises `AlreadyRunning` if it was taken over or revoked. A revoked one gets its usage."""
        async with self._writing:
            if self.run.status == "cancelled":
                raise AlreadyRunning(self._duration.total_seconds())
            stages = {} if run.is_final else self._stages
            try:
                await self._write(run=run, stages=stages, lease_until=None, counted=run.status)
            except AlreadyRunning:
                stored = await self._store.get(RUNS, run.id)
                if stored and stored.value.holder == self._record.value.holder:
                    ended = stored.value.run.model_copy(update={"usage": run.usage})
                    changes = {"run": ended, "counted": ended.status}
                    closed = stored.value.model_copy(update=changes)
                    self._record = await self._store.replace(stored, closed)
                raise

    async def _write(self, **changes: object) -> None:
        async def attempt() -> None:
            ours = self._record.value
            try:
                self._record = await self._store.replace(
                    self._record, ours.model_copy(update=changes)
                )
            except WriteConflict:
                # A write of ours may have landed although it was cancelled or its answer was lost.
                stored = await self._store.get(RUNS, self._record.id)
                if (
                    not stored
                    or stored.value.holder != ours.holder
                    or stored.value.run.status != "running"
                ):
                    raise AlreadyRunning(self._duration.total_seconds()) from None
                self._record = stored
                raise

        try:
            await until_written(attempt, _WRITE_ATTEMPTS)
        except WriteConflict:
            raise AlreadyRunning(self._duration.total_seconds()) from None
