"""Create, update and restore: the one mechanism behind the three artifact agents."""

import asyncio
import secrets
import textwrap
from collections import Counter
from contextlib import AsyncExitStack, suppress
from dataclasses import dataclass
from weakref import WeakValueDictionary

from footnote.capacity.threads import compute
from footnote.context import Context
from footnote.errors import Code, FootnoteError
from footnote.schemas import Schema
from footnote.store.collection import digest
from footnote.store.commits import until_written
from footnote.store.port import WriteConflict
from footnote.store.records import Record
from footnote_agents.studio.artifacts import versions
from footnote_agents.studio.artifacts.changes import follow
from footnote_agents.studio.artifacts.events import ArtifactSaved, ArtifactStarted
from footnote_agents.studio.artifacts.kinds import FORMATS, kinds_of
from footnote_agents.studio.artifacts.schemas import (
    MAX_CONTENT_BYTES,
    ArtifactRequest,
    ArtifactResponse,
    ArtifactSummary,
    ArtifactVersion,
    Kind,
    LineRange,
    Metadata,
    UpdateType,
)
from footnote_agents.studio.artifacts.writing import Panel, Target, write

# How often the model writes one update, when others keep changing the same lines meanwhile.
MAX_DRAFTS = 6
_SAVE_ATTEMPTS = 200
_TITLE_CHARS = 60

# Only to spare calls: without it, n changes that lost a race would race again, n² in all.
_TURNS: WeakValueDictionary[tuple[object, ...], asyncio.Lock] = WeakValueDictionary()


class _Ticket(Schema):
    """Noted before any work, so that a run delivered again finds what it saved."""

    change_id: str
    base: int
    """The version that the request's line numbers refer to."""


@dataclass(frozen=True)
class _Draft:
    text: str
    replaced: str

    async def suits(self, target: Target) -> bool:
        return target.replaced == self.replaced and not await compute(target.fault, self.text)


async def edit(request: ArtifactRequest, ctx: Context) -> ArtifactResponse:
    kinds = kinds_of(ctx.agent.name)
    if request.kind and request.kind not in kinds:
        raise FootnoteError(
            Code.INVALID_REQUEST,
            f"kind: `{request.kind}` is made by {FORMATS[request.kind].agent}, "
            f"not by {ctx.agent.name}.",
        )
    _require_fit(request.content or "")
    if request.artifact_id is None:
        change = _Change(request, ctx, await _ticket(request, ctx, base=0))
        version = await change.create(request.kind or kinds[0])
        ctx.label.refer_to("artifacts", version.id)
    else:
        head = await versions.head_of(ctx.store, request.artifact_id)
        artifact = head.value.artifact
        ctx.label.refer_to("artifacts", artifact.id)
        _require_kind(artifact, [request.kind] if request.kind else kinds)
        ticket = await _ticket(request, ctx, artifact.version_number)
        if request.use_chat and request.prompt and artifact.chat_id:
            from footnote_agents.studio.chat.history import as_reference

            words, files = await as_reference(ctx, artifact.chat_id)
            context = "\n\n".join(filter(None, [request.context, words]))
            more = {"context": context, "attachment_ids": request.attachment_ids or files}
            request = request.model_copy(update=more)
        change = _Change(request, ctx, ticket)
        version = await change.revise(head)
    change.panel(version.id, version.kind, version.title).show(version.content)
    ctx.emit(ArtifactSaved(version))
    if version.content and (fault := await compute(FORMATS[version.kind].fault, version.content)):
        ctx.warn(f"Version {version.version_number} was saved with a fault at {fault}.")
    return ArtifactResponse(**dict(version))


