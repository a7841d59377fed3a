"""A route is a value, so that authentication, errors and OpenAPI derive from one declaration."""

from collections.abc import Awaitable, Callable, Sequence
from dataclasses import dataclass
from typing import Literal

from pydantic import BaseModel, ValidationError
from starlette.requests import ClientDisconnect, Request
from starlette.responses import Response

from footnote.auth.callers import Caller
from footnote.capacity.memory import PER_BYTE, weigh
from footnote.errors import Code, FootnoteError, describe_faults
from footnote.runner import Runner
from footnote.schemas import MAX_BODY_BYTES, ModelT, body_too_large, parse
from footnote.settings import Settings
from footnote.store.records import Store


def origin_of(request: Request, settings: Settings) -> str:
    """As the caller wrote it. In the cloud, TLS ends before the request reaches us."""
    scheme = "https" if settings.in_cloud else request.url.scheme
    return f"{scheme}://{request.url.netloc}"


@dataclass(frozen=True)
class Call:
    """An authenticated request."""

    request: Request
    caller: Caller
    runner: Runner

    @property
    def store(self) -> Store:
        return self.runner.backends.store(self.caller.user)

    def path(self, name: str) -> str:
        return str(self.request.path_params[name])

    def query(self, schema: type[ModelT]) -> ModelT:
        try:
            return schema.model_validate(dict(self.request.query_params))
        except ValidationError as error:
            raise FootnoteError(Code.INVALID_REQUEST, describe_faults(error, "query")) from None

    async def json(self, schema: type[ModelT]) -> ModelT:
        return parse(schema, await self.body())

    async def body(self, limit: int = MAX_BODY_BYTES) -> bytes:
        """Stops reading at the limit, whatever Content-Length claims."""
        if self.request.headers.get("content-encoding", "").lower() not in ("", "identity"):
            raise FootnoteError(
                Code.INVALID_REQUEST, "Content-Encoding: send the body uncompressed."
            )
        declared = self.request.headers.get("content-length", "")
        if declared.isdecimal() and float(declared) > limit:  # `int` refuses a very long number.
            raise body_too_large(limit)
        if declared.isdecimal():  # Before reading, so that a request that waits holds nothing.
            await weigh("body", int(float(declared)) * PER_BYTE)
        received = bytearray()
        try:
            async for chunk in self.request.stream():
                received += chunk
                if len(received) > limit:
                    raise body_too_large(limit)
                if not declared.isdecimal():
                    await weigh("body", len(received) * PER_BYTE)
        except ClientDisconnect:
            raise FootnoteError(Code.INVALID_REQUEST, "body: cut short") from None
        return bytes(received)


Handler = Callable[[Call], Awaitable[BaseModel | Response]]


@dataclass(frozen=True)
class Endpoint:
    """One route: what serves it, and what OpenAPI says of it."""

    method: Literal["GET", "POST", "PUT", "PATCH", "DELETE"]
    path: str
    handler: Handler
    """Its name is the operation's id, and its docstring the description."""
    response: type[BaseModel] | None = None
    body: type[BaseModel] | None = None
    query: type[BaseModel] | None = None
    media_type: str = "application/json"
    other_media_types: tuple[str, ...] = ()
    """What else it may answer with."""
    status: Literal[200, 204] = 200
    takes_file: bool = False
    """The body is a file's bytes."""
    stores: bool = False
    """It adds to the caller's records, so their storage quota applies."""


OwnRoutes = Callable[[str], Sequence[Endpoint]]
"""An agent's further routes, by its name. One for `POST /` replaces the usual JSON route."""


def no_own_routes(agent: str) -> Sequence[Endpoint]:
    return ()
