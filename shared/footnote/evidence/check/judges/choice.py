"""Picks the judge for a run, and turns its cases into claims."""

import asyncio
import time
from collections.abc import Sequence
from contextlib import closing
from typing import Protocol

from footnote.capacity.threads import compute, stop_if_abandoned
from footnote.clock import Deadline
from footnote.errors import Code, FootnoteError
from footnote.evidence.check.cases import Case, Ruling
from footnote.evidence.check.judges import entailment, language_model
from footnote.evidence.check.judges.entailment import NO_JUDGE
from footnote.evidence.claims import Claim
from footnote.model.session import ModelSession

_PROGRESS_SECONDS = 2
# The default judge leaves this much of a run's time for the verdicts that it already has.
_SHARE_OF_TIME = 0.9


class JudgingContext(Protocol):
    """What judging needs of a run. An agent's `Context` fits it."""

    @property
    def deadline(self) -> Deadline: ...

    @property
    def model(self) -> ModelSession: ...

    def progress(self, message: str) -> None: ...

    def warn(self, message: str) -> None: ...


async def conclude(
    cases: Sequence[Case], ctx: JudgingContext, *, judge: bool | None = None
) -> list[Claim]:
    """True asks the language model, False only the local judge, and None the default.

    That is the local one wherever it is installed, even if it then fails. Only a judge that was
    asked for can fail the run: otherwise its claims stay doubtful, and a warning says why.
    """
    waiting = [case for case in cases if case.needs_judge]
    rulings: dict[Case, Ruling] = {}
    if judge:
        await _ask_for_all([case for case in cases if case.is_open], ctx, rulings)
    elif waiting:
        is_local = judge is False or entailment.is_installed()
        try:
            async with asyncio.timeout(ctx.deadline.remaining * _SHARE_OF_TIME):
                await (_ask_local if is_local else _ask_by_default)(waiting, ctx, rulings)
        except TimeoutError:
            ctx.warn(f"The judge ran out of time after {len(rulings)} claims, {NO_JUDGE}.")
    return await compute(lambda: [case.claim(rulings.get(case)) for case in cases])


async def _ask_local(cases: list[Case], ctx: JudgingContext, rulings: dict[Case, Ruling]) -> None:
    loop = asyncio.get_running_loop()

    def work() -> None:
        shown_at = time.monotonic()
        with closing(entailment.rulings(cases, ctx.warn)) as made:
            for case, ruling in made:
                stop_if_abandoned()
                rulings[case] = ruling
                if time.monotonic() - shown_at > _PROGRESS_SECONDS and len(rulings) < len(cases):
                    step = f"Judged {len(rulings)} of {len(cases)} claims"
                    loop.call_soon_threadsafe(ctx.progress, step)
                    shown_at = time.monotonic()

    if entailment.is_installed():
        ctx.progress("Judging the reworded claims")
    await compute(work)


async def _ask_by_default(
    cases: list[Case], ctx: JudgingContext, rulings: dict[Case, Ruling]
) -> None:
    limit = language_model.MAX_CLAIMS
    try:
        if ctx.model.profile.guided:
            ctx.warn(f"The model is too weak to be the default judge, {NO_JUDGE}.")
            return
        if len(cases) > limit:
            ctx.warn(f"The model rules on {limit} claims at most. Later ones are doubtful.")
        await _ask_model(cases[:limit], ctx, rulings)
    except FootnoteError as error:
        ctx.warn(f"The model could not judge, {NO_JUDGE}. {error.message}")


async def _ask_for_all(cases: list[Case], ctx: JudgingContext, rulings: dict[Case, Ruling]) -> None:
    if len(cases) > language_model.MAX_CLAIMS:
        raise FootnoteError(
            Code.TOO_LARGE,
            f"The judge takes {language_model.MAX_CLAIMS} claims at most, and this text has "
            f"{len(cases)}. Check it in parts, or leave `judge` out.",
        )
    if cases:
        await _ask_model(cases, ctx, rulings)


async def _ask_model(cases: list[Case], ctx: JudgingContext, rulings: dict[Case, Ruling]) -> None:
    if not ctx.model.profile.can_judge:
        raise FootnoteError(
            Code.INVALID_REQUEST,
            "judge: the embedded model is too weak to judge. Set GEMINI_API_KEY or FOOTNOTE_MODEL.",
        )
    ctx.progress("Asking the judge")
    async for case, ruling in language_model.rulings(ctx.model, cases):
        rulings[case] = ruling
    if skipped := len(cases) - len(rulings):
        ctx.warn(f"The judge left out {skipped} of {len(cases)} claims, {NO_JUDGE}.")
