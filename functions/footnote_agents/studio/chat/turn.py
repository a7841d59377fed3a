"""One turn's right to write to a chat. The newest turn takes it, and the one before stops.

So no lease is needed, a dead instance blocks nobody, and a user who presses stop and sends again
is not refused because Cloud Run hid the disconnect.
"""

import asyncio
import secrets
import textwrap
from collections.abc import Sequence
from contextlib import suppress
from dataclasses import dataclass, field
from datetime import timedelta
from enum import Enum
from typing import Any

from footnote.errors import Code, FootnoteError
from footnote.model.port import Message
from footnote.store.commits import split_by_size, until_written
from footnote.store.port import WriteConflict
from footnote.store.records import Record, Store
from footnote_agents.studio.attachments import Attachment
from footnote_agents.studio.chat import records
from footnote_agents.studio.chat.question import Question
from footnote_agents.studio.chat.records import CHATS, ENTRIES, Attached, Chat, Entry, entry_id
from footnote_agents.studio.chat.schemas import SentMessage, UiMessage

MAX_FILES_PER_CHAT = 100
MAX_ENTRIES = 5000
_TITLE_CHARS = 80
_ALIVE_FOR = timedelta(seconds=30)


class StopReason(Enum):
    CANCELLED = "The turn was cancelled."
    REPLACED = "A newer message in this chat took over."
    DELETED = "The chat was deleted."


class Stopped(Exception):
    """The turn has to end."""

    def __init__(self, reason: StopReason) -> None:
        super().__init__(reason.value)
        self.reason = reason


@dataclass
class Turn:
    store: Store
    chat: Chat
    """As it was when the turn began, but for its files' standing."""
    finished: list[Entry] = field(default_factory=list)
    """The steps of an earlier attempt, after which this turn goes on."""
    replaced: str | None = None
    """The id of the question whose place it took."""

    @property
    def id(self) -> str:
        return self.chat.turn

    async def append(
        self, steps: Sequence[tuple[Message, UiMessage]], status: records.Status | None = None
    ) -> None:
        """All or none, so that a call is never stored without its result."""

        async def attempt() -> None:
            head = await self._head()
            chat = head.value
            changes: dict[str, Any] = {
                "length": chat.length + len(steps),
                "updated_at": self.store.clock(),
                "status": status or chat.status,
            }
            writes = [self.store.replacing(head, chat.model_copy(update=changes))]
            for position, (message, shown) in enumerate(steps, chat.length):
                entry = Entry(chat_id=chat.id, position=position, message=message, shown=shown)
                writes.append(self.store.putting(ENTRIES, entry_id(chat.id, position), entry))
            await self.store.commit(writes)

        await until_written(attempt)

    async def mark(self, files: Sequence[Attachment], standing: records.Standing) -> None:
        """Note what the model made of files that were new to it."""
        if not any(one.standing == "new" and one.file in files for one in self.chat.attached):
            return
        attached = [
            one.model_copy(update={"standing": standing}) if one.file in files else one
            for one in self.chat.attached
        ]

        async def attempt() -> None:
            head = await self._head()
            await self.store.replace(head, head.value.model_copy(update={"attached": attached}))

        await until_written(attempt)
        self.chat.attached = attached

    async def require_wanted(self) -> None:
        await self._wanted_head()

    async def watch(self, every_seconds: float) -> None:
        """Raises `Stopped` once the turn is no longer wanted."""
        while True:
            await asyncio.sleep(min(every_seconds, _ALIVE_FOR.total_seconds() / 6))
            try:
                await self._show_life(await self._wanted_head())
            except FootnoteError as error:
                if not error.retryable:
                    raise

    async def _show_life(self, head: Record[Chat]) -> None:
        now, until = self.store.clock(), head.value.alive_until
        if until and until - now < _ALIVE_FOR * 2 / 3:
            with suppress(WriteConflict):
                alive = head.value.model_copy(update={"alive_until": now + _ALIVE_FOR})
                await self.store.replace(head, alive)

    async def _wanted_head(self) -> Record[Chat]:
        if (head := await self._head()).value.status == "cancelled":
            raise Stopped(StopReason.CANCELLED)
        return head

    async def _head(self) -> Record[Chat]:
        head = await self.store.get(CHATS, self.chat.id)
        if head is None or head.value.deleting:
            raise Stopped(StopReason.DELETED)
        if head.value.turn != self.id:
            raise Stopped(StopReason.REPLACED)
        return head


