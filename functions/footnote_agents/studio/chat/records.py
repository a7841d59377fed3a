"""A stored chat: a head that says whose turn it is, and a record for each message."""

import contextlib
import re
from datetime import datetime
from typing import Any, Literal

from pydantic import Field

from footnote.errors import Code, FootnoteError
from footnote.model.port import Message
from footnote.runs.history import History
from footnote.schemas import Maybe, Schema
from footnote.store.collection import Collection, Index, digest
from footnote.store.port import Write
from footnote.store.records import MAX_PAGE_BYTES, Page, Record, Store
from footnote_agents.studio.artifacts import versions
from footnote_agents.studio.attachments import Attachment
from footnote_agents.studio.attachments import records as attachments
from footnote_agents.studio.chat.schemas import UiMessage

_ENTRIES_PER_READ = 50

Status = Literal["running", "complete", "cancelled", "failed"]
Standing = Literal["new", "accepted", "refused"]


class Attached(Schema):
    position: int
    """Of the message that brought it."""
    file: Attachment
    standing: Standing = "new"
    """With the model. A file that it refused is left out until it is attached again."""


class Chat(Schema):
    id: str
    title: str
    created_at: datetime
    updated_at: datetime
    length: int = 0
    """The number of its entries. Any stored past it were dropped by an edit, and are not read."""
    turn: str = ""
    """The id of the newest turn. No other may write to the chat."""
    resumed: Maybe[str] = None
    """The id of the answer that this turn took up. Otherwise its answer has the turn's own id."""
    alive_until: Maybe[datetime] = None
    """A running turn renews it, so that one whose process died is soon seen to have ended."""
    status: Status = "running"
    question: int = 0
    """The position of the user's newest message."""
    attached: list[Attached] = Field(default_factory=list)
    repeatable_runs: list[str] = Field(default_factory=list)
    """Runs that keep a copy of their answer for a repeat, which deleting must erase."""
    deleting: bool = False
    """Hides the chat, yet lets a delete that was cut short be finished."""

    @property
    def answer_id(self) -> str:
        return self.resumed or self.turn


class Entry(Schema):
    """A user's message, one step of an answer, or the results of that step's calls."""

    chat_id: str
    position: int
    message: Message
    """As the model reads it, signatures included. Attachments are added when it is sent."""
    shown: UiMessage
    """As the user sees it. The entries of one answer share its id."""

    @property
    def is_question(self) -> bool:
        return self.shown.role == "user"


BY_UPDATE: Index[Chat] = Index("by_update", order=lambda chat: chat.updated_at)
CHATS = Collection("chats", Chat, indexes=(BY_UPDATE,))

BY_POSITION: Index[Entry] = Index(
    "by_position", order=lambda entry: entry.position, group=lambda entry: entry.chat_id
)
BY_MESSAGE: Index[Entry] = Index(
    "by_message", BY_POSITION.order, group=lambda entry: digest(entry.chat_id, entry.shown.id)
)
ENTRIES = Collection("chat_messages", Entry, indexes=(BY_POSITION, BY_MESSAGE))


def entry_id(chat_id: str, position: int) -> str:
    return f"{chat_id}/{position}"


def no_such_chat() -> FootnoteError:
    return FootnoteError(Code.NOT_FOUND, "There is no such chat. Check its id.")


async def chat_of(store: Store, chat_id: str) -> Record[Chat]:
    record = await store.get(CHATS, chat_id)
    if record is None or record.value.deleting:
        raise no_such_chat()
    return record


async def recent(store: Store, limit: int, before: str | None = None) -> Page[Chat]:
    async def is_shown(record: Record[Chat]) -> bool:
        if record.value.deleting:
            # Its owner can no longer see it to delete it again. The write takes the delete over.
            with contextlib.suppress(FootnoteError):
                await _finish_deleting(store, await store.replace(record, record.value))
        return not record.value.deleting

    return await store.page(CHATS, BY_UPDATE, limit=limit, before=before, keep=is_shown)


