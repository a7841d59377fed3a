"""Saving, changing and deleting one user's campaigns, for the routes and the commands alike."""

import contextlib
import secrets
from collections.abc import Callable, Sequence
from datetime import datetime
from typing import Annotated, Any

from pydantic import Field, StringConstraints

from footnote.errors import Code, FootnoteError
from footnote.evidence.sources import MAX_SOURCES, SourceInput
from footnote.runs.history import History, NoSuchRun
from footnote.schemas import Line, Maybe, Schema
from footnote.store.commits import until_written
from footnote.store.records import Page, Record, Store
from footnote_agents.campaign.interactions import deleting_turns_of
from footnote_agents.campaign.kept import sources
from footnote_agents.campaign.kept.records import (
    BY_NUMBER,
    BY_UPDATE,
    CAMPAIGNS,
    DRAFTS,
    MAX_DRAFTS,
    OF_CAMPAIGN,
    PIECES,
    Campaign,
    Details,
    Draft,
    DraftSource,
    StoredCampaign,
)
from footnote_agents.campaign.schemas import DecisionMakersResponse, MessageResponse, WordedIssue

_RUNS_REMEMBERED = 20


class Edit(Schema):
    subject: Line
    message: Annotated[str, StringConstraints(pattern=r"\S", max_length=40_000)]


class CampaignChanges(Details):
    """Only the fields that are sent change."""

    sources: list[SourceInput] = Field(default_factory=list, max_length=MAX_SOURCES)
    base_revision: Maybe[int] = Field(
        default=None, description="If one of these fields has changed since, nothing is saved."
    )


class NewCampaign(Details):
    """What the agents answered may come with it, so that work done elsewhere can be kept."""

    sources: list[SourceInput] = Field(default_factory=list, max_length=MAX_SOURCES)
    wording: Maybe[WordedIssue] = None
    people: Maybe[DecisionMakersResponse] = None
    written: Maybe[MessageResponse] = None
    edits: list[Edit] = Field(default_factory=list, max_length=10, description="Of `written`.")


class CampaignSummary(Schema):
    id: str
    title: str
    revision: int
    created_at: datetime
    updated_at: datetime
    draft_count: int
    sent_at: Maybe[datetime] = None

    @classmethod
    def of(cls, campaign: Campaign) -> "CampaignSummary":
        return cls(**dict(campaign), title=campaign.title)


class OpenedCampaign(Campaign):
    sources: list[SourceInput]
    drafts: list[Draft] = Field(description="Oldest first. Each lists all that an edit may cite.")


class NoSuchCampaign(FootnoteError):
    def __init__(self) -> None:
        super().__init__(Code.NOT_FOUND, "There is no such campaign. It may have been deleted.")


