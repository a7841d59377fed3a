"""Everything that an agent can reach during one run."""

import asyncio
import hashlib
from collections.abc import Awaitable, Callable
from dataclasses import dataclass, field, replace
from datetime import datetime
from functools import cached_property
from typing import Any, TypeVar, cast

from pydantic import JsonValue

from footnote.agent import Agent, DeclarationError, RequestT, ResponseT
from footnote.backends import Backends
from footnote.billing.meter import Meter
from footnote.clock import Deadline
from footnote.events import EventListener, Progress, ProgressListener
from footnote.evidence.retrieval.port import Retriever
from footnote.model.port import Model
from footnote.model.session import ModelSession
from footnote.overrides import Configuration, model_disabled
from footnote.runs.lease import Lease
from footnote.runs.records import Label, Run
from footnote.schemas import Response
from footnote.settings import Settings
from footnote.store.port import Write
from footnote.store.records import Store
from footnote.telemetry.logs import LogSink, log_nowhere

T = TypeVar("T")
ArgumentT = TypeVar("ArgumentT")


@dataclass
class _Remembered:
    lock: asyncio.Lock = field(default_factory=asyncio.Lock)
    done: bool = False
    value: object = None


@dataclass
class Context:
    """An agent's way to the model, the store, the web, other agents and its caller."""

    agent: Agent[Any, Any]
    user: str
    backends: Backends
    deadline: Deadline
    meter: Meter
    on_progress: ProgressListener | None = None
    on_event: EventListener | None = None
    configuration: Configuration = field(default_factory=Configuration)
    chosen_model: str | None = None
    lease: Lease | None = None
    """Held by a run that may be delivered again. It keeps the finished stages."""
    deferred: list[Write] | None = None
    """Writes that go in the commit of the run's record."""
    label: Label = field(default_factory=Label)
    log: LogSink = log_nowhere
    """Where this run logs, for work that an agent starts as a run of its own."""
    can_follow_up: bool = True
    """False where nobody can continue from the answer, so nothing should be stored for that."""
    warnings: list[str] = field(default_factory=list)
    # `call` hands the same dictionary on, so the stages of a run share it.
    _remembered: dict[str, _Remembered] = field(default_factory=dict, repr=False)

    @property
    def settings(self) -> Settings:
        return self.backends.settings

    @cached_property
    def store(self) -> Store:
        """The user's own records, and nobody else's."""
        return self.backends.store(self.user)

    @property
    def allowed_models(self) -> list[str]:
        """What a caller may pick from, the default first."""
        return self.configuration.of(self.agent.name).models(self.settings.model_name)

    def choose_model(self, name: str | None) -> None:
        """Use the model that the caller picked, here and in each specialist that allows it."""
        if name is not None and name not in self.allowed_models:
            raise model_disabled(self.allowed_models)
        self.chosen_model = name

    @property
    def model(self) -> ModelSession:
        """The model, with this agent's prompt and thinking level and this run's limits."""
        stored = self.configuration.of(self.agent.name)
        chosen = self.chosen_model
        if stored.allowed_models and chosen not in stored.allowed_models:
            chosen = None
        return ModelSession(
            self.backends.model(chosen or self.allowed_models[0]),
            system=stored.system_prompt or self.agent.prompt,
            thinking=stored.thinking or self.agent.thinking,
            deadline=self.deadline,
            meter=self.meter,
            clock=self.backends.clock,
            warn=self.warn,
            open_model=self._open_model,
            tracer=self.backends.tracer,
        )

    @property
    def retriever(self) -> Retriever:
        return self.backends.retriever

    async def once(
        self, key: str, work: Callable[[ArgumentT], Awaitable[T]], argument: ArgumentT
    ) -> T:
        """The result of `work(argument)`, worked out once for each key in the whole run."""
        entry = self._remembered.setdefault(key, _Remembered())
        async with entry.lock:
            if not entry.done:
                entry.value, entry.done = await work(argument), True
        return cast(T, entry.value)

    @property
    def repeatable_run(self) -> Run | None:
        """The run that will keep this agent's response for a repeat, if one will.

        Whoever deletes what the agent made must erase that copy, with `History.erase_result`.
        """
        return self.lease.run if self.lease and self.lease.run.agent == self.agent.name else None

    async def checkpoint(self, key: str, value: JsonValue) -> JsonValue:
        """What an earlier delivery of this run noted under `key`, or else `value`, now noted."""
        if self.lease is None:
            return value
        if (noted := self.lease.finished_stage(key)) is not None:
            return noted
        await self.lease.save_stage(key, value, self.label.refers_to)
        return value

    async def save_with_result(self, write: Write) -> None:
        """For a record that only the run's answer leads to. It may wait for the run's commit."""
        if self.deferred is None:
            await self.store.commit([write])
        else:
            self.deferred.append(write)

    def now(self) -> datetime:
        return self.backends.clock()

    def progress(self, message: str) -> None:
        if self.on_progress:
            self.on_progress(Progress(stage=self.agent.name, message=message))

    def emit(self, event: object) -> None:
        """Tell whoever follows this run as it happens. They skip kinds that they don't know."""
        if self.on_event:
            self.on_event(event)

    def warn(self, message: str) -> None:
        if message not in self.warnings:
            self.warnings.append(message)

    async def execute(self, request: Any) -> Any:
        """Run this context's agent, and complete its response with usage and warnings."""
        name = self.agent.name
        self.configuration.require_enabled(name)
        attributes = {"gen_ai.operation.name": "invoke_agent", "gen_ai.agent.name": name}
        with self.backends.tracer.span(f"invoke_agent {name}", attributes):
            response = await self.agent.handler(request, self)
        if not isinstance(response, Response):
            raise DeclarationError(
                f"{name} returned {type(response).__name__}. "
                f"Return a {self.agent.response.__name__}, as its signature says."
            )
        response.usage = self.meter.usage
        response.warnings = list(dict.fromkeys([*self.warnings, *response.warnings]))
        return response

    async def call(
        self,
        specialist: Agent[RequestT, ResponseT],
        request: RequestT,
        *,
        on_event: EventListener | None = None,
    ) -> ResponseT:
        """Run another agent in process, as the same user, within this run's limits."""
        response: ResponseT = await self.of(specialist, on_event=on_event).execute(request)
        return self._adopt_warnings(response)

    def of(
        self, specialist: Agent[Any, Any], *, on_event: EventListener | None = None
    ) -> "Context":
        """A specialist's context, with its own settings, usage and warnings."""
        meter = Meter(specialist.max_model_calls, parent=self.meter)
        return replace(self, agent=specialist, meter=meter, on_event=on_event, warnings=[])

    def has_finished(self, specialist: Agent[RequestT, Any], request: RequestT) -> bool:
        """Whether an earlier delivery of this run left that stage's result."""
        if self.lease is None:
            return False
        return self.lease.finished_stage(_stage_key(specialist, request)) is not None

    async def stage(
        self,
        specialist: Agent[RequestT, ResponseT],
        request: RequestT,
        *,
        begun: "Context | None" = None,
    ) -> ResponseT:
        """Like `call`, but a run that is delivered again does not pay for this step twice.

        `begun` is the context from `of`, if some of the specialist's work was done ahead in it.
        """
        inner = begun or self.of(specialist)
        response: ResponseT
        if self.lease is None:
            response = await inner.execute(request)
            return self._adopt_warnings(response)
        key = _stage_key(specialist, request)
        if (finished := self.lease.finished_stage(key)) is not None:
            return self._adopt_warnings(specialist.response.model_validate(finished))
        response = self._adopt_warnings(await inner.execute(request))
        await self.lease.save_stage(key, response.model_dump(mode="json"), self.label.refers_to)
        return response

    def _open_model(self, name: str) -> Model:
        allowed = self.configuration.of(self.agent.name).allowed_models
        if allowed and name not in allowed:
            raise model_disabled(allowed)
        return self.backends.model(name)

    def _adopt_warnings(self, response: ResponseT) -> ResponseT:
        for warning in response.warnings:
            self.warn(warning)
        return response


def _stage_key(specialist: Agent[RequestT, Any], request: RequestT) -> str:
    fingerprint = hashlib.sha256(request.model_dump_json().encode()).hexdigest()[:16]
    return f"{specialist.name}:{fingerprint}"