class _Change:
    def __init__(self, request: ArtifactRequest, ctx: Context, ticket: _Ticket) -> None:
        self._request = request
        self._ctx = ctx
        self._ticket = ticket
        self._panel: Panel | None = None

    def panel(self, artifact_id: str, kind: Kind, title: str) -> Panel:
        self._panel = self._panel or Panel(self._ctx, ArtifactStarted(artifact_id, kind, title))
        return self._panel

    async def create(self, kind: Kind) -> ArtifactVersion:
        request, store, artifact_id = self._request, self._ctx.store, self._ticket.change_id
        first = versions.version_id(artifact_id, 1)
        if self._ctx.lease and (saved := await store.get(versions.VERSIONS, first)):
            return saved.value.version
        title = request.title or _title_from(request.prompt)
        content = request.content
        if content is None:
            panel = self.panel(artifact_id, kind, title)
            content = await write(self._ctx, request, Target(kind), panel)
        version = ArtifactVersion(
            id=artifact_id,
            version_id=first,
            version_number=1,
            parent_version_id=None,
            kind=kind,
            title=title,
            content=_require_fit(content),
            metadata=self._metadata(None),
            owner=store.owner,
            chat_id=request.chat_id,
            created_at=self._ctx.now(),
        )
        try:
            await self._save(None, version)
        except WriteConflict:
            # Only this run knows the id, so an earlier try of its own has landed.
            return await versions.version_of(store, await versions.head_of(store, artifact_id), 1)
        return version

    async def revise(self, head: Record[versions.Head]) -> ArtifactVersion:
        """Build on the newest version, and again on each one that gets in first."""
        request, store = self._request, self._ctx.store
        if request.base_version not in (None, self._ticket.base):
            raise _stale(request, head)
        current = await versions.version_of(store, head, self._ticket.base)
        target = Target(current.kind, current.content, request.line_range)
        first_seen = target.replaced
        text = request.content
        if request.version:
            text = (await versions.version_of(store, head, request.version)).content
        draft: _Draft | None = None
        drafts, has_turn, has_lost = 0, False, False
        turn = AsyncExitStack()

        async def attempt() -> ArtifactVersion | None:
            nonlocal head, current, target, draft, drafts, has_turn, has_lost
            if has_lost:
                # A draft that still suits is saved again without waiting for others' drafts.
                if not has_turn and not (draft and await draft.suits(target)):
                    has_turn = True
                    await turn.enter_async_context(self._turn(head.id))
                head = await versions.head_of(store, head.id)
            has_lost = True  # By the time of any later attempt.
            later = [one async for one in versions.history(store, head, current.version_number)]
            for stored in later:
                if stored.change_id == self._ticket.change_id:
                    return stored.version
            for stored in later:
                if request.base_version:
                    raise _stale(request, head)
                target, current = _moved(target, current, stored.version), stored.version

            if request.prompt and not (draft and await draft.suits(target)):
                if draft and not has_turn:
                    raise WriteConflict  # The next attempt waits its turn to write another.
                if (drafts := drafts + 1) > MAX_DRAFTS:
                    return None
                panel = self.panel(head.id, current.kind, request.title or current.title)
                draft = _Draft(await write(self._ctx, request, target, panel), target.replaced)

            version = self._next(current, target, draft.text if draft else text or "")
            await self._save(head, version)
            if draft is None and target.replaced != first_seen:
                self._ctx.warn(
                    "This replaced text that someone had just changed. "
                    f"Their change is kept in version {current.version_number}."
                )
            return version

        async with turn:
            with suppress(WriteConflict):
                if saved := await until_written(attempt, _SAVE_ATTEMPTS):
                    return saved
        raise FootnoteError(
            Code.CONFLICT, "Others keep changing this artifact. Try again shortly.", retryable=True
        )

    async def _save(self, head: Record[versions.Head] | None, version: ArtifactVersion) -> None:
        run_id = run.id if (run := self._ctx.repeatable_run) else None
        await versions.append(self._ctx.store, head, version, self._ticket.change_id, run_id)

    def _next(self, current: ArtifactVersion, target: Target, text: str) -> ArtifactVersion:
        number = current.version_number + 1
        return current.model_copy(
            update={
                "version_id": versions.version_id(current.id, number),
                "version_number": number,
                "parent_version_id": current.version_id,
                "title": self._request.title or current.title,
                "content": _require_fit(target.with_text(text)),
                "metadata": self._metadata(target.span),
                "created_at": self._ctx.now(),
            }
        )

    def _metadata(self, span: LineRange | None) -> Metadata:
        request = self._request
        update_type: UpdateType = "full" if request.prompt else "injection"
        if request.version or span:
            update_type = "partial" if span else "restore"
        return Metadata(
            update_type=update_type,
            agent_used=self._ctx.agent.name,
            line_range=span,
            restored_from=request.version,
        )

    def _turn(self, artifact_id: str) -> asyncio.Lock:
        """Finished content has a queue of its own, so that it never waits for a model."""
        key = id(self._ctx.backends), self._ctx.user, artifact_id, bool(self._request.prompt)
        return _TURNS.setdefault(key, asyncio.Lock())


async def _ticket(request: ArtifactRequest, ctx: Context, base: int) -> _Ticket:
    fresh = _Ticket(change_id=secrets.token_hex(16), base=base)
    if ctx.lease is None:
        return fresh
    # A chat may well make the same change twice in one run.
    seen = await ctx.once("artifact changes", _new_counter, None)
    fingerprint = digest(ctx.agent.name, request.model_dump_json())
    seen[fingerprint] += 1
    key = f"artifact:{fingerprint}:{seen[fingerprint]}"
    return _Ticket.model_validate(await ctx.checkpoint(key, fresh.model_dump()))


async def _new_counter(_: None) -> Counter[str]:
    return Counter()


def _moved(target: Target, old: ArtifactVersion, new: ArtifactVersion) -> Target:
    span = follow(target.span, old, new) if target.span else None
    if target.span and span is None:
        raise FootnoteError(
            Code.CONFLICT,
            f"line_range: version {new.version_number} has just removed those lines or rewritten "
            "across them. Nothing was saved. Read it, and choose the lines again.",
        )
    return Target(target.kind, new.content, span)


def _stale(request: ArtifactRequest, head: Record[versions.Head]) -> FootnoteError:
    return FootnoteError(
        Code.CONFLICT,
        f"base_version: the newest version is {head.value.artifact.version_number}, not "
        f"{request.base_version}. Nothing was saved. Read it, and make the change again.",
    )


def _require_kind(artifact: ArtifactSummary, kinds: list[Kind]) -> None:
    if artifact.kind not in kinds:
        raise FootnoteError(
            Code.INVALID_REQUEST,
            f"kind: this artifact is `{artifact.kind}`, and a kind never changes. "
            f"Edit it with {FORMATS[artifact.kind].agent}, and leave `kind` out.",
        )


def _require_fit(content: str) -> str:
    if (size := len(content.encode())) > MAX_CONTENT_BYTES:
        raise FootnoteError(
            Code.TOO_LARGE,
            f"content: {size:,} bytes is over the limit of {MAX_CONTENT_BYTES:,}. "
            "Nothing was saved. Split it into several artifacts.",
        )
    return content


def _title_from(prompt: str | None) -> str:
    words = " ".join((prompt or "Untitled").split())
    short = textwrap.shorten(words, _TITLE_CHARS, placeholder="…")
    return words[:_TITLE_CHARS] if short == "…" else short
