"""The routes that connect a caller's Gmail. OAuth and encryption load on first use."""

import html
import json
from contextlib import suppress
from datetime import datetime
from typing import TYPE_CHECKING, Literal

from pydantic import Field
from starlette.requests import Request
from starlette.responses import HTMLResponse, Response
from starlette.routing import Route

from footnote.errors import Code, FootnoteError
from footnote.runner import Runner
from footnote.schemas import Line, Maybe, Schema
from footnote.transport.endpoints import Call, Endpoint, origin_of
from footnote.transport.responses import json_response
from footnote_agents.mailbox.gmail.records import CONSENT_LIFETIME, GMAIL, GRANTS
from footnote_agents.mailbox.settings import MailSettings

if TYPE_CHECKING:
    from footnote_agents.mailbox.gmail.oauth import Connection

_ROOT = "/api/memberships"
CALLBACK = f"{_ROOT}/gmail/callback"
_COOKIE = "footnote_gmail"
_PAGE_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "Content-Security-Policy": "default-src 'none'; frame-ancestors 'none'",
}


class GmailQuery(Schema):
    check: bool = Field(default=False, description="Ask Google whether the grant still holds.")


class GmailStatus(Schema):
    status: Literal["connected", "disconnected", "reconnect"]
    available: bool = Field(description="Whether the operator has set an OAuth client.")
    address: Maybe[str] = None
    connected_at: Maybe[datetime] = None
    warnings: list[str] = Field(default_factory=list)


class ConsentPage(Schema):
    url: str = Field(description="Open it in the browser that made this call, within 10 minutes.")


class ConsentAnswer(Schema):
    state: Line
    code: Line


async def get_gmail(call: Call) -> GmailStatus:
    """Whether your Gmail is connected."""
    if call.query(GmailQuery).check:
        with suppress(FootnoteError):  # A refusal is stored, and an outage changes nothing.
            await _connection(call.runner, call.caller.user).access()
    return await _gmail_status(call)


async def _gmail_status(call: Call) -> GmailStatus:
    settings = call.runner.backends.section(MailSettings)
    available = bool(settings.gmail_client_id and settings.gmail_client_secret)
    record = await call.store.get(GRANTS, GMAIL)
    if record is None:
        return GmailStatus(status="disconnected", available=available)
    return GmailStatus(
        status="connected"
        if record.value.sealed_token and not record.value.refused
        else "reconnect",
        available=available,
        address=record.value.address,
        connected_at=record.value.connected_at,
    )


async def connect_gmail(call: Call) -> Response:
    """Start Google's consent to read your mail. Sets a cookie that the callback needs."""
    from footnote_agents.mailbox.gmail.vault import Vault

    backends = call.runner.backends
    own = origin_of(call.request, backends.settings) + CALLBACK
    back = backends.section(MailSettings).gmail_redirect_url or own
    page, state = await _connection(call.runner, call.caller.user).begin(back)
    response = json_response(ConsentPage(url=page))
    response.set_cookie(
        _COOKIE,
        Vault(backends).seal(_COOKIE, json.dumps([call.caller.user, state])),
        max_age=int(CONSENT_LIFETIME.total_seconds()),
        path="/",
        secure=back.startswith("https:"),
        httponly=True,
        samesite="lax",
    )
    return response


async def finish_gmail(call: Call) -> GmailStatus:
    """Finish a consent whose redirect went to a page of your own."""
    answer = await call.json(ConsentAnswer)
    await _connection(call.runner, call.caller.user).finish(answer.state, answer.code)
    return await _gmail_status(call)


async def disconnect_gmail(call: Call) -> GmailStatus:
    """Revoke and delete your Gmail grant. What was found is kept."""
    revoked = await _connection(call.runner, call.caller.user).disconnect()
    status = await _gmail_status(call)
    if not revoked:
        status.warnings.append("Google was not told. Remove the access in your Google Account.")
    return status


def callback_route(runner: Runner) -> Route:
    """Google's redirect carries no Authorization header, so the cookie says whose it is.

    It also stops someone from passing their own consent link to a victim, to get their mail.
    """

    async def serve(request: Request) -> Response:
        try:
            user = _starter(runner, request)
            query = request.query_params
            grant = await _connection(runner, user).finish(query["state"], query.get("code"))
        except FootnoteError as error:
            return _page(error.message, error.status)
        response = _page(f"Gmail is connected, read-only, for {grant.address}.", 200)
        response.delete_cookie(_COOKIE, path="/")
        return response

    return Route(CALLBACK, serve, methods=["GET"])


def _starter(runner: Runner, request: Request) -> str:
    from footnote_agents.mailbox.gmail.vault import Vault

    cookie = request.cookies.get(_COOKIE)
    if cookie and (opened := Vault(runner.backends).open(_COOKIE, cookie)):
        user, state = json.loads(opened)
        if state == request.query_params.get("state"):
            return str(user)
    raise FootnoteError(
        Code.FORBIDDEN, "This link is used up, or was not started in this browser. Connect again."
    )


def _page(message: str, status: int) -> Response:
    page = (
        '<!doctype html><html lang="en"><meta name="viewport" content="width=device-width">'
        f'<title>Footnote</title><p>{html.escape(message)}</p><p><a href="/#/memberships">Back</a>'
    )
    return HTMLResponse(page, status, _PAGE_HEADERS)


def _connection(runner: Runner, user: str) -> "Connection":
    from footnote_agents.mailbox.gmail.oauth import Connection

    return Connection(runner.backends, user)


ENDPOINTS = (
    Endpoint("GET", f"{_ROOT}/gmail", get_gmail, response=GmailStatus, query=GmailQuery),
    Endpoint("DELETE", f"{_ROOT}/gmail", disconnect_gmail, response=GmailStatus),
    Endpoint("POST", f"{_ROOT}/gmail/connect", connect_gmail, response=ConsentPage),
    Endpoint("POST", CALLBACK, finish_gmail, response=GmailStatus, body=ConsentAnswer),
)
