"""The caller's own campaigns. An agent is imported only when a step needs it."""

from datetime import date, datetime, time
from typing import Any

from pydantic import Field
from starlette.responses import Response

from footnote.agent import Agent
from footnote.capacity.threads import compute
from footnote.errors import Code, FootnoteError
from footnote.schemas import Maybe, Schema, parse
from footnote.transport.endpoints import Call, Endpoint
from footnote.transport.http import invoke
from footnote.transport.responses import file_response
from footnote_agents.campaign.kept.keeping import (
    CampaignChanges,
    Campaigns,
    CampaignSummary,
    NewCampaign,
    OpenedCampaign,
)
from footnote_agents.campaign.kept.records import Campaign, Draft
from footnote_agents.campaign.kept.requests import (
    DraftNumber,
    EditStep,
    Step,
    StepResponse,
    SubjectStep,
    WritingStep,
)


class CampaignQuery(Schema):
    limit: int = Field(default=50, ge=1, le=500)
    before: str | None = Field(default=None, description="`next_before` of the page before.")


class CampaignList(Schema):
    campaigns: list[CampaignSummary]
    next_before: Maybe[str] = Field(default=None, description="Present when there are more.")


class DraftQuery(Schema):
    draft: Maybe[DraftNumber] = Field(default=None, description="Default: the newest.")


class ExportQuery(DraftQuery):
    with_organiser: bool = Field(default=False, description="Show your own name and story too.")


class Sending(DraftQuery):
    sent: bool = True
    sent_on: Maybe[date] = Field(default=None, description="Default: today, in UTC.")


async def add_campaign(call: Call) -> OpenedCampaign:
    """Keep a new campaign. No model is called."""
    campaigns = Campaigns(call.store)
    return await campaigns.open((await campaigns.add(await call.json(NewCampaign))).id)


async def list_campaigns(call: Call) -> CampaignList:
    """Your campaigns, the last changed first."""
    query = call.query(CampaignQuery)
    page = await Campaigns(call.store).newest(query.limit, query.before)
    summaries = [CampaignSummary.of(stored.campaign) for stored in page]
    return CampaignList(campaigns=summaries, next_before=page.next_before)


async def get_campaign(call: Call) -> OpenedCampaign:
    """One campaign, with its sources, its people and every draft."""
    return await Campaigns(call.store).open(call.path("id"))


async def change_campaign(call: Call) -> Campaign:
    """Change its description, sources, recipients or your own words. No draft changes."""
    return await Campaigns(call.store).change(call.path("id"), await call.json(CampaignChanges))


async def delete_campaign(call: Call) -> CampaignSummary:
    """Delete a campaign, with its sources and drafts."""
    return CampaignSummary.of(await Campaigns(call.store).delete(call.path("id")))


async def word_campaign(call: Call) -> Response:
    """Run `generate-subject` on its description, or refine its subject line."""
    from footnote_agents.campaign.kept import steps

    return await _run(steps.word, call)


async def find_campaign_people(call: Call) -> Response:
    """Run `resolve-decision-makers`. Recipients who were chosen stay chosen."""
    from footnote_agents.campaign.kept import steps

    return await _run(steps.find_people, call)


async def write_campaign_draft(call: Call) -> Response:
    """Run `generate-message`, and add its message as a draft."""
    from footnote_agents.campaign.kept import steps

    return await _run(steps.write, call)


async def edit_campaign_draft(call: Call) -> Response:
    """Check your edit of a draft, and add it as a new one, whatever the verdicts."""
    from footnote_agents.campaign.kept import steps

    return await _run(steps.edit, call)


async def mark_campaign_sent(call: Call) -> Draft:
    """Note that you have sent a draft, or take that back. Footnote itself sends no mail."""
    sending, now = await call.json(Sending), call.store.clock()
    if sending.sent_on and (sending.sent_on - now.date()).days > 1:
        raise FootnoteError(Code.INVALID_REQUEST, "sent_on: that day has not come yet.")
    when = datetime.combine(sending.sent_on, time(12), now.tzinfo) if sending.sent_on else now
    campaigns = Campaigns(call.store)
    return await campaigns.mark_sent(call.path("id"), sending.draft, when if sending.sent else None)


async def export_campaign(call: Call) -> Response:
    """One page that supporters can sign, to host anywhere."""
    from footnote_agents.campaign.kept.joining import joining_page

    query = call.query(ExportQuery)
    campaign, draft = await Campaigns(call.store).with_draft(call.path("id"), query.draft)
    page = await compute(joining_page, campaign, draft, with_organiser=query.with_organiser)
    return file_response(page.encode(), "text/html; charset=utf-8", f"{campaign.slug}.html")


async def download_campaign_mail(call: Call) -> Response:
    """A draft as a mail to its present recipients."""
    from footnote_agents.campaign.kept.letter import as_eml

    number = call.query(DraftQuery).draft
    campaign, draft = await Campaigns(call.store).with_draft(call.path("id"), number)
    return file_response(as_eml(campaign, draft), "message/rfc822", f"{campaign.slug}.eml")


async def _run(step: Agent[Any, StepResponse], call: Call) -> Response:
    request = parse(step.request, await call.body() or b"{}")
    return await invoke(step, call, request.model_copy(update={"campaign_id": call.path("id")}))


def _step_endpoint(name: str, handler: Any, body: type[Step]) -> Endpoint:
    return Endpoint(
        "POST",
        f"{_ONE}/{name}",
        handler,
        response=StepResponse,
        body=body,
        other_media_types=("text/event-stream",),
    )


_ALL, _ONE = "/api/campaigns", "/api/campaigns/{id}"
ENDPOINTS = (
    Endpoint("POST", _ALL, add_campaign, response=OpenedCampaign, body=NewCampaign, stores=True),
    Endpoint("GET", _ALL, list_campaigns, response=CampaignList, query=CampaignQuery),
    Endpoint("GET", _ONE, get_campaign, response=OpenedCampaign),
    Endpoint("PATCH", _ONE, change_campaign, response=Campaign, body=CampaignChanges, stores=True),
    Endpoint("DELETE", _ONE, delete_campaign, response=CampaignSummary),
    _step_endpoint("subject", word_campaign, SubjectStep),
    _step_endpoint("people", find_campaign_people, Step),
    _step_endpoint("drafts", write_campaign_draft, WritingStep),
    _step_endpoint("edits", edit_campaign_draft, EditStep),
    Endpoint("POST", f"{_ONE}/sent", mark_campaign_sent, response=Draft, body=Sending),
    Endpoint("GET", f"{_ONE}/export", export_campaign, query=ExportQuery, media_type="text/html"),
    Endpoint(
        "GET", f"{_ONE}/eml", download_campaign_mail, query=DraftQuery, media_type="message/rfc822"
    ),
)
