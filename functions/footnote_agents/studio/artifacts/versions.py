"""Stored artifacts: immutable versions, and a head that names the newest."""

from collections.abc import AsyncIterator
from contextlib import suppress

from pydantic import JsonValue

from footnote.errors import Code, FootnoteError
from footnote.runs.history import History
from footnote.schemas import Schema
from footnote.store.collection import Collection, Index
from footnote.store.records import Page, Record, Store
from footnote_agents.studio.artifacts.schemas import ArtifactSummary, ArtifactVersion, Kind

# Versions can be large, so few are held at a time.
_VERSIONS_PER_READ = 20
_ERASED: dict[str, JsonValue] = {
    "title": "",
    "content": "",
    "warnings": ["This artifact has been deleted."],
}


class Head(Schema):
    artifact: ArtifactSummary
    deleting: bool = False
    """Hides the artifact and stops updates, yet lets a delete that was cut short be finished."""


class StoredVersion(Schema):
    version: ArtifactVersion
    change_id: str
    """Lets a run that is delivered again recognise the version it has already saved."""
    run_id: str | None = None
    """The run that keeps a copy of this version for a repeat, which deleting must erase."""


BY_TIME: Index[Head] = Index("by_time", order=lambda head: head.artifact.created_at)
BY_CHAT: Index[Head] = Index("by_chat", BY_TIME.order, group=lambda head: head.artifact.chat_id)
BY_KIND: Index[Head] = Index("by_kind", BY_TIME.order, group=lambda head: head.artifact.kind)
ARTIFACTS = Collection("artifacts", Head, indexes=(BY_TIME, BY_CHAT, BY_KIND))

BY_NUMBER: Index[StoredVersion] = Index(
    "by_number",
    order=lambda stored: stored.version.version_number,
    group=lambda stored: stored.version.id,
)
VERSIONS = Collection("artifact_versions", StoredVersion, indexes=(BY_NUMBER,))


def version_id(artifact_id: str, number: int) -> str:
    return f"{artifact_id}.{number}"


async def head_of(store: Store, artifact_id: str) -> Record[Head]:
    head = await store.get(ARTIFACTS, artifact_id)
    if head is None or head.value.deleting:
        raise _no_such_artifact()
    return head


async def version_of(store: Store, head: Record[Head], number: int) -> ArtifactVersion:
    stored = await store.get(VERSIONS, version_id(head.id, number))
    if stored:
        return stored.value.version
    last = head.value.artifact.version_number
    if number <= last:
        raise _no_such_artifact()  # Deleted since its head was read.
    raise FootnoteError(Code.NOT_FOUND, f"There is no version {number}. The newest is {last}.")


async def newest(store: Store, artifact_id: str) -> ArtifactVersion:
    """Raises NOT_FOUND, for someone else's artifact too."""
    head = await head_of(store, artifact_id)
    return await version_of(store, head, head.value.artifact.version_number)


async def history(store: Store, head: Record[Head], after: int = 0) -> AsyncIterator[StoredVersion]:
    """The versions above number `after`, up to the one that `head` names."""
    last = head.value.artifact.version_number
    async for record in store.scan(
        VERSIONS, BY_NUMBER, head.id, start=after + 1, end=last, page_size=_VERSIONS_PER_READ
    ):
        yield record.value


async def append(
    store: Store,
    head: Record[Head] | None,
    version: ArtifactVersion,
    change_id: str,
    run_id: str | None,
) -> None:
    """Save a version and move the head in one commit. Raises `WriteConflict` if it has moved."""
    moved = Head(
        artifact=ArtifactSummary(
            id=version.id,
            kind=version.kind,
            title=version.title,
            version_number=version.version_number,
            chat_id=version.chat_id,
            created_at=head.value.artifact.created_at if head else version.created_at,
            updated_at=version.created_at,
        )
    )
    stored = StoredVersion(version=version, change_id=change_id, run_id=run_id)
    await store.commit(
        [
            store.saving(ARTIFACTS, version.id, moved, over=head),
            store.creating(VERSIONS, version.version_id, stored),
        ]
    )


async def listed(
    store: Store, limit: int, before: str | None, *, chat_id: str | None, kind: Kind | None
) -> Page[Head]:
    """Newest first."""

    async def is_shown(head: Record[Head]) -> bool:
        if head.value.deleting:  # Its owner can no longer see it to delete it again.
            with suppress(FootnoteError):
                await delete(store, head.id)
        return not head.value.deleting and kind in (None, head.value.artifact.kind)

    index, group = (BY_CHAT, chat_id) if chat_id else (BY_KIND, kind) if kind else (BY_TIME, "")
    return await store.page(ARTIFACTS, index, group, limit=limit, before=before, keep=is_shown)


async def of_chat(store: Store, chat_id: str) -> list[ArtifactSummary]:
    """Oldest first."""
    heads = await store.find(ARTIFACTS, BY_CHAT, chat_id)
    return [head.value.artifact for head in heads if not head.value.deleting]


async def delete(store: Store, artifact_id: str) -> ArtifactSummary:
    """Delete every version. Returns the artifact as it was."""
    artifact = await _delete(store, artifact_id)
    await store.scrub()
    return artifact


async def _delete(store: Store, artifact_id: str) -> ArtifactSummary:
    def hide(head: Head | None) -> Head:
        if head is None:
            raise _no_such_artifact()
        return Head(artifact=head.artifact, deleting=True)

    head = await store.update(ARTIFACTS, artifact_id, hide)
    async for stored in history(store, head):
        if stored.run_id:
            await History(store).erase_result(stored.run_id, _ERASED)
    await History(store).erase_unfinished_work("artifacts", artifact_id)
    await store.delete_with_children(head, await store.deleting_group(VERSIONS, BY_NUMBER, head.id))
    return head.value.artifact


async def delete_of_chat(store: Store, chat_id: str) -> None:
    for head in await store.find(ARTIFACTS, BY_CHAT, chat_id):
        try:
            await _delete(store, head.id)
        except FootnoteError as error:
            if error.code != Code.NOT_FOUND:
                raise


def _no_such_artifact() -> FootnoteError:
    return FootnoteError(Code.NOT_FOUND, "There is no such artifact. Check its id.")
