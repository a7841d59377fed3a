"""A campaign as one page that supporters can sign. It loads nothing and sends nothing."""

import base64
import hashlib
import json
from html import escape
from pathlib import Path
from string import Template

from footnote.errors import Code, FootnoteError
from footnote.evidence.claims import Claim
from footnote.text.languages import likeliest_language
from footnote.text.links import source_html
from footnote.text.markers import MARKER
from footnote.text.words import one_line
from footnote_agents.campaign.kept.letter import (
    addressable,
    source_lines,
)
from footnote_agents.campaign.kept.personal import impersonal
from footnote_agents.campaign.kept.records import Campaign, Draft, DraftSource, is_unchecked
from footnote_agents.campaign.voice import Sender

_FOLDER = Path(__file__).parent


def joining_page(campaign: Campaign, draft: Draft, *, with_organiser: bool) -> str:
    _require_publishable(draft)
    senders = [one for one in (draft.sender, campaign.sender) if one]
    paragraphs = impersonal(draft.message, senders, campaign.description)
    published = [one for one in campaign.recipients if one.evidence == "quoted"]
    verified = addressable([one for one in published if one.email_verified])
    to = [
        one_line(f"{one.name} ({one.email})" if one.email in verified else one.name)
        for one in published
    ]
    data = {
        "to": list(verified),
        "subject": one_line(draft.subject),
        "paragraphs": paragraphs,
        "sources": source_lines(draft),
    }
    script, style = ((_FOLDER / f"joining.{kind}").read_text("utf-8") for kind in ("js", "css"))
    script_hash = base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()
    return Template((_FOLDER / "joining.html").read_text("utf-8")).substitute(
        subject=escape(one_line(draft.subject)),
        language=likeliest_language(draft.message),
        to=escape(f"To {', '.join(to)}" if to else ""),
        unaddressed="" if verified else "No address is confirmed, so add one in your mail program.",
        organiser=_organiser(senders[0]) if with_organiser and senders else "",
        message="\n".join(_paragraph(part, draft) for part in paragraphs),
        sources="".join(
            f"<li>{source_html(source.num, source.title, source.url)}</li>"
            for source in draft.cited
        ),
        data=json.dumps(data).replace("<", "\\u003c"),
        script=script,
        script_hash=script_hash,
        style=style,
    )


def _require_publishable(draft: Draft) -> None:
    if grounded := [f"[{one.num}]" for one in draft.cited if one.evidence == "grounded"]:
        problem = (
            f"{', '.join(grounded)} came from Google Search, whose terms do not allow its results "
            "to be published. Add those pages as your own sources, turn search off and write again."
        )
    elif not draft.claims or any(map(is_unchecked, draft.claims)):
        problem = "This draft has not been checked. Open it for editing, and check it."
    elif faulty := [one.text for one in draft.claims if one.verdict == "unsupported"]:
        problem = f"The sources do not bear out “{faulty[0]}” Mend that before others sign it."
    else:
        return
    raise FootnoteError(Code.INVALID_REQUEST, problem)


def _paragraph(text: str, draft: Draft) -> str:
    """Under it, the words of the sources behind each of its citations."""
    words = one_line(text)
    claims = [one for one in draft.claims if one.citations and one_line(one.text) in words]
    shown = MARKER.sub(lambda marker: f'<span class="marker">{marker[0]}</span>', escape(text))
    notes = (
        _note(claim, source)
        for claim in claims
        for source in draft.sources
        if source.num in claim.citations
    )
    return f'<p class="text" dir="auto">{shown}</p>{"".join(notes)}'


def _note(claim: Claim, source: DraftSource) -> str:
    quotes = "".join(
        f'<blockquote dir="auto">“{escape(quote.text)}”</blockquote>'
        for quote in claim.quotes
        if quote.source == source.num
    )
    doubt = "" if claim.verdict == "supported" else f"Not confirmed. {' '.join(claim.problems)}"
    warning = f'<p class="doubt">{escape(doubt)}</p>' if doubt else ""
    named = source_html(source.num, source.title, source.url)
    return f'<div class="note">{quotes}<p class="hint">{named}</p>{warning}</div>'


def _organiser(sender: Sender) -> str:
    who = ", ".join(filter(None, [sender.name, sender.location])) or "The organiser"
    story = f'<p class="text" dir="auto">{escape(sender.story)}</p>' if sender.story else ""
    return f'<aside><p class="hint"><bdi>{escape(who)}</bdi> started this.</p>{story}</aside>'
