"""A run's access to a model: deadline, retries, the cap on calls, and repair of bad output."""

import asyncio
import math
import re
from collections.abc import AsyncGenerator, AsyncIterator, Callable, Sequence
from contextlib import (
    AbstractAsyncContextManager,
    AbstractContextManager,
    aclosing,
    asynccontextmanager,
)
from dataclasses import dataclass, replace
from datetime import date
from typing import Protocol, TypeVar

from pydantic import ValidationError

from footnote.clock import Clock, Deadline
from footnote.errors import Code, FootnoteError, describe_faults
from footnote.model.estimates import estimate_tokens
from footnote.model.failures import MalformedAnswer, Silent, UnusableAnswer
from footnote.model.json_schema import schema_of
from footnote.model.port import Delta, Message, Model, ModelRequest, Reply, Thinking, Tokens
from footnote.model.time_limits import attempt_seconds, silence_seconds
from footnote.retries import retrying
from footnote.schemas import ModelT
from footnote.settings.model_profile import Profile
from footnote.telemetry.tracing import NO_TRACER, Span, Tracer

T = TypeVar("T")
OutputT = TypeVar("OutputT", bound=Delta | Reply)
Prompt = str | Sequence[Message]

MAX_ATTEMPTS = 4
FIRST_BACKOFF_SECONDS = 0.25
# A retry needs some time left to be worth waiting for.
_MIN_ATTEMPT_SECONDS = 1.0
# Longer than any per-minute quota asks for. Beyond it, the caller should hear of the wait.
_MAX_PAUSE_SECONDS = 90.0
_MOST_INPUT_TOKENS = 1_048_576
_MOST_OUTPUT_TOKENS = 32_768
_MOST_SEARCHES = 10
_FENCED = re.compile(r"```\w*+(.*)```", re.DOTALL)


class InvalidOutput(ValueError):
    """Raised by a reader of model output. The model is shown the message, to repair it."""


class Spending(Protocol):
    """Where calls and searches are counted, and refused past a cap. A run's `Meter` fits it."""

    def reserved(
        self, model: str, most: Tokens, day: date, searches: int = 0
    ) -> AbstractAsyncContextManager[None]: ...

    def reserved_search(self, backend: str) -> AbstractAsyncContextManager[None]: ...

    def start_call(self) -> None: ...

    def add_tokens(self, model: str, tokens: Tokens, day: date) -> None: ...

    def add_searches(self, backend: str, queries: int) -> None: ...


