"""The agents' work on a kept campaign. Each step reads what is stored, and stores its result.

A step runs under its agent's own name, so that agent's settings, limits and usage apply.
"""

from collections.abc import Awaitable, Callable
from dataclasses import replace
from typing import Any

from footnote.agent import Agent, RequestT
from footnote.context import Context
from footnote.errors import Code, FootnoteError
from footnote.evidence.sources import SourceInput
from footnote_agents.campaign.decision_makers import resolve_decision_makers
from footnote_agents.campaign.issue import IssueRequest
from footnote_agents.campaign.kept import edits
from footnote_agents.campaign.kept.keeping import Campaigns, require_room, set_fields
from footnote_agents.campaign.kept.personal import impersonal
from footnote_agents.campaign.kept.records import Campaign, StoredCampaign
from footnote_agents.campaign.kept.requests import (
    EditStep,
    Step,
    StepResponse,
    SubjectStep,
    WritingStep,
)
from footnote_agents.campaign.message import MessageRequest, generate_message, recipient_of
from footnote_agents.campaign.problem import Turn, Wording
from footnote_agents.campaign.schemas import WordedIssue
from footnote_agents.campaign.subject import generate_subject, next_turns, url_slug
from footnote_agents.campaign.voice import FirstMessage
from footnote_agents.registry import AGENTS


async def _word(request: SubjectStep, ctx: Context) -> StepResponse:
    campaigns, stored = await _begin(request, ctx)
    campaign, earlier, message = stored.campaign, [], stored.campaign.description
    if not message.strip():
        raise FootnoteError(Code.INVALID_REQUEST, "Describe the problem first.")
    is_own = campaign.subject not in (None, campaign.wording and campaign.wording.subject_line)
    if request.feedback and campaign.wording:
        first = Turn(message=message, answer=Wording(**dict(campaign.wording)))
        earlier, message = stored.turns or [first], request.feedback
        if is_own:
            message = f"I changed the subject line to: {campaign.subject}\n{message}"
    turns = await next_turns(earlier, message, ctx)
    answer = turns[-1].answer
    worded = WordedIssue(**dict(answer), url_slug=url_slug(answer.subject_line), **_taken_from(ctx))

    def apply(stored: StoredCampaign) -> None:
        stored.turns = turns
        set_fields(stored, wording=worded)
        # The user's own gives way only to a change that they asked of it.
        if stored.campaign.subject == campaign.subject and (request.feedback or not is_own):
            set_fields(stored, subject=answer.subject_line)

    await campaigns.update(campaign.id, apply, ctx.label.run_id)
    return StepResponse(campaign_id=campaign.id)


async def _find_people(request: Step, ctx: Context) -> StepResponse:
    campaigns, stored = await _begin(request, ctx)
    issue = _issue(stored.campaign, await campaigns.sources_of(stored))
    found = await resolve_decision_makers.handler(issue, ctx)
    found = found.model_copy(update=_taken_from(ctx))

    def apply(stored: StoredCampaign) -> None:
        """Those who were chosen stay chosen, also if this search missed them."""
        now = {person.name: person for person in found.decision_makers}
        chosen = [now.get(person.name, person) for person in stored.campaign.recipients]
        set_fields(stored, people=found, recipients=chosen or found.decision_makers[:1])

    await campaigns.update(request.campaign_id, apply, ctx.label.run_id)
    return StepResponse(campaign_id=request.campaign_id)


async def _write(request: WritingStep, ctx: Context) -> StepResponse:
    campaigns, stored = await _begin(request, ctx)
    campaign, given = stored.campaign, await campaigns.sources_of(stored)
    require_room(campaign)
    fields = {**dict(campaign), **dict(_issue(campaign, given))}
    if request.follows_up:
        first = await campaigns.draft(campaign, request.follows_up)
        if first.sent_at is None:
            raise FootnoteError(Code.INVALID_REQUEST, "Mark that message as sent first.")
        sent_on = first.sent_at.date()
        senders = [one for one in (first.sender, campaign.sender) if one]
        said = "\n\n".join(impersonal(first.message, senders)) or first.subject
        fields["follows_up"] = FirstMessage(message=said[:20_000], sent_on=sent_on)
        fields["subject"] = f"Re: {first.subject.removeprefix('Re: ')}"[:500]
        # They have read the story already.
        fields["sender"] = campaign.sender and campaign.sender.model_copy(update={"story": None})
    addressed = MessageRequest(**fields, decision_makers=[*map(recipient_of, campaign.recipients)])
    message = await generate_message.handler(addressed, ctx)
    draft = await campaigns.written(campaign, message.model_copy(update=_taken_from(ctx)), given)
    draft.follows_up = request.follows_up
    number = await campaigns.add_draft(draft, ctx.label.run_id)
    return StepResponse(campaign_id=campaign.id, draft=number)


async def _edit(request: EditStep, ctx: Context) -> StepResponse:
    campaigns, stored = await _begin(request, ctx)
    require_room(stored.campaign)
    draft = await edits.checked(request, campaigns, stored, ctx)
    number = await campaigns.add_draft(draft.model_copy(update=_taken_from(ctx)), ctx.label.run_id)
    return StepResponse(campaign_id=request.campaign_id, draft=number)


async def _begin(request: Step, ctx: Context) -> tuple[Campaigns, StoredCampaign]:
    campaigns = Campaigns(ctx.store)
    stored = await campaigns.stored(request.campaign_id)
    ctx.label.refer_to("campaigns", request.campaign_id)
    return campaigns, stored


def _issue(campaign: Campaign, sources: list[SourceInput]) -> IssueRequest:
    if campaign.wording is None:
        raise FootnoteError(Code.INVALID_REQUEST, "Get a subject line first.")
    return IssueRequest(
        subject_line=campaign.subject or campaign.wording.subject_line,
        core_issue=campaign.wording.core_issue,
        domain=campaign.wording.domain,
        description=campaign.description.strip() or None,
        sender=campaign.sender,
        sources=sources,
        search=campaign.search,
    )


def _taken_from(ctx: Context) -> dict[str, Any]:
    """Warnings quote the message, so they go in the campaign, and not in the run's record."""
    warnings, ctx.warnings = ctx.warnings, []
    return {"warnings": warnings, "usage": ctx.meter.usage}


def _step(
    agent: Agent[Any, Any],
    request: type[RequestT],
    handler: Callable[[RequestT, Context], Awaitable[StepResponse]],
) -> Agent[RequestT, StepResponse]:
    return replace(
        agent, handler=handler, request=request, response=StepResponse, keep_result=False
    )


word = _step(generate_subject, SubjectStep, _word)
find_people = _step(resolve_decision_makers, Step, _find_people)
write = _step(generate_message, WritingStep, _write)
edit = _step(AGENTS["check-citations"], EditStep, _edit)
