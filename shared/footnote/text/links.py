"""Web links and mail addresses in running text."""

import re
from functools import cache
from html import escape
from typing import TYPE_CHECKING
from urllib.parse import urlsplit

if TYPE_CHECKING:
    from publicsuffixlist import PublicSuffixList

MAX_URL_CHARS = 4000
_HOST = r"(?:[^\W_][\w-]{0,62}\.){1,8}[^\W\d_]{2,24}"
EMAIL = re.compile(rf"(?<![\w.+-])\w[\w.+'-]{{0,63}}@{_HOST}\b")
_LINK = re.compile(
    rf"{EMAIL.pattern}|(?:\bhttps?://|\bwww\.)[^\s<>\"\[\]()]+"
    rf"|(?<![\w.@-])(?P<host>{_HOST})\b(?:/[^\s<>\"\[\]()]*)?",
    re.IGNORECASE,
)
# Every link has one of these, and few sentences do.
_MAY_LINK = re.compile(r"\.\S|://")
_RESERVED_SUFFIXES = ("example", "test", "invalid")


def find_links(text: str) -> list[str]:
    """Full URLs, bare host names such as `example.org/page`, and mail addresses."""
    if not _MAY_LINK.search(text):
        return []
    return [match[0].rstrip(".,;:!?'”’*") for match in _LINK.finditer(text) if _is_link(match)]


def without_links(text: str) -> str:
    """Blanks each link out, and keeps every other character in its place."""
    if not _MAY_LINK.search(text):
        return text
    return _LINK.sub(lambda match: " " * len(match[0]) if _is_link(match) else match[0], text)


def link_key(link: str) -> str:
    """Equal for two spellings of one link."""
    bare = re.sub(r"^(?:https?://)?(?:www\.)?", "", link, flags=re.IGNORECASE)
    host, slash, path = bare.rstrip("/").partition("/")
    return host.lower() + slash + path


@cache
def public_suffixes() -> "PublicSuffixList":
    from publicsuffixlist import PublicSuffixList

    return PublicSuffixList(accept_unknown=False, only_icann=True)


def _is_link(match: re.Match[str]) -> bool:
    if (host := match["host"]) is None:
        return True
    # "rose.The" is a missing space and "report.pdf" a file; "Example.com" is a link.
    suffix = host.rpartition(".")[2]
    if suffix.istitle():
        return False
    return suffix in _RESERVED_SUFFIXES or public_suffixes().publicsuffix(host) is not None


def is_web_url(url: str) -> bool:
    try:
        parts = urlsplit(url)
    except ValueError:
        return False
    well_formed = bool(parts.hostname) and url.isprintable() and len(url) <= MAX_URL_CHARS
    return parts.scheme in ("http", "https") and well_formed


def source_html(number: int, title: str, url: str | None) -> str:
    """A source as a page names it. Only a web address becomes a link."""
    named = f"<bdi>{escape(title)}</bdi>"
    if url and is_web_url(url):
        named = f'<a href="{escape(url)}" rel="noopener noreferrer">{named}</a>'
    return f"[{number}] {named}"
