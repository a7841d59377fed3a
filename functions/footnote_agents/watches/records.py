"""What is stored: a watch, what it remembers, and a digest of each refresh."""

from datetime import datetime, timedelta
from typing import Literal

from pydantic import Field, JsonValue

from footnote.errors import Code, ErrorDetail, FootnoteError
from footnote.schemas import Maybe, Schema, Usage
from footnote.store.collection import Collection, Index
from footnote.store.records import Record, Store
from footnote.text.links import is_web_url
from footnote_agents.watches.delivery.records import DELIVERIES, DELIVERIES_OF_WATCH

DIGEST_LIFETIME = timedelta(days=90)

Json = dict[str, JsonValue]
DigestStatus = Literal["changed", "unchanged", "failed"]
ChangeType = Literal[
    "new_article",
    "unreadable_feed",
    "new_person",
    "new_holder",
    "changed_address",
    "new_membership",
    "changed_tier",
    "not_confirmed",
    "confirmed_again",
]


class Change(Schema):
    type: ChangeType
    text: str = Field(description="One sentence, put together by code.")
    detail: Maybe[str] = Field(default=None, description="An article's summary, or a quote.")
    url: Maybe[str] = None
    before: Maybe[str] = None
    after: Maybe[str] = None
    grounded: bool = Field(default=False, description="From Google Search, so not in the feed.")

    @property
    def link(self) -> str | None:
        return self.url if self.url and is_web_url(self.url) else None


class Post(Schema):
    markdown: str
    status: Literal["published", "held"] = Field(description="`held`: it failed its review.")
    held_because: list[str] = Field(default_factory=list)
    grounded: bool = Field(default=False, description="It rests on Google Search, so is not sent.")


class Digest(Schema):
    id: str
    watch_id: str
    slot: Maybe[datetime] = Field(default=None, description="Absent when it was run by hand.")
    created_at: datetime
    status: DigestStatus
    changes: list[Change] = Field(default_factory=list)
    post: Maybe[Post] = Field(default=None, description="For a news watch with `write_post`.")
    error: Maybe[ErrorDetail] = None
    search_suggestions: Maybe[str] = Field(
        default=None, description="HTML from Google. Show it unchanged beside this digest."
    )
    warnings: list[str] = Field(default_factory=list)
    usage: Maybe[Usage] = None


class Watch(Schema):
    id: str
    name: str
    kind: str
    request: Json
    schedule: str
    time_zone: str
    paused: bool = False
    created_at: datetime
    next_run_at: datetime | None = Field(description="In the past until that run has finished.")
    last_run_at: Maybe[datetime] = None
    last_status: Maybe[DigestStatus] = None
    last_error: Maybe[ErrorDetail] = None
    last_good_at: Maybe[datetime] = None


class StoredWatch(Schema):
    watch: Watch
    offered_until: datetime | None = None
    """A tick has handed the slot out. If it is still open by then, another tick does so again."""
    attempts: int = 0
    """How often work on the open slot has begun."""
    refreshing_until: Maybe[datetime] = None

    @property
    def due_at(self) -> datetime | None:
        return self.offered_until or self.watch.next_run_at


class Memory(Schema):
    """Apart from its watch, so that a tick does not read it."""

    result: Json | None = None
    known: Json = Field(default_factory=dict)
    """What has been reported so far, in a shape of the kind's own."""


class Roster(Schema):
    """A user's watches in one record, so that racing requests cannot pass the limit."""

    ids: list[str]


WATCHES_BY_AGE: Index[StoredWatch] = Index("by_age", order=lambda one: one.watch.created_at)
WATCHES_DUE: Index[StoredWatch] = Index("due", order=lambda one: one.due_at, across_owners=True)
WATCHES = Collection("watches", StoredWatch, indexes=(WATCHES_BY_AGE, WATCHES_DUE))
MEMORIES = Collection("watch_memories", Memory)
ROSTERS = Collection("watch_rosters", Roster)

DIGESTS_BY_TIME: Index[Digest] = Index(
    "by_time", order=lambda one: one.created_at, group=lambda one: one.watch_id
)
DIGESTS_WITH_NEWS: Index[Digest] = Index(
    "with_news",
    order=lambda one: None if one.status == "unchanged" else one.created_at,
    group=lambda one: one.watch_id,
)
DIGESTS = Collection(
    "watch_digests", Digest, indexes=(DIGESTS_BY_TIME, DIGESTS_WITH_NEWS), expires=True
)


class NoSuchWatch(FootnoteError):
    def __init__(self) -> None:
        super().__init__(Code.NOT_FOUND, "There is no such watch. List your watches for their ids.")


async def stored_watch(store: Store, watch_id: str) -> Record[StoredWatch]:
    record = await store.get(WATCHES, watch_id)
    if record is None:
        raise NoSuchWatch
    return record


async def memory_of(store: Store, watch_id: str) -> Memory:
    record = await store.get(MEMORIES, watch_id)
    return record.value if record else Memory()


async def delete_digests(store: Store, watch_id: str) -> None:
    """With the messages about them that are still to be sent."""
    unsent = await store.deleting_group(DELIVERIES, DELIVERIES_OF_WATCH, watch_id)
    await store.delete_all(
        [*unsent, *await store.deleting_group(DIGESTS, DIGESTS_BY_TIME, watch_id)]
    )


async def forget_memories(store: Store, *, kind: str) -> None:
    """Each watch of that kind loses its digests, and starts afresh at its next refresh."""
    async for record in store.scan(WATCHES, WATCHES_BY_AGE):
        if record.value.watch.kind == kind:
            await delete_digests(store, record.id)
            await store.delete(MEMORIES, record.id)
