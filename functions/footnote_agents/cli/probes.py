"""`footnote doctor --live`: one tiny real call for each ability that the agents rely on."""

import asyncio
import random
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, replace
from typing import Literal

from pydantic import ValidationError

from footnote.agent import agent
from footnote.clock import Deadline
from footnote.context import Context
from footnote.errors import Code, FootnoteError
from footnote.model.failures import quotable
from footnote.model.json_schema import schema_of
from footnote.model.port import (
    Delta,
    Message,
    ModelRequest,
    Part,
    Reply,
    Search,
    Tool,
    ToolResult,
)
from footnote.model.session import ModelSession
from footnote.schemas import Response, Schema

PROBE_SECONDS = 30.0
SLOW_PROBE_SECONDS = 120.0
# Thinking counts against it.
_MAX_OUTPUT_TOKENS = 4096
_MAX_SHOWN_CHARS = 120
_STOPS_EVERY_CALL = (Code.INVALID_API_KEY, Code.MODEL_NOT_FOUND, Code.QUOTA_EXCEEDED)
_WITHOUT_SEARCH = "To work from your own sources alone, set FOOTNOTE_SEARCH=off."

State = Literal["ok", "note", "fix"]
Verdict = tuple[State, str]
Probe = Callable[["_Probes"], Awaitable[Verdict]]


class Outcome(Schema):
    ability: str
    state: State
    text: str
    code: Code | None = None


class Examination(Response):
    outcomes: list[Outcome]


class _ProbeDeadline(Deadline):
    def error(self) -> FootnoteError:
        message = f"The model did not answer a tiny request within {self.seconds:g} seconds."
        return FootnoteError(Code.TIMEOUT, f"{message} Check its server and the connection.")


class _Nothing(Schema):
    pass


class _Sky(Schema):
    shade: Literal["blue", "green"]


class _Locker(Schema):
    locker: int


@dataclass(frozen=True)
class _Probes:
    """Each asks for one ability alone, and for an answer that could not be given without it."""

    ctx: Context
    model: ModelSession

    async def system(self) -> Verdict:
        number = _unguessable()
        system = f"The ticket number is {number}. When asked for it, answer with that number."
        reply = await self._ask(replace(_request("What is the ticket number?"), system=system))
        if number not in reply.text:
            return self._missed("The system instruction was not followed.", reply)
        return "ok", "The system instruction was followed."

    async def schema(self) -> Verdict:
        request = replace(_request("What colour is a clear sky?"), schema=schema_of(_Sky))
        reply = await self._ask(request)
        try:
            _Sky.model_validate_json(reply.text)
        except ValidationError:
            return "fix", f"The answer did not fit the JSON schema. {_shown(reply)}"
        return "ok", "The answer fitted the JSON schema."

    async def thinking(self) -> Verdict:
        request = _request("What is the smallest prime above 17 times 23? Give only the number.")
        reply = await self._ask(replace(request, thinking="high", include_thoughts=True))
        if reply.tokens.thinking or any(part.thought for part in reply.message.parts):
            return "ok", "The model thought before it answered."
        return "note", "The model showed no thinking. The agents work without it."

    async def tools(self) -> Verdict:
        tool = Tool("get_locker_code", "Gives the code of a locker.", schema_of(_Locker))
        request = replace(_request("Look up the code of locker 7, and tell me it."), tools=[tool])
        first = await self._ask(request)
        calls = first.message.calls
        if not any(
            call.name == tool.name and str(call.arguments.get("locker")) in ("7", "7.0")
            for call in calls
        ):
            return self._missed("The model did not call the tool as asked.", first)
        code = _unguessable()
        results = [
            Part(result=ToolResult(name=call.name, id=call.id, output={"code": code}))
            for call in calls
        ]
        turns = [*request.messages, first.message, Message(role="user", parts=results)]
        try:
            second = await self._ask(replace(request, messages=turns))
        except FootnoteError as error:
            return "fix", f"The tool was called, but the second step failed. {error.message}"
        if code not in second.text:
            return self._missed("The tool was called, but its result was not used.", second)
        return "ok", "The model called a tool, and then used its result."

    async def streaming(self) -> Verdict:
        request = _request("Count from 1 to 30, with commas between the numbers.")
        events = [event async for event in self.model.stream(request)]
        pieces = [event for event in events if isinstance(event, Delta) and not event.thought]
        if not pieces:
            return "fix", "The stream held no text."
        if len(pieces) == 1:
            return "note", "The stream works, but came in one piece. A proxy may hold it back."
        return "ok", f"The answer came in {len(pieces)} pieces."

    async def search(self) -> Verdict:
        backend = self.ctx.settings.search_backend
        if backend == "google":
            prompt = "Run one Google search for today's weather in Paris. Answer in one sentence."
            grounding = (await self._ask(replace(_request(prompt), search=Search()))).grounding
            pages = {page for credit in grounding.attributions for page in credit.pages}
            if not pages:
                fault = "cited no page" if grounding.queries else "did not search"
                return "fix", f"The request was accepted, but the model {fault}. Try again."
            return "ok", f"Google Search ran. Pages cited: {len(pages)}."
        async with self.ctx.meter.reserved_search(backend):
            results = await self.ctx.retriever.search("weather in Paris")
            self.ctx.meter.add_searches(backend, 1)
        if not results:
            return "fix", f"{backend} answered, but found nothing for a common query."
        return "ok", f"{backend} answered. Results: {len(results)}."

    async def _ask(self, request: ModelRequest) -> Reply:
        return await self.model.generate(request, attempts=2)

    def _missed(self, fault: str, reply: Reply) -> Verdict:
        """Code leads a guided model, so the agents do not depend on its own steering."""
        return "note" if self.model.profile.guided else "fix", f"{fault} {_shown(reply)}"


