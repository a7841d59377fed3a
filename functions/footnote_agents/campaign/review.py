"""Checks a draft against the evidence, sentence by sentence."""

import re
from dataclasses import dataclass, field
from itertools import chain

from footnote.capacity.threads import compute
from footnote.context import Context
from footnote.errors import FootnoteError
from footnote.evidence.check.cases import Case, Ruling
from footnote.evidence.check.judges import entailment, language_model
from footnote.evidence.check.judges.choice import conclude
from footnote.evidence.claims import Claim
from footnote.evidence.guard import Guard, Invention
from footnote.evidence.sources import Source
from footnote.text.figures import find_figures
from footnote.text.languages import likeliest_language
from footnote.text.names import find_names
from footnote.text.proposals import is_request
from footnote.text.sentences import Span, sentences
from footnote.text.words import terms
from footnote_agents.campaign.draft import CLOSING_WORD, MAX_POINTS, MAX_SUBJECT_CHARS, Draft, Point

_BLANK = re.compile(r"\[[^\W\d][^\[\]]*\](?!\()")
# Where a request's reason or beneficiary begins.
_AFTERTHOUGHT = re.compile(
    r"[,;]| [–—] | (?:for|because|since|so|as|that|which|who|after|given|on behalf|to help"
    r"|to protect|weil|denn|damit)\b"
)
_SHORTEST_REQUEST_WORDS = 4
_NOT_BORNE_OUT = "Neither the sources nor the sender bear out what it says of a person or body."


@dataclass(frozen=True)
class ProvenPoint:
    sentence: str
    source: Source
    quote: str


@dataclass
class Review:
    """What is left of a draft when everything that failed is taken out."""

    subject: str | None = None
    problem: list[str] = field(default_factory=list)
    points: list[ProvenPoint] = field(default_factory=list)
    stakes: list[str] = field(default_factory=list)
    ask: list[str] = field(default_factory=list)
    sign_off: str = "Sincerely,"
    faults: list[str] = field(default_factory=list)
    """Each sentence that was taken out, with the reason."""
    claims: dict[ProvenPoint, Claim] = field(default_factory=dict)
    """The checker's verdict on each point, once `Reviewer.judge` has run."""

    def remove(self, sentence: str, problems: list[str]) -> None:
        """Takes an uncited sentence out, wherever it stands."""
        self.faults.append(_fault(sentence, problems))
        self.subject = None if self.subject == sentence else self.subject
        for part in (self.problem, self.stakes, self.ask):
            part[:] = [kept for kept in part if kept != sentence]