class Campaigns:
    def __init__(self, store: Store) -> None:
        self._store = store

    async def add(self, new: NewCampaign, *, run_id: str | None = None) -> Campaign:
        """With `run_id`, the run's result holds a copy, and a repeat of it adds no second one."""
        store, now = self._store, self._store.clock()
        campaign_id = run_id[:16] if run_id else secrets.token_hex(8)
        campaign = Campaign(**dict(new), id=campaign_id, created_at=now, updated_at=now)
        stored = StoredCampaign(campaign=campaign, copied_in=run_id)
        if written := new.written:  # A source that can't be kept is refused before any write.
            for cited in written.sources:
                sources.behind(cited, written.claims, new.sources)
        # The campaign goes first, so that deleting finds the pieces of a save that was cut short.
        await store.update(CAMPAIGNS, campaign_id, lambda old: old or stored)
        keys = await sources.save(store, campaign_id, new.sources)
        await self.update(campaign_id, lambda old: setattr(old, "source_keys", keys))
        if new.written:
            draft = await self.written(campaign, new.written, new.sources)
            first = await self.add_draft(draft, run_id)
            unchecked: dict[str, Any] = {"kind": "edited", "base": first, "claims": []}
            for edit in new.edits:
                await self.add_draft(draft.model_copy(update=unchecked | dict(edit)))
        return (await self.stored(campaign_id)).campaign

    async def newest(self, limit: int, before: str | None = None) -> Page[StoredCampaign]:
        async def is_shown(record: Record[StoredCampaign]) -> bool:
            if record.value.deleting:  # Its owner can no longer see it to delete it again.
                with contextlib.suppress(FootnoteError):
                    await self.delete(record.id)
            return not record.value.deleting

        return await self._store.page(
            CAMPAIGNS, BY_UPDATE, limit=limit, before=before, keep=is_shown
        )

    async def stored(self, campaign_id: str) -> StoredCampaign:
        return (await self._record(campaign_id)).value

    async def sources_of(self, stored: StoredCampaign) -> list[SourceInput]:
        return await sources.load(self._store, stored.campaign.id, stored.source_keys)

    async def open(self, campaign_id: str) -> OpenedCampaign:
        stored = await self.stored(campaign_id)
        given = await self.sources_of(stored)
        drafts = [one.value for one in await self._store.find(DRAFTS, BY_NUMBER, campaign_id)]
        for draft in drafts:
            draft.sources = sources.citable(draft.sources, given)
        return OpenedCampaign(**dict(stored.campaign), sources=given, drafts=drafts)

    async def draft(self, campaign: Campaign, number: int | None = None) -> Draft:
        """By default, the newest."""
        record = await self._store.get(DRAFTS, f"{campaign.id}/{number or campaign.draft_count}")
        if record is None:
            lack = f"no draft {number}" if number else "no message yet"
            raise FootnoteError(Code.NOT_FOUND, f"This campaign has {lack}.")
        return record.value

    async def with_draft(self, campaign_id: str, number: int | None) -> tuple[Campaign, Draft]:
        campaign = (await self.stored(campaign_id)).campaign
        return campaign, await self.draft(campaign, number)

    async def change(self, campaign_id: str, changes: CampaignChanges) -> Campaign:
        await self.stored(campaign_id)
        keys = await sources.save(self._store, campaign_id, changes.sources)
        given = {name: getattr(changes, name) for name in changes.model_fields_set}
        given |= {"sources": keys} if "sources" in given else {}
        base = given.pop("base_revision", None)

        def apply(stored: StoredCampaign) -> None:
            now = {**dict(stored.campaign), "sources": stored.source_keys}
            different = {name: value for name, value in given.items() if value != now[name]}
            if base and (
                newer := [one for one in different if stored.changed_in.get(one, 0) > base]
            ):
                raise FootnoteError(
                    Code.CONFLICT,
                    f"The campaign's {' and '.join(newer)} changed elsewhere since you opened it. "
                    "Nothing was saved.",
                )
            set_fields(stored, **different)

        return (await self.update(campaign_id, apply)).campaign

    async def update(
        self, campaign_id: str, apply: Callable[[StoredCampaign], None], run_id: str | None = None
    ) -> StoredCampaign:
        async def attempt() -> StoredCampaign:
            record = await self._record(campaign_id)
            if run_id in record.value.last_runs:
                return record.value
            apply(stored := self._revised(record.value, run_id))
            return (await self._store.replace(record, stored)).value

        return await until_written(attempt)

    async def written(
        self, campaign: Campaign, message: MessageResponse, given: Sequence[SourceInput]
    ) -> Draft:
        """As a draft, with what stands behind each of its citations saved."""
        behind = [sources.behind(cited, message.claims, given) for cited in message.sources]
        keys = await sources.save(self._store, campaign.id, behind)
        cited = [
            DraftSource(**dict(one), key=key)
            for one, key in zip(message.sources, keys, strict=True)
        ]
        return Draft(
            **{**dict(message), "sources": cited},
            campaign_id=campaign.id,
            created_at=self._store.clock(),
            kind="written",
            sender=campaign.sender,
            written_to=[person.name for person in campaign.recipients],
        )

    async def add_draft(self, draft: Draft, run_id: str | None = None) -> int:
        """Returns its number."""
        store = self._store

        async def attempt() -> int:
            record = await self._record(draft.campaign_id)
            if run_id in record.value.last_runs:
                return record.value.campaign.draft_count
            stored = self._revised(record.value, run_id)
            require_room(stored.campaign)
            number = stored.campaign.draft_count = stored.campaign.draft_count + 1
            numbered = draft.model_copy(update={"number": number})
            adding = store.putting(DRAFTS, f"{draft.campaign_id}/{number}", numbered)
            await store.commit([store.replacing(record, stored), adding])
            return number

        return await until_written(attempt)

    async def mark_sent(self, campaign_id: str, number: int | None, when: datetime | None) -> Draft:
        """None takes the mark back."""
        store = self._store

        async def attempt() -> Draft:
            record = await self._record(campaign_id)
            stored = self._revised(record.value, None)
            draft = (await self.draft(stored.campaign, number)).model_copy(update={"sent_at": when})
            others = await store.find(DRAFTS, BY_NUMBER, campaign_id)
            sent = [one.value.sent_at for one in others if one.value.number != draft.number]
            stored.campaign.sent_at = max(filter(None, [*sent, when]), default=None)
            marking = store.putting(DRAFTS, f"{campaign_id}/{draft.number}", draft)
            await store.commit([store.replacing(record, stored), marking])
            return draft

        return await until_written(attempt)

    async def delete(self, campaign_id: str) -> Campaign:
        """With its sources and drafts, and the copy in the run that made it."""
        store = self._store

        def hidden(stored: StoredCampaign | None) -> StoredCampaign:
            if stored is None:
                raise NoSuchCampaign
            return stored.model_copy(update={"deleting": True})

        head = await store.update(CAMPAIGNS, campaign_id, hidden)
        if head.value.copied_in:
            with contextlib.suppress(NoSuchRun):
                await History(store).delete(head.value.copied_in, also=deleting_turns_of)
        await History(store).erase_unfinished_work("campaigns", campaign_id)
        children = await store.deleting_group(DRAFTS, BY_NUMBER, campaign_id)
        children += await store.deleting_group(PIECES, OF_CAMPAIGN, campaign_id)
        await store.delete_with_children(head, children)
        await store.scrub()
        return head.value.campaign

    async def _record(self, campaign_id: str) -> Record[StoredCampaign]:
        record = await self._store.get(CAMPAIGNS, campaign_id)
        if record is None or record.value.deleting:
            raise NoSuchCampaign
        return record

    def _revised(self, stored: StoredCampaign, run_id: str | None) -> StoredCampaign:
        stored = stored.model_copy(deep=True)
        stored.campaign.revision += 1
        stored.campaign.updated_at = self._store.clock()
        stored.last_runs = [*stored.last_runs, *filter(None, [run_id])][-_RUNS_REMEMBERED:]
        return stored


def set_fields(stored: StoredCampaign, **fields: Any) -> None:
    for name, value in fields.items():
        stored.changed_in[name] = stored.campaign.revision
        if name == "sources":
            stored.source_keys = value
        else:
            setattr(stored.campaign, name, value)


def require_room(campaign: Campaign) -> None:
    if campaign.draft_count >= MAX_DRAFTS:
        raise FootnoteError(
            Code.TOO_LARGE, f"A campaign holds {MAX_DRAFTS} drafts. Start a new one."
        )
