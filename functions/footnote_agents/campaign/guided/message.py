"""A message of the sender's own words, whole sentences of the sources, and one request."""

from footnote.capacity.threads import compute
from footnote.evidence.sources import Source
from footnote.model.port import Message
from footnote.model.session import ModelSession
from footnote.schemas import Schema
from footnote.text.markers import strip_markers
from footnote.text.sentences import sentences
from footnote.text.words import count_words, one_line, terms
from footnote_agents.campaign.guided.facts import best_facts
from footnote_agents.campaign.guided.phrases import phrases_for
from footnote_agents.campaign.issue import IssueRequest
from footnote_agents.campaign.review import Review, Reviewer
from footnote_agents.campaign.voice import FirstMessage

_PROMPT = "Turn the subject line into one polite request, in its language. Answer in JSON."
_MAX_OPENING_WORDS = 150


class Ending(Schema):
    ask: str


async def write(
    model: ModelSession,
    issue: IssueRequest,
    sources: list[Source],
    reviewer: Reviewer,
    *,
    ask: str | None,
    first: FirstMessage | None,
) -> Review:
    """Nothing in it can need a rewrite. The model only words a request that was not given."""
    points = await compute(best_facts, sources, issue.in_users_words)
    phrases = phrases_for(issue.description or issue.core_issue)
    review = Review(problem=_opening(issue), points=points, sign_off=phrases.closing)
    if first:
        review.problem.insert(0, phrases.reminder.format(first.sent_on))
    if points and not ask:
        prompt = [
            message
            for example in phrases.examples
            for message in (
                Message.user(f"{example.who}: {example.wish}"),
                Message.model(example.model_dump_json(include={"ask"})),
            )
        ]
        prompt.append(Message.user(issue.subject_line))
        ending = await model.instructed(_PROMPT).structured(Ending, prompt)
        worded = "".join(sentences(one_line(strip_markers(ending.ask)))[:1])
        if set(terms(worded)) & set(terms(issue.in_users_words)):
            review.ask = await compute(reviewer.ask, worded, review.faults, may_propose=False)
    return review


def _opening(issue: IssueRequest) -> list[str]:
    """The description, unless it would crowd out the evidence."""
    for text in filter(None, (issue.description, issue.core_issue)):
        if count_words(text) <= _MAX_OPENING_WORDS:
            return sentences(one_line(strip_markers(text)))
    return []