async def begin(
    store: Store,
    chat_id: str,
    question: Question,
    *,
    replacing: str | None,
    run_id: str | None,
    last_seen: str | None = None,
    resume: bool = False,
) -> Turn:
    """Store the question and take the chat. What it replaces goes, with all that followed.

    The same question again, after its turn failed or was stopped, keeps that turn's finished steps.
    """
    turn = Turn(store, _new_chat(store, chat_id, question))

    async def attempt() -> None:
        head = await store.get(CHATS, chat_id)
        if head and head.value.deleting:
            raise FootnoteError(Code.CONFLICT, "This chat is being deleted. Start a new one.")
        if last_seen and head is None:
            raise FootnoteError(Code.NOT_FOUND, "This chat has been deleted.")
        old = head.value if head else turn.chat
        position = await _place(store, old, question, replacing, run_id)
        earlier = await _entry(store, old, position)
        is_behind = earlier and last_seen and not await _is_current(store, old, last_seen, question)
        if earlier and (is_behind or (resume and old.status == "complete")):
            raise FootnoteError(
                Code.CONFLICT, "This chat has newer messages, which this one would replace."
            )
        finished = await _finished_steps(store, old, earlier, question)
        turn.finished, turn.replaced = finished, earlier.shown.id if earlier else None
        attached = [one for one in old.attached if one.position < position]
        attached = [one for one in attached if one.file not in question.files]
        attached += [Attached(position=position, file=file) for file in question.files]
        if position >= MAX_ENTRIES or len(attached) > MAX_FILES_PER_CHAT:
            raise FootnoteError(
                Code.TOO_LARGE,
                f"A chat holds {MAX_ENTRIES:,} messages and steps, and {MAX_FILES_PER_CHAT} files. "
                "Start a new one.",
            )
        chat = Chat(
            id=chat_id,
            title=old.title if position else _title(question),
            created_at=old.created_at,
            updated_at=store.clock(),
            length=position + 1 + len(finished),
            turn=secrets.token_hex(8),
            resumed=old.answer_id if finished else None,
            alive_until=store.clock() + _ALIVE_FOR,
            question=position,
            attached=attached,
            repeatable_runs=list(dict.fromkeys(filter(None, [*old.repeatable_runs, run_id]))),
        )
        entry = Entry(
            chat_id=chat_id, position=position, message=question.message, shown=question.shown
        )
        stale = await store.deleting_group(
            ENTRIES, records.BY_POSITION, chat_id, start=chat.length, if_unchanged=True
        )
        taking = store.saving(CHATS, chat_id, chat, over=head)
        asking = store.putting(ENTRIES, entry_id(chat_id, position), entry)
        # The last step may hold the outcome of the earlier attempt.
        cleared = [store.putting(ENTRIES, entry_id(chat_id, e.position), e) for e in finished[-1:]]
        first, *rest = split_by_size([taking, asking, *cleared, *stale])
        await store.commit(first)
        # The rest is already out of sight, and the next turn removes whatever is left of it.
        with suppress(FootnoteError):
            await store.delete_all([write for writes in rest for write in writes])
        turn.chat = chat

    await until_written(attempt)
    return turn


async def stored_question(store: Store, chat_id: str, answer_id: str | None) -> SentMessage:
    """The message behind an answer, or else the last, for a regeneration that doesn't repeat it."""
    chat = (await records.chat_of(store, chat_id)).value
    answer = await records.first_entry_of(store, chat, answer_id)
    if answer_id and answer is None:
        raise FootnoteError(Code.NOT_FOUND, "messageId: there is no such message in this chat.")
    question = await _question_before(
        store, chat_id, answer.position if answer else chat.length - 1
    )
    return SentMessage.model_validate(question.shown.model_dump())


async def _place(
    store: Store, chat: Chat, question: Question, replacing: str | None, run_id: str | None
) -> int:
    if chat.length == 0:
        return 0
    for message_id in (question.shown.id, replacing):
        if known := await records.first_entry_of(store, chat, message_id):
            return (await _question_before(store, chat.id, known.position)).position
    if chat.status != "complete" or run_id in chat.repeatable_runs:
        # The same words again, after they got no answer, are a resend even under a new id.
        last = await store.get(ENTRIES, entry_id(chat.id, chat.question))
        if last and last.value.shown.parts == question.shown.parts:
            return chat.question
    return chat.length


async def _entry(store: Store, chat: Chat, position: int) -> Entry | None:
    record = (
        await store.get(ENTRIES, entry_id(chat.id, position)) if position < chat.length else None
    )
    return record.value if record else None


async def _is_current(store: Store, chat: Chat, last_seen: str, question: Question) -> bool:
    """Whether the caller has seen the newest turn, or began it and lost the connection."""
    asked = await _entry(store, chat, chat.question)
    if asked and asked.shown.id == question.shown.id and chat.status != "complete":
        return True
    return last_seen == chat.answer_id or bool(asked and asked.shown.id == last_seen)


async def _finished_steps(
    store: Store, chat: Chat, earlier: Entry | None, question: Question
) -> list[Entry]:
    is_last = earlier and earlier.position == chat.question and chat.status != "complete"
    if not (earlier and is_last and earlier.shown.parts == question.shown.parts):
        return []
    found = await store.find(
        ENTRIES, records.BY_POSITION, chat.id, start=chat.question + 1, end=chat.length - 1
    )
    steps = [record.value for record in found]
    while steps and not any(
        part.result and "error" not in part.result.output for part in steps[-1].message.parts
    ):
        steps.pop()
    for step in steps:
        step.shown.metadata = {}
    return steps


async def _question_before(store: Store, chat_id: str, position: int) -> Entry:
    async for record in store.scan(
        ENTRIES, records.BY_POSITION, chat_id, descending=True, end=position, page_size=20
    ):
        if record.value.is_question:
            return record.value
    raise records.no_such_chat()


def _new_chat(store: Store, chat_id: str, question: Question) -> Chat:
    now = store.clock()
    return Chat(id=chat_id, title=_title(question), created_at=now, updated_at=now)


def _title(question: Question) -> str:
    last = question.shown.parts[-1]
    words = " ".join((last.get("text") or last["filename"]).split())
    first, *more = textwrap.wrap(words[: _TITLE_CHARS * 2], _TITLE_CHARS - 1)
    return f"{first}…" if more else first