async def first_entry_of(store: Store, chat: Chat, message_id: str | None) -> Entry | None:
    if message_id is None:
        return None
    group = digest(chat.id, message_id)
    found = await store.find(ENTRIES, BY_MESSAGE, group, end=chat.length - 1, limit=1)
    return found[0].value if found else None


def joined(shown: list[UiMessage]) -> list[UiMessage]:
    """The steps of each answer as one message."""
    messages: list[UiMessage] = []
    for one in shown:
        if messages and messages[-1].id == one.id:
            messages[-1].parts += one.parts
            messages[-1].metadata |= one.metadata
        else:
            messages.append(one.model_copy(deep=True))
    return messages


async def ui_messages(store: Store, chat_id: str) -> list[UiMessage]:
    head = await store.get(CHATS, chat_id)
    entries = store.scan(ENTRIES, BY_POSITION, chat_id, end=head.value.length - 1 if head else None)
    return joined([entry.value.shown async for entry in entries])


async def message_page(store: Store, chat: Chat, before: str | None) -> Page[UiMessage]:
    """The newest whole turns that precede the message `before`, oldest first."""
    first = await first_entry_of(store, chat, before)
    if before and first is None:
        raise FootnoteError(Code.NOT_FOUND, "before: there is no such message in this chat.")
    end = (first.position if first else chat.length) - 1
    shown: list[UiMessage] = []
    size, next_before = 0, None
    async for record in store.scan(
        ENTRIES, BY_POSITION, chat.id, descending=True, end=end, page_size=_ENTRIES_PER_READ
    ):
        shown.append((entry := record.value).shown)
        size += len(entry.shown.model_dump_json().encode())
        if size >= MAX_PAGE_BYTES and entry.is_question and entry.position:
            next_before = entry.shown.id
            break
    page = Page(joined(shown[::-1]))
    page.next_before = next_before
    return page


async def cancel(store: Store, chat_id: str) -> bool:
    """Ask the running turn, on whichever instance, to stop. False when none was running."""
    if (await chat_of(store, chat_id)).value.status != "running":
        return False

    def cancelled(chat: Chat | None) -> Chat:
        if chat is None:
            raise no_such_chat()
        return chat.model_copy(update={"status": "cancelled"}) if chat.status == "running" else chat

    return (await store.update(CHATS, chat_id, cancelled)).value.status == "cancelled"


async def delete(store: Store, chat_id: str) -> Chat:
    """With its messages, attachments and artifacts. Returns the chat as it was."""

    def hidden(chat: Chat | None) -> Chat:
        if chat is None:
            raise no_such_chat()
        return chat.model_copy(update={"deleting": True})

    return await _finish_deleting(store, await store.update(CHATS, chat_id, hidden))


async def _finish_deleting(store: Store, head: Record[Chat]) -> Chat:
    chat_id = head.id
    await delete_belongings(store, chat_id)
    for run_id in head.value.repeatable_runs:
        blank: dict[str, Any] = {
            "text": "",
            "message": {"id": run_id, "role": "assistant", "parts": []},
            "warnings": ["This chat has been deleted."],
        }
        await History(store).erase_result(run_id, blank)
        await History(store).erase_stages(run_id)
    await History(store).erase_unfinished_work("chats", chat_id)
    await store.delete_all(await _deleting_interactions(store, chat_id))
    await store.delete_with_children(
        head, await store.deleting_group(ENTRIES, BY_POSITION, chat_id)
    )
    await store.scrub()
    return head.value


async def _deleting_interactions(store: Store, chat_id: str) -> list[Write]:
    """A stored campaign's result may name a record of generate-subject with the chat's words."""
    return [
        Write("interactions", digest(store.owner, interaction_id), None)
        async for entry in store.scan(ENTRIES, BY_POSITION, chat_id)
        for part in entry.value.message.parts
        if part.result
        for interaction_id in re.findall(r'"interactionId":"(\w+)"', part.result.model_dump_json())
    ]


async def delete_belongings(store: Store, chat_id: str) -> None:
    await versions.delete_of_chat(store, chat_id)
    await attachments.delete_of_chat(store, chat_id)
