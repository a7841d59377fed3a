"""A watch's feed over HTTP: for its owner, and at a private address for a feed reader."""

from pydantic import Field
from starlette.requests import Request
from starlette.responses import Response
from starlette.routing import Route

from footnote.backends import Backends
from footnote.errors import Code, FootnoteError
from footnote.runner import Runner
from footnote.schemas import Schema
from footnote.transport.endpoints import Call, origin_of
from footnote.transport.responses import error_response
from footnote_agents.watches.delivery.records import BY_FEED_TOKEN, OUTLETS
from footnote_agents.watches.feed import MEDIA_TYPE, atom_feed
from footnote_agents.watches.manage import Watches
from footnote_agents.watches.settings import WatchSettings

PRIVATE_FEEDS = "/feeds"
_HEADERS = {
    "Cache-Control": "no-store",
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "no-referrer",
    "X-Robots-Tag": "noindex",
}
_BEHIND_IAP = (
    "This server is behind Google's sign-in, which a feed reader cannot pass. Whoever runs it can "
    "serve feeds elsewhere, and set FOOTNOTE_FEED_ORIGIN."
)


class FeedAddress(Schema):
    url: str | None = Field(description="Whoever has it can read the feed. Null if there is none.")
    warnings: list[str] = Field(default_factory=list)


async def get_watch_feed(call: Call) -> Response:
    """Changes and failures as an Atom feed, without what came from Google Search."""
    site = origin_of(call.request, call.runner.backends.settings)
    address = site + call.request.url.path
    return _as_feed(await atom_feed(call.store, call.path("id"), site=site, address=address))


async def get_feed_address(call: Call) -> FeedAddress:
    """The private address of a watch's feed, which needs no credentials."""
    return _address(await _watches(call).feed_token(call.path("id")), call)


async def make_feed_address(call: Call) -> FeedAddress:
    """Give a watch's feed a private address, unless it has one."""
    return _address(await _watches(call).open_feed(call.path("id")), call)


async def revoke_feed_address(call: Call) -> FeedAddress:
    """The private address stops working at once."""
    await _watches(call).close_feed(call.path("id"))
    return _address(None, call)


def private_feed_route(runner: Runner) -> Route:
    backends = runner.backends

    async def serve(request: Request) -> Response:
        token = request.path_params["token"]
        try:
            found = await backends.store("").find(OUTLETS, BY_FEED_TOKEN, token, limit=1)
            if not found:
                raise FootnoteError(Code.NOT_FOUND, "There is no such feed, or it was revoked.")
            # Counted apart, so that a reader cannot use up its owner's requests.
            backends.limits.admit_request(f"feed {found[0].id}")
            store, site = backends.store(found[0].owner), origin_of(request, backends.settings)
            address = _url(token, request, backends)
            return _as_feed(await atom_feed(store, found[0].id, site=site, address=address))
        except FootnoteError as error:
            return error_response(error)

    return Route(f"{PRIVATE_FEEDS}/{{token}}", serve, methods=["GET"])


def _watches(call: Call) -> Watches:
    return Watches(call.runner.backends, call.caller.user)


def _address(token: str | None, call: Call) -> FeedAddress:
    backends = call.runner.backends
    is_barred = backends.settings.iap_audience and not backends.section(WatchSettings).feed_origin
    url = token and _url(token, call.request, backends)
    return FeedAddress(url=url, warnings=[_BEHIND_IAP] if is_barred else [])


def _url(token: str, request: Request, backends: Backends) -> str:
    origin = backends.section(WatchSettings).feed_origin or origin_of(request, backends.settings)
    return f"{origin.rstrip('/')}{PRIVATE_FEEDS}/{token}"


def _as_feed(document: bytes) -> Response:
    return Response(document, headers=_HEADERS, media_type=f"{MEDIA_TYPE}; charset=utf-8")
