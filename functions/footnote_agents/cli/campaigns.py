"""footnote campaigns"""

from collections.abc import Awaitable, Callable
from datetime import UTC, datetime
from pathlib import Path
from typing import TypeVar

import click

from footnote.auth.callers import LOCAL_USER
from footnote_agents.campaign.kept.joining import joining_page
from footnote_agents.campaign.kept.keeping import Campaigns, CampaignSummary
from footnote_agents.campaign.kept.letter import as_eml
from footnote_agents.campaign.kept.records import Campaign, Draft
from footnote_agents.campaign.kept.routes import CampaignList
from footnote_agents.cli.campaign import show_message, show_person
from footnote_agents.cli.local import run_with_progress, with_runner
from footnote_agents.cli.terminal import Printer, print_json

T = TypeVar("T")

_ID = click.argument("campaign_id", metavar="ID")
_DRAFT = click.option("--draft", type=click.IntRange(1), help="Default: the newest.")
_JSON = click.option("--json", "as_json", is_flag=True, help="Print JSON.")
_OUTPUT = click.option(
    "--output",
    "-o",
    type=click.Path(dir_okay=False, path_type=Path),
    help="Default: a new file that is named after the campaign.",
)


@click.group()
def command() -> None:
    """Your kept campaigns. `footnote campaign` starts one."""


@command.command("list")
@_JSON
def list_all(as_json: bool) -> None:
    """List them, the last changed first."""

    async def read(campaigns: Campaigns) -> list[CampaignSummary]:
        found = list(page := await campaigns.newest(500))
        while page.next_before:
            found += (page := await campaigns.newest(500, page.next_before))
        return [CampaignSummary.of(stored.campaign) for stored in found]

    summaries, printer = _with(read), Printer()
    if as_json:
        return print_json(CampaignList(campaigns=summaries))
    for one in summaries:
        state = f"sent {one.sent_at:%Y-%m-%d}" if one.sent_at else "not sent"
        printer.line(
            f"{one.id}  {one.updated_at:%Y-%m-%d}  {state:15}  {' '.join(one.title.split())}"
        )
    return None if summaries else printer.line("There is none yet. `footnote campaign` starts one.")


@command.command()
@_ID
@_DRAFT
@_JSON
def show(campaign_id: str, draft: int | None, as_json: bool) -> None:
    """Show a draft, with its recipients and its evidence."""
    if as_json:
        print_json(_with(lambda campaigns: campaigns.open(campaign_id)))
    else:
        _show(campaign_id, draft)


@command.command()
@_ID
@click.option("--yes", is_flag=True, help="Do not ask first.")
def delete(campaign_id: str, yes: bool) -> None:
    """Delete one, with its sources and every draft."""
    title = _with(lambda campaigns: campaigns.stored(campaign_id)).campaign.title
    if not yes:
        Printer(stderr=True).line(title)
        click.confirm("Delete this campaign?", abort=True, err=True)
    _with(lambda campaigns: campaigns.delete(campaign_id))
    Printer().line(f"Deleted “{title}”.")


@command.command()
@_ID
@_DRAFT
@_OUTPUT
@click.option("--with-organiser", is_flag=True, help="Show your own name and story too.")
def export(campaign_id: str, draft: int | None, output: Path | None, with_organiser: bool) -> None:
    """Write one page that supporters can sign, to host anywhere."""
    campaign, chosen = _chosen(campaign_id, draft)
    page = joining_page(campaign, chosen, with_organiser=with_organiser)
    _save(page.encode(), output, f"{campaign.slug}.html")


@command.command()
@_ID
@_DRAFT
@_OUTPUT
def eml(campaign_id: str, draft: int | None, output: Path | None) -> None:
    """Save a draft as a mail that your mail program can open."""
    campaign, chosen = _chosen(campaign_id, draft)
    _save(as_eml(campaign, chosen), output, f"{campaign.slug}.eml")


@command.command()
@_ID
@_DRAFT
@click.option("--on", "day", type=click.DateTime(["%Y-%m-%d"]), help="Default: today.")
def sent(campaign_id: str, draft: int | None, day: datetime | None) -> None:
    """Note that you have sent a draft."""
    when = day.replace(hour=12, tzinfo=UTC) if day else datetime.now().astimezone()
    marked = _with(lambda campaigns: campaigns.mark_sent(campaign_id, draft, when))
    click.echo(f"Draft {marked.number} is marked as sent on {when:%Y-%m-%d}.")


@command.command("follow-up")
@_ID
def follow_up(campaign_id: str) -> None:
    """Write a follow-up to the draft that was sent last."""
    from footnote_agents.campaign.kept import steps

    opened = _with(lambda campaigns: campaigns.open(campaign_id))
    numbers = [one.number for one in opened.drafts if one.sent_at and one.sent_at == opened.sent_at]
    if not numbers:
        raise click.ClickException(
            "No draft is marked as sent. Run `footnote campaigns sent` first."
        )
    request = {"campaign_id": campaign_id, "follows_up": numbers[-1]}
    _show(campaign_id, run_with_progress(steps.write, request).draft)


def _show(campaign_id: str, number: int | None) -> None:
    campaign, printer = _with(lambda campaigns: campaigns.stored(campaign_id)).campaign, Printer()
    printer.line(campaign.title, style="bold")
    if campaign.recipients:
        printer.heading("TO")
    for person in campaign.recipients:
        show_person(person, printer)
    if not (campaign.draft_count or number):
        return printer.line(f"\n{campaign.description}\n\nIt has no message yet.")
    draft = _with(lambda campaigns: campaigns.draft(campaign, number))
    show_message(draft, printer)
    for claim in draft.claims:
        if claim.verdict in ("doubtful", "unsupported"):
            printer.line(f"\n{claim.verdict}: {claim.text} {' '.join(claim.problems)}", style="red")
    for warning in draft.warnings:
        printer.line(f"Note: {warning}", style="yellow")
    state = f"sent on {draft.sent_at:%Y-%m-%d}" if draft.sent_at else "not sent"
    return printer.line(f"\nDraft {draft.number} of {campaign.draft_count}, {state}.", style="dim")


def _chosen(campaign_id: str, number: int | None) -> tuple[Campaign, Draft]:
    return _with(lambda campaigns: campaigns.with_draft(campaign_id, number))


def _save(content: bytes, output: Path | None, name: str) -> None:
    path = output or Path(name)
    try:
        with path.open("wb" if output else "xb") as file:
            file.write(content)
    except OSError as error:
        raise click.ClickException(
            f"{path}: {error.strerror}. Name a file with --output."
        ) from None
    Printer().line(f"Saved {path}.")


def _with(work: Callable[[Campaigns], Awaitable[T]]) -> T:
    return with_runner(lambda runner: work(Campaigns(runner.backends.store(LOCAL_USER))))