@dataclass(frozen=True)
class ModelSession:
    """What `ctx.model` is: a model with an agent's instructions and a run's limits."""

    model: Model
    system: str
    thinking: Thinking
    deadline: Deadline
    meter: Spending
    clock: Clock
    warn: Callable[[str], None]
    open_model: Callable[[str], Model] | None = None
    tracer: Tracer = NO_TRACER

    @property
    def profile(self) -> Profile:
        return self.model.profile

    def instructed(self, system: str, thinking: Thinking | None = None) -> "ModelSession":
        """The same model and limits, for a step that has its own instructions."""
        return replace(self, system=system, thinking=thinking or self.thinking)

    def using(self, name: str | None) -> "ModelSession":
        """The same instructions and limits on a model that the operator named, if any."""
        return replace(self, model=self.open_model(name)) if name and self.open_model else self

    def request(self, prompt: Prompt) -> ModelRequest:
        """Add further options with `dataclasses.replace`."""
        messages = [Message.user(prompt)] if isinstance(prompt, str) else prompt
        return ModelRequest(messages, system=self.system, thinking=self.thinking)

    async def require_budget(self) -> None:
        """Raises QUOTA_EXCEEDED if no call could be paid for."""
        async with self.meter.reserved(self.model.name, Tokens(input=100), self.clock().date()):
            pass

    async def structured(
        self,
        output: type[ModelT],
        prompt: Prompt,
        *,
        check: Callable[[ModelT], Sequence[str]] = lambda _: (),
        max_output_tokens: int | None = None,
    ) -> ModelT:
        """An answer that fits `output` and in which `check` finds no fault."""

        def read(text: str) -> ModelT:
            fenced = _FENCED.fullmatch(text.strip())
            try:
                answer = output.model_validate_json(fenced[1] if fenced else text)
            except ValidationError as error:
                raise InvalidOutput(describe_faults(error, whole="answer")) from None
            if faults := check(answer):
                raise InvalidOutput("; ".join(faults))
            return answer

        asked = replace(
            self.request(prompt), schema=schema_of(output), max_output_tokens=max_output_tokens
        )
        return await self.validated(asked, read)

    async def validated(self, request: ModelRequest, read: Callable[[str], T]) -> T:
        """What `read` makes of the answer, after at most one repair turn that names the fault."""
        reply = await self.generate(request)
        try:
            return read(reply.text)
        except InvalidOutput as fault:
            repair = Message.user(f"That answer is invalid. {fault}\nSend it again, corrected.")
        reply = await self.generate(
            replace(request, messages=[*request.messages, reply.message, repair])
        )
        try:
            return read(reply.text)
        except InvalidOutput as fault:
            raise FootnoteError(
                Code.SCHEMA_VALIDATION,
                f"The model's answer was still invalid after one repair ({fault}). Try again.",
            ) from None

    async def generate(self, request: ModelRequest, *, attempts: int = MAX_ATTEMPTS) -> Reply:
        tried = made = cuts = 0

        async def attempt() -> Reply:
            nonlocal tried, made, cuts
            tried += 1
            async with self._reserved(request):
                made += 1
                if made == 1:
                    self._start_call()
                limit = math.inf
                if made < attempts and not self.profile.slow:
                    limit = attempt_seconds(request, self.deadline.remaining, cuts)
                try:
                    with self._span() as span:
                        async with self._one_wait(limit):
                            return self._counted(await self._attempt(request), span)
                except Silent:
                    cuts += 1
                    raise

        def max_pause() -> float:
            if made < tried:  # The fault is the store's, which has had its own wait.
                return 0
            return min(self.deadline.remaining - _MIN_ATTEMPT_SECONDS, _MAX_PAUSE_SECONDS)

        return await retrying(
            attempt, attempts=attempts, first_pause=FIRST_BACKOFF_SECONDS, max_pause=max_pause
        )

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta | Reply]:
        """Never retried: a person who watches a stream decides for themselves."""
        async with self._reserved(request), aclosing(self._stream(request)) as events:
            while isinstance(event := await anext(events), Delta):
                yield event
        yield event

    async def _stream(self, request: ModelRequest) -> AsyncGenerator[Delta | Reply]:
        self._start_call()
        limit = math.inf if self.profile.slow else silence_seconds(request)
        with self._span() as span:
            async with aclosing(self.model.stream(request)) as events:
                written = 0
                try:
                    while True:
                        async with self._one_wait(limit):
                            event = _encodable(await anext(events))
                        if isinstance(event, Reply):
                            break
                        written += estimate_tokens(event.text)
                        yield event
                except (FootnoteError, asyncio.CancelledError, GeneratorExit) as error:
                    was_cut = not isinstance(error, FootnoteError) or error.code is Code.TIMEOUT
                    if (written or was_cut) and not getattr(error, "tokens", Tokens()).output:
                        self._spend(_estimate(request, written))
                    raise
            reply = self._counted(event, span)
        yield reply

    async def _attempt(self, request: ModelRequest) -> Reply:
        try:
            return _encodable(await self.model.generate(request))
        except asyncio.CancelledError:  # By the caller or a time limit.
            self._spend(_estimate(request, 0))
            raise

    def _reserved(self, request: ModelRequest) -> AbstractAsyncContextManager[None]:
        searches = _MOST_SEARCHES if request.search else 0
        return self.meter.reserved(self.model.name, _most(request), self.clock().date(), searches)

    def _span(self) -> AbstractContextManager[Span]:
        attributes = {
            "gen_ai.operation.name": "generate_content",
            "gen_ai.provider.name": self.profile.provider,
            "gen_ai.request.model": self.model.name,
        }
        return self.tracer.span(f"generate_content {self.model.name}", attributes, is_call=True)

    def _start_call(self) -> None:
        if not self.deadline.remaining:
            raise self.deadline.error()
        self.meter.start_call()

    @asynccontextmanager
    async def _one_wait(self, limit: float) -> AsyncIterator[None]:
        remaining = self.deadline.remaining
        try:
            async with asyncio.timeout(min(limit, remaining)):
                yield
        except TimeoutError:
            self._spend(Tokens())
            raise (Silent(limit) if limit < remaining else self.deadline.error()) from None
        except UnusableAnswer as error:
            self._spend(error.tokens, error.searches)
            raise
        except FootnoteError:
            self._spend(Tokens())
            raise

    def _counted(self, reply: Reply, span: Span) -> Reply:
        span.set_attributes(
            {
                "gen_ai.usage.input_tokens": reply.tokens.input,
                "gen_ai.usage.output_tokens": reply.tokens.output + reply.tokens.thinking,
            }
        )
        self._spend(reply.tokens, len(reply.grounding.queries))
        if self.profile.guided:
            self.warn(
                f"Written by {self.model.name}, a small open model. "
                "Gemini writes much better: set GEMINI_API_KEY to use it."
            )
        return reply

    def _spend(self, tokens: Tokens, searches: int = 0) -> None:
        self.meter.add_tokens(self.model.name, tokens, self.clock().date())
        self.meter.add_searches("google", searches)


def _encodable(output: OutputT) -> OutputT:
    """JSON can spell half of a surrogate pair, which could be neither stored nor sent on."""
    try:
        if isinstance(output, Reply):
            output.message.model_dump_json()
        else:
            output.text.encode()
    except ValueError:
        tokens = output.tokens if isinstance(output, Reply) else Tokens()
        raise MalformedAnswer("invalid Unicode", tokens) from None
    return output


def _most(request: ModelRequest) -> Tokens:
    """What a call can use at worst. Too much only makes others wait until it has ended."""
    parts = [part for message in request.messages for part in message.parts]
    texts = [request.system, *(part.text or "" for part in parts)]
    texts += [str(part.call or part.result or "") for part in parts]
    files = sum(len(part.file.data) for part in parts if part.file)
    read = sum(len(text.encode(errors="replace")) for text in texts) // 2 + files // 4
    return Tokens(min(read, _MOST_INPUT_TOKENS), request.max_output_tokens or _MOST_OUTPUT_TOKENS)


def _estimate(request: ModelRequest, written: int) -> Tokens:
    """A call that stops early reports no count, but it is billed, so it must reach the cap."""
    read = [request.system, *(message.text for message in request.messages)]
    return Tokens(sum(map(estimate_tokens, read)), written)
