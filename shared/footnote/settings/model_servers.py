"""Where a model of one's own is served, and what follows from that."""

import ipaddress
import re
from contextlib import suppress
from dataclasses import dataclass, field
from typing import Literal
from urllib.parse import urlsplit

from footnote.errors import SettingsError
from footnote.settings.model_profile import GUIDED_PROMPT_CHARS, Profile

OLLAMA_PORT = 11434
# Ollama's smallest default. Past its window it drops the start of a prompt, with no error.
OLLAMA_CONTEXT_TOKENS = 4096
# About half of a window, at three characters a token. The rest is for instructions and the answer.
_MATERIAL_CHARS_PER_TOKEN = 1.5
_SIZE = re.compile(r"(?<![^-_:/])(\d+(?:\.\d+)?)([bm])(?![^-_:/.])", re.IGNORECASE)
_MAX_GUIDED_PARAMETERS = 2e9
_PRIVATE_SUFFIXES = (".localhost", ".local", ".internal", ".home.arpa")


@dataclass(frozen=True)
class Server:
    """A Chat Completions server, as one of its models sees it."""

    provider: Literal["openai", "ollama"]
    model_id: str
    base_url: str = field(repr=False)  # It may hold a password.
    key: str | None = field(default=None, repr=False)
    stated_context_tokens: int | None = None
    stated_guided: bool | None = None

    @property
    def address(self) -> str:
        """The host and port, which are safe to show."""
        return urlsplit(self.base_url).netloc.rpartition("@")[2]

    @property
    def is_ollama_cloud(self) -> bool:
        """Ollama hands these models' requests on to its own paid service."""
        is_hosted = f".{self._host}".endswith(".ollama.com")
        return is_hosted or self.model_id.lower().endswith((":cloud", "-cloud"))

    @property
    def is_nearby(self) -> bool:
        """Whether its address is on this machine or a private network."""
        return _is_private(self._host)

    @property
    def is_local(self) -> bool:
        """Whether the model runs nearby too, as far as its name and address tell."""
        return self.is_nearby and not self.is_ollama_cloud

    @property
    def is_self_hosted(self) -> bool:
        """Nobody bills for it, and it may run on a CPU."""
        return self.is_local or (self.provider == "ollama" and not self.is_ollama_cloud)

    @property
    def drops_overflow(self) -> bool:
        """Whether it is Ollama, under either prefix, which shortens a prompt in silence."""
        is_ollama = self.provider == "ollama" or urlsplit(self.base_url).port == OLLAMA_PORT
        return is_ollama and not self.is_ollama_cloud

    @property
    def context_tokens(self) -> int | None:
        usual = OLLAMA_CONTEXT_TOKENS if self.drops_overflow else None
        return self.stated_context_tokens or usual

    @property
    def is_guided(self) -> bool:
        """Unless the operator says, by the number of parameters in a self-hosted model's name."""
        if self.stated_guided is not None:
            return self.stated_guided
        # A later size is a context length or an expert's, as in "7B-Instruct-1M".
        if not (self.is_self_hosted and (size := _SIZE.search(self.model_id))):
            return False
        return float(size[1]) * (1e9 if size[2] in "bB" else 1e6) <= _MAX_GUIDED_PARAMETERS

    @property
    def profile(self) -> Profile:
        window = self.context_tokens
        chars = int(window * _MATERIAL_CHARS_PER_TOKEN) if window else None
        if self.is_guided:
            chars = min(chars or GUIDED_PROMPT_CHARS, GUIDED_PROMPT_CHARS)
        return Profile(
            self.provider, prompt_chars=chars, guided=self.is_guided, slow=self.is_self_hosted
        )

    @property
    def _host(self) -> str:
        return urlsplit(self.base_url).hostname or ""


def openai_server(model_id: str, url: str, key: str, context_tokens: int | None) -> Server:
    """There is no default address, so that text goes only where the user said."""
    url, key = url.strip().rstrip("/"), key.strip()
    if not is_service_address(url):
        raise SettingsError(
            f"openai:{model_id} needs its server's address, with no query. Set OPENAI_BASE_URL, "
            "such as http://127.0.0.1:8080/v1 or https://api.openai.com/v1"
        )
    if not (key.isascii() and key.isprintable()):
        raise SettingsError("OPENAI_API_KEY holds a character that no key has. Copy it again")
    return Server("openai", model_id, url, key or None, context_tokens)


def ollama_server(model_id: str, host: str, context_tokens: int | None) -> Server:
    with suppress(ValueError):
        if is_service_address(url := _ollama_url(host)):
            return Server("ollama", model_id, f"{url}/v1", None, context_tokens)
    raise SettingsError("OLLAMA_HOST must be host, host:port, or an http or https address")


def is_service_address(url: str) -> bool:
    try:
        parts = urlsplit(url)
        is_plain = url.isprintable() and not parts.query and parts.port != 0
    except ValueError:
        return False
    return parts.scheme in ("http", "https") and bool(parts.hostname) and is_plain


def _ollama_url(host: str) -> str:
    """Read OLLAMA_HOST as Ollama does: the scheme, the host and the port are each optional."""
    scheme, has_scheme, rest = host.strip().strip("\"'").rpartition("://")
    authority, _, path = rest.partition("/")
    if authority.count(":") > 1 and "[" not in authority and "@" not in authority:
        authority = f"[{authority}]"
    if has_scheme and scheme not in ("http", "https"):
        raise ValueError(scheme)
    parts = urlsplit(f"//{authority}")
    if not has_scheme and parts.hostname == "ollama.com":
        scheme = "https"
    port = parts.port or {"http": 80, "https": 443}.get(scheme, OLLAMA_PORT)
    # The server reads the same variable, and these tell it to listen on every interface.
    name = parts.hostname or "0.0.0.0"
    name = {"0.0.0.0": "127.0.0.1", "::": "::1"}.get(name, name)
    user, at, _ = authority.rpartition("@")
    shown = f"[{name}]" if ":" in name else name
    return f"{scheme or 'http'}://{user}{at}{shown}:{port}/{path}".rstrip("/")


def _is_private(host: str) -> bool:
    try:
        return not ipaddress.ip_address(host).is_global
    except ValueError:
        return "." not in host or host.endswith(_PRIVATE_SUFFIXES)