@agent("doctor", max_model_calls=7, keep_runs=False)
async def examine_live(request: _Nothing, ctx: Context) -> Examination:
    """Try each ability. It is an agent so that what it spends is capped and recorded."""
    abilities: dict[str, Probe] = {
        "System": _Probes.system,
        "Schema": _Probes.schema,
        "Tools": _Probes.tools,
        "Stream": _Probes.streaming,
        # Last, since a sound model on a CPU may think for longer than we wait.
        "Thinking": _Probes.thinking,
    }
    search = {} if ctx.settings.search_backend == "off" else {"Search": _Probes.search}
    if ctx.model.profile.slow:
        outcomes = []
        for ability, probe in abilities.items():
            ctx.progress(f"Trying: {ability}")
            outcomes.append(await _tried(ctx, ability, probe))
            if outcomes[-1].code in (*_STOPS_EVERY_CALL, Code.TIMEOUT):
                break
        if (outcomes[-1].ability, outcomes[-1].code) == ("Thinking", Code.TIMEOUT):
            gave_up = "The model was still thinking when time ran out. The agents work without it."
            outcomes[-1] = Outcome(ability="Thinking", state="note", text=gave_up)
        outcomes += [await _tried(ctx, *entry) for entry in search.items()]
    else:
        entries = (abilities | search).items()
        outcomes = await asyncio.gather(*(_tried(ctx, *entry) for entry in entries))
    return Examination(outcomes=_summarised(outcomes))


def _probe_deadline(ctx: Context) -> Deadline:
    # Short of the run's own deadline, so that one hung call does not lose the other outcomes.
    seconds = ctx.deadline.remaining * 0.9
    if not ctx.settings.uses_embedded_model:  # Its first call waits for the download.
        seconds = min(seconds, SLOW_PROBE_SECONDS if ctx.model.profile.slow else PROBE_SECONDS)
    return _ProbeDeadline(round(seconds, 1))


async def _tried(ctx: Context, ability: str, probe: Probe) -> Outcome:
    model = replace(ctx.model, deadline=_probe_deadline(ctx), warn=lambda _: None)
    try:
        state, text = await probe(_Probes(ctx, model))
    except FootnoteError as error:
        # A guided model is never offered tools.
        is_needed = not (ability == "Tools" and model.profile.guided)
        state = "fix" if is_needed else "note"
        return Outcome(ability=ability, state=state, text=error.message, code=error.code)
    return Outcome(ability=ability, state=state, text=text)


def _summarised(outcomes: list[Outcome]) -> list[Outcome]:
    """A fault that stopped every call to the model, such as a bad key, is said once."""
    first = outcomes[0]

    def repeats(outcome: Outcome) -> bool:
        same_cause = outcome.ability != "Search" and outcome.code in _STOPS_EVERY_CALL
        return outcome.code is first.code and (same_cause or outcome.text == first.text)

    others = [outcome for outcome in outcomes if not repeats(outcome)]
    if first.code and all(outcome.ability == "Search" for outcome in others):
        return [first.model_copy(update={"ability": "Calls"}), *others]
    return [
        outcome.model_copy(update={"text": f"{outcome.text} {_WITHOUT_SEARCH}"})
        if outcome.ability == "Search" and outcome.code
        else outcome
        for outcome in outcomes
    ]


def _request(prompt: str) -> ModelRequest:
    return ModelRequest([Message.user(prompt)], max_output_tokens=_MAX_OUTPUT_TOKENS)


def _unguessable() -> str:
    return str(random.randrange(100, 1000))  # Too short for a model to write with a separator.


def _shown(reply: Reply) -> str:
    answer = reply.text or ", ".join(f"{one.name}({one.arguments})" for one in reply.message.calls)
    return f'It answered: "{quotable(answer)[:_MAX_SHOWN_CHARS]}"'
