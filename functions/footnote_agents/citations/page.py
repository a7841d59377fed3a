"""A check's verdicts as one HTML page, which has no script and loads nothing."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from html import escape

from footnote.evidence.check.document import LEAD
from footnote.evidence.claims import Claim, Quote
from footnote.text.links import source_html
from footnote_agents.citations.check import CheckedSource, CheckResponse

_SIGNS = {"unsupported": "✗", "doubtful": "?", "supported": "✓", "uncited": "–"}
_FAULTY = ("unsupported", "doubtful")
_BLANK_LINE = re.compile(r"\n\s*\n")
_HEADING = re.compile(r"\s*#{1,6}\s+")
_BOLD = re.compile(r"(?<![\w*])\*\*(?!\*)|(?<!\*)\*\*(?![\w*])")
_POLICY = "default-src 'none'; style-src 'unsafe-inline'; base-uri 'none'; form-action 'none'"
_STYLE = """
:root { color-scheme: light; --muted: #5c6068; --line: #e2ddd2; }
body { max-width: 46rem; margin: 0 auto; padding: 1.5rem 1rem 3rem; background: #fff;
  color: #1f2328; font: 1rem/1.5 system-ui, sans-serif; overflow-wrap: anywhere; }
h1, h2, h3, .text, blockquote { font-family: Charter, Cambria, Georgia, serif; }
h1, h2, h3 { line-height: 1.25; break-after: avoid; }
article + article { margin-top: 3rem; border-top: 3px double var(--line); break-before: page; }
a { color: #1f4f8f; }
.hint { color: var(--muted); font-size: .875rem; }
.text { margin: 1.1rem 0 .5rem; font-size: 1.0625rem; line-height: 1.7; white-space: pre-wrap; }
h3.text { font-size: 1.25rem; line-height: 1.3; }
.supported { --ink: #1d6339; --wash: #e5f3e8; }
.doubtful { --ink: #7a5200; --wash: #fcf1d4; --stroke: dashed; }
.unsupported { --ink: #a1261c; --wash: #fce9e6; --stroke: wavy; }
.uncited { --ink: var(--muted); --wash: #f2efe8; }
.sentence.doubtful, .sentence.unsupported { background: var(--wash);
  text-decoration: underline var(--stroke) var(--ink) 1px; text-underline-offset: .25em; }
mark { background: #ffd966; color: inherit; font-weight: 700; }
.sign { display: inline-block; padding: 0 .45em; border-radius: 1em; background: var(--wash);
  color: var(--ink); font: 600 .8125rem/1.6 system-ui, sans-serif; white-space: nowrap;
  text-decoration: none; }
.sentence + .sign { margin-left: .25em; }
.note { margin: .5rem 0; padding: .1rem 0 .1rem .8rem; border-left: 3px solid var(--ink);
  font-size: .9375rem; break-inside: avoid; }
.note.supported { border-color: var(--line); font-size: .875rem; }
.note:target { background: #faf8f4; }
.note p, blockquote { margin: .2rem 0; }
.sources { padding: 0; list-style: none; }
.sources li { margin: .4rem 0; }
@media print { body { max-width: none; padding: 0; font-size: 10.5pt; }
  .sign, .sentence, mark { print-color-adjust: exact; } a { color: inherit; } }
"""


def render_html(reports: Sequence[tuple[str, CheckResponse]]) -> str:
    """Each report's name comes with its result. Their words only ever become text."""
    title = f"Citation check: {reports[0][0]}" if len(reports) == 1 else "Citation check"
    articles = "\n".join(
        "\n".join(_article(name, result, f"report-{number}"))
        for number, (name, result) in enumerate(reports, 1)
    )
    return f"""<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta name="viewport" content="width=device-width, initial-scale=1">
<meta http-equiv="Content-Security-Policy" content="{_POLICY}">
<meta name="referrer" content="no-referrer">
<title>{escape(title)}</title>
<style>{_STYLE}</style>
</head>
<body>
<main>
{_contents(reports) if len(reports) > 1 else ""}
{articles}
<p class="hint">A check shows that a source says something, not that it is true.</p>
</main>
</body>
</html>
"""


def _contents(reports: Sequence[tuple[str, CheckResponse]]) -> str:
    entries = "".join(
        f'<li><a href="#report-{number}">{escape(name)}</a>: {_outcome(result)}</li>'
        for number, (name, result) in enumerate(reports, 1)
    )
    return f'<nav aria-label="Reports"><ul>{entries}</ul></nav>'


def _outcome(result: CheckResponse) -> str:
    if faulty := sum(claim.verdict in _FAULTY for claim in result.claims):
        return f"{faulty:,} {'sentence needs' if faulty == 1 else 'sentences need'} a look"
    return "Every checked sentence is supported" if result.supported else "Nothing was checked"


def _article(name: str, result: CheckResponse, anchor: str) -> Iterator[str]:
    counts = Counter[str](claim.verdict for claim in result.claims)
    tally = " ".join(
        f'<span class="sign {verdict}">{sign} {counts[verdict]:,} {verdict}</span>'
        for verdict, sign in _SIGNS.items()
        if counts[verdict]
    )
    judged = f"Meaning was judged by {result.judge}." if result.judge else "No judge ruled."
    yield f'<article id="{anchor}"><h1 dir="auto">{escape(name)}</h1>'
    yield f"<p><strong>{_outcome(result)}.</strong></p><p>{tally}</p>"
    yield (
        f'<p class="hint">Sentences checked: {result.checked:,}. '
        f"Not checked: {result.unchecked:,}. {escape(judged)}</p>"
    )
    if result.warnings:
        warnings = "".join(f"<li>{escape(warning)}</li>" for warning in result.warnings)
        yield f'<ul class="hint">{warnings}</ul>'
    yield "<h2>Text</h2>"
    yield from _text(result, anchor)
    if result.sources:
        yield '<h2>Sources</h2><ul class="sources">'
        yield from map(_source_entry, result.sources)
        yield "</ul>"
    yield "</article>"


def _text(result: CheckResponse, anchor: str) -> Iterator[str]:
    """Each paragraph, and under it the numbered notes on its sentences."""
    sources = {source.num: source for source in result.sources}
    number = 0
    for paragraph in _paragraphs(result):
        opening = paragraph[0]
        heading = _HEADING.match(opening) if isinstance(opening, str) else None
        if heading:
            paragraph[0] = heading.string[heading.end() :]
        shown, notes = [], []
        for piece in paragraph:
            if isinstance(piece, str):
                shown.append(_words(piece))
                continue
            verdict, sign = piece.verdict, _SIGNS[piece.verdict]
            shown.append(f'<span class="sentence {verdict}">{_highlighted(piece)}</span>')
            if verdict != "uncited":
                number += 1
                shown.append(
                    f'<a class="sign {verdict}" href="#{anchor}-{number}" '
                    f'aria-label="Note {number}: {verdict}">{sign} {number}</a>'
                )
                notes.append(
                    f'<div class="note {verdict}" id="{anchor}-{number}">'
                    f'<span class="sign">{sign} {number} {verdict.capitalize()}</span>'
                    f"{''.join(_findings(piece, sources))}</div>"
                )
        if content := "".join(shown).strip("\r\n"):
            tag = "h3" if heading else "p"
            yield f'<{tag} class="text" dir="auto">{content}</{tag}>'
        yield from notes


def _paragraphs(result: CheckResponse) -> list[list[str | Claim]]:
    """The sentences, and all that stands between them. A heading's line is a paragraph."""
    text, position = result.text, 0
    paragraphs: list[list[str | Claim]] = [[]]
    for claim in [*result.claims, None]:
        if claim is None:
            between = text[position:]
        elif claim.span is None:  # A result that was stored without its text.
            between = "\n\n"
        else:
            lead = LEAD.match(text[claim.span.start : claim.span.end])
            between = text[position : claim.span.start + (lead.end() if lead else 0)]
            position = claim.span.end
        opening = paragraphs[-1][0] if paragraphs[-1] else ""
        if isinstance(opening, str) and _HEADING.match(opening):
            between = between.replace("\n", "\n\n", 1)
        first, *others = _BLANK_LINE.split(between)
        paragraphs[-1].append(first)
        paragraphs += [[other] for other in others]
        if claim:
            paragraphs[-1].append(claim)
    return paragraphs


def _words(text: str) -> str:
    return escape(_BOLD.sub("", text))


def _highlighted(claim: Claim) -> str:
    spans = sorted((one.claim_span.start, one.claim_span.end) for one in claim.problem_details)
    parts, shown = [], 0
    for start, end in spans:
        if max(start, shown) < end and end - start < len(claim.text):
            start = max(start, shown)
            parts += [
                _words(claim.text[shown:start]),
                f"<mark>{_words(claim.text[start:end])}</mark>",
            ]
            shown = end
    return "".join([*parts, _words(claim.text[shown:])])


def _findings(claim: Claim, sources: dict[int, CheckedSource]) -> Iterator[str]:
    for problem in claim.problems:
        yield f"<p>{escape(problem)}</p>"
    for quote in claim.quotes:
        yield _quotation(quote, sources[quote.source])


def _quotation(quote: Quote, source: CheckedSource) -> str:
    where = f", {escape(quote.place)}" if quote.place else ""
    words = f"“{quote.text}”"
    if quote.evidence == "grounded":
        words, where = quote.text, f"{where}. This is Gemini's wording: the page was not read."
    return (
        f'<blockquote dir="auto">{escape(words)}</blockquote>'
        f'<p class="hint">{source_html(source.num, source.title, source.url)}{where}</p>'
    )


def _source_entry(source: CheckedSource) -> str:
    entry = source_html(source.num, source.title, source.url)
    if source.url and source.url != source.title:  # On paper, a link does not show its address.
        entry += f' <span class="hint">{escape(source.url)}</span>'
    if source.problem:
        entry += f'<br><span class="sign doubtful">Not read</span> {escape(source.problem)}'
    return f"<li>{entry}</li>"