class Reviewer:
    def __init__(self, sources: list[Source], guard: Guard) -> None:
        self._sources = sources
        self._guard = guard
        self._cases: dict[ProvenPoint, Case] = {}
        self._claims: dict[Case, Claim] = {}
        self._statements: dict[str, list[Case]] = {}

    def review(self, draft: Draft) -> Review:
        review = Review()
        faults = review.faults
        if 0 < len(draft.subject) <= MAX_SUBJECT_CHARS and self.passes(draft.subject, faults):
            review.subject = draft.subject
        review.problem = [one for one in sentences(draft.problem) if self.passes(one, faults)]
        for point in draft.evidence:
            for proven in self._prove(point, faults):
                if all(proven.sentence != earlier.sentence for earlier in review.points):
                    review.points.append(proven)
        del review.points[MAX_POINTS:]
        if not draft.evidence:
            faults.append("There is no evidence. Quote the sources.")
        said = {*review.problem, *(point.sentence for point in review.points)}
        stakes = [one for one in sentences(draft.stakes) if one not in said]
        review.stakes = [one for one in stakes if self.passes(one, faults)]
        review.ask = self.ask(draft.ask, faults)
        if self.is_closing(draft.sign_off):
            review.sign_off = draft.sign_off
        return review

    def is_closing(self, sign_off: str) -> bool:
        """`closing_phrase` has already cut off any name."""
        known = self._guard.known
        invented = known.invented_links(sign_off) or known.invented_figures(sign_off)
        phrase = sign_off.rstrip(",")
        says_something = terms(phrase) or CLOSING_WORD.fullmatch(phrase)
        return len(sign_off.split()) <= 8 and bool(says_something) and not invented

    async def judge(self, review: Review, ctx: Context) -> None:
        """Removes what is not supported. The local judge takes what the model leaves."""
        cases = await compute(lambda: {one: self._case(one) for one in review.points})
        uncited = [*filter(None, [review.subject]), *review.problem, *review.stakes, *review.ask]
        stated = {one: self._statements.get(one, []) for one in uncited}
        new = [case for case in chain(cases.values(), *stated.values()) if case not in self._claims]
        waiting = [case for case in new if case.needs_judge]
        if ctx.model.profile.slow:  # A small model passes whatever it wrote.
            loose = await compute(lambda: {cases[one] for one in cases if _is_unrelated(one)})
            waiting = [case for case in waiting if case not in loose]
        # Uncited statements join the call for the points, and cause one only as a last resort.
        is_local = set(waiting).isdisjoint(cases.values()) and entailment.is_installed()
        rulings = await _model_rulings([] if is_local else waiting, ctx)
        self._claims.update((case, case.claim(ruling)) for case, ruling in rulings.items())
        left = [case for case in new if case not in rulings]
        self._claims.update(zip(left, await conclude(left, ctx, judge=False), strict=True))
        for point, case in cases.items():
            if (claim := self._claims[case]).verdict == "supported":
                review.claims[point] = claim
            else:
                review.faults.append(_fault(point.sentence, claim.problems))
        review.points = list(review.claims)
        for sentence, statements in stated.items():
            claims = [self._claims[case] for case in statements]
            if failed := [claim for claim in claims if claim.verdict != "supported"]:
                problems = [problem for claim in failed for problem in claim.problems]
                review.remove(sentence, [_NOT_BORNE_OUT, *problems])

    def _case(self, point: ProvenPoint) -> Case:
        if point not in self._cases:
            number = self._sources.index(point.source) + 1
            self._cases[point] = self._guard.checker.examine(point.sentence, [number])
        return self._cases[point]

    def passes(self, sentence: str, faults: list[str], *, may_propose: bool = False) -> bool:
        """What it states about a named person or body is left for `judge`."""
        for blank in _BLANK.findall(sentence):
            if not any(blank in source.text for source in self._sources):
                faults.append(_fault(sentence, [f"{blank} is a blank that was left to fill in."]))
                return False
        inventions = self._guard.inventions(sentence, may_propose=may_propose)
        if inventions:
            faults.append(_fault(sentence, _reasons(inventions)))
        elif sentence not in self._statements:
            self._statements[sentence] = self._guard.statements(sentence)
        return not inventions

    def ask(self, ask: str, faults: list[str], *, may_propose: bool = True) -> list[str]:
        """A request may propose a figure, such as a deadline. One that fails is cut short."""
        parts = sentences(ask)
        requests = [one for one in parts if is_request(one)] or parts[:1]
        kept = [
            one
            for one in parts
            if self.passes(one, faults, may_propose=may_propose and one in requests)
        ]
        if any(one in kept for one in requests):
            return kept
        shorter = (
            f"{request[: gap.start()]}."
            for request in requests
            for gap in reversed([*_AFTERTHOUGHT.finditer(request)])
            if len(request[: gap.start()].split()) >= _SHORTEST_REQUEST_WORDS
        )
        sound = (
            one
            for one in shorter
            if is_request(one) and self.passes(one, [], may_propose=may_propose)
        )
        return [*kept, cut] if (cut := next(sound, None)) else []

    def _prove(self, point: Point, faults: list[str]) -> list[ProvenPoint]:
        located = self._locate(point)
        if located is None:
            problem = f'Its quote "{point.quote}" was not copied exactly from any source.'
            faults.append(_fault(point.sentence, [problem]))
            return []
        source, span = located
        proven = []
        for sentence in sentences(point.sentence):
            candidate = ProvenPoint(sentence, source, source.quote_at(span))
            # No ruling would clear these, so the judge is not asked.
            objections = self._case(candidate).objections
            problems = [one.message for one in objections if not one.clearable]
            if problems := problems or _reasons(self._guard.invented_names(sentence)):
                faults.append(_fault(sentence, problems))
            else:
                proven.append(candidate)
        return proven

    def _locate(self, point: Point) -> tuple[Source, Span] | None:
        """A true quote under the wrong number is credited to the source that has it."""
        named = self._sources[point.source - 1 : point.source] if point.source > 0 else []
        for source in [*named, *self._sources]:
            if span := source.index.find_quote(point.quote):
                return source, span
        return None


def _is_unrelated(point: ProvenPoint) -> bool:
    """It shares only names with a source in its own language."""
    sentence, source = point.sentence, point.source
    if likeliest_language(sentence) != likeliest_language(source.text):
        return False
    names = chain.from_iterable(find_names(sentence, with_first_word=True))
    said = set(terms(sentence)) - set(terms(" ".join(names)))
    return len(said) > 1 and not find_figures(sentence) and said.isdisjoint(terms(source.text))


async def _model_rulings(cases: list[Case], ctx: Context) -> dict[Case, Ruling]:
    rulings: dict[Case, Ruling] = {}
    if cases and not ctx.model.profile.guided:
        try:
            async for case, ruling in language_model.rulings(ctx.model, cases):
                rulings[case] = ruling
        except FootnoteError as error:
            if not ctx.deadline.remaining:
                raise
            ctx.warn(f"The model gave no ruling ({error.code}), so the local judge was asked.")
    return rulings


def _reasons(inventions: list[Invention]) -> list[str]:
    return list(dict.fromkeys(invention.reason for invention in inventions))


def _fault(sentence: str, problems: list[str]) -> str:
    return f'"{sentence}" {" ".join(problems)}'
