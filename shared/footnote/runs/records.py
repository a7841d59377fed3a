"""A run as callers see it, and as it is stored."""

import hashlib
import secrets
import textwrap
from dataclasses import dataclass
from datetime import datetime, timedelta
from typing import Literal
from urllib.parse import quote

from pydantic import (
    Field,
    JsonValue,
    SerializerFunctionWrapHandler,
    field_serializer,
    field_validator,
)

from footnote.errors import Code, ErrorDetail, FootnoteError
from footnote.schemas import Maybe, Schema, Usage
from footnote.store.collection import Collection, Index

RUN_LIFETIME = timedelta(days=30)

_TELLING_FIELDS = ("topic", "subject_line", "query", "message", "text")

Trigger = Literal["http", "pubsub", "local"]
Status = Literal["running", "succeeded", "failed", "cancelled"]


class Run(Schema):
    id: str
    agent: str
    status: Status = "running"
    trigger: Trigger
    created_at: datetime
    finished_at: Maybe[datetime] = None
    result: Maybe[dict[str, JsonValue]] = None
    error: Maybe[ErrorDetail] = None
    usage: Usage = Field(default_factory=Usage)
    about: Maybe[str] = Field(default=None, description="The start of what was asked.")
    refers_to: Maybe[str] = Field(
        default=None, description="The path, under /api/, of the record that holds its work."
    )

    @property
    def is_final(self) -> bool:
        """A run that failed on a transient fault, or the operator's, may be taken up again."""
        return self.error.is_final if self.error else self.status != "running"


@dataclass
class Label:
    """What a run knows of its own record, and may add to it."""

    run_id: str | None = None
    agent: str | None = None
    refers_to: str | None = None

    def refer_to(self, listed_under: str, record_id: str) -> None:
        """The first stands: a chat's turn is not about the artifact that it then writes."""
        self.refers_to = self.refers_to or path_of(listed_under, record_id)


class StoredRun(Schema):
    run: Run
    request_hash: str | None = None
    holder: str | None = None
    """A random name for the attempt that took the lease last."""
    lease_until: datetime | None = None
    stages: dict[str, JsonValue] = Field(default_factory=dict)
    announced: bool = False
    """Whether the results topic has had its notice."""
    counted: Maybe[Status] = None
    """How the ledger has this run, so that a further attempt corrects the count, and adds none."""

    @field_serializer("run", mode="wrap")
    def _within_format(self, run: Run, serialize: SerializerFunctionWrapHandler) -> object:
        """Format 1 has no such status, and a release that is rolled back to must still read it."""
        written = serialize(run)
        return (
            written | {"status": "failed", "stopped": True}
            if run.status == "cancelled"
            else written
        )

    @field_validator("run", mode="before")
    @classmethod
    def _with_its_status(cls, run: object) -> object:
        return (
            run | {"status": "cancelled"} if isinstance(run, dict) and run.get("stopped") else run
        )


RUNS_BY_TIME: Index[StoredRun] = Index("by_time", order=lambda stored: stored.run.created_at)
UNFINISHED_WORK: Index[StoredRun] = Index(
    "unfinished_work",
    RUNS_BY_TIME.order,
    group=lambda stored: stored.run.refers_to if stored.run.error or stored.stages else None,
)
RUNS = Collection("runs", StoredRun, indexes=(RUNS_BY_TIME, UNFINISHED_WORK), expires=True)


def path_of(listed_under: str, record_id: str) -> str:
    return f"{listed_under}/{quote(record_id, safe='')}"


def about(request: Schema) -> str | None:
    given = (getattr(request, name, None) for name in _TELLING_FIELDS)
    words = next((one for one in given if isinstance(one, str)), "")
    return textwrap.shorten(words[:500], 80, placeholder="…") or None


def new_run_id(trigger: Trigger, agent: str, key: str | None) -> str:
    """The same for each repeat of a request that has a key."""
    return secrets.token_hex(16) if key is None else fingerprint(trigger, agent, key)


def fingerprint(*parts: str) -> str:
    return hashlib.sha256("\0".join(parts).encode(errors="surrogatepass")).hexdigest()[:32]


def interrupted() -> FootnoteError:
    return FootnoteError(Code.UNAVAILABLE, "The run was interrupted. Send it again.")
