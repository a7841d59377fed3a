"""What the operator sets through the environment. docs/settings.md describes each variable."""

import os
import re
from collections.abc import Iterable
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import Annotated, Literal, Self

from pydantic import (
    AliasChoices,
    BeforeValidator,
    Field,
    SecretStr,
    ValidationError,
    field_validator,
    model_validator,
)
from pydantic_settings import BaseSettings, NoDecode, SettingsConfigDict

from footnote.errors import SettingsError
from footnote.settings.hosts import split_host
from footnote.settings.model_names import Provider, check_model_name, split_model_name
from footnote.settings.model_profile import EMBEDDED, HOSTED, Profile
from footnote.settings.model_servers import Server, is_service_address, ollama_server, openai_server
from footnote.settings.quota import Quota

DEFAULT_GEMINI_MODEL = "gemini-3.8-flash"
_PREFIX = "FOOTNOTE_"
_USER_NAME = re.compile(r"[\w.@+-]{1,128}")
_ORIGIN = re.compile(r"https?://([a-z0-9.-]+|\[[0-9a-f:]+\])(:[0-9]+)?")
_PRICE = re.compile(r"(\S+)\s*=\s*(\d{1,6}(?:\.\d+)?)\s*/\s*(\d{1,6}(?:\.\d+)?)")

SearchBackend = Literal["google", "brave", "searxng", "off"]


def _split_commas(value: object) -> object:
    if isinstance(value, str):
        return tuple(item.strip() for item in value.split(",") if item.strip())
    return value


CommaList = Annotated[tuple[str, ...], NoDecode, BeforeValidator(_split_commas)]
Topic = Annotated[str, Field(pattern=r"^(projects/[a-z0-9.:-]+/topics/)?[A-Za-z][\w.~+-]+$")]


class EnvironmentSettings(BaseSettings):
    """The base for settings that are read from `FOOTNOTE_` variables.

    A family of agents keeps its own variables in a subclass, read by `Backends.section`.
    """

    model_config = SettingsConfigDict(
        env_prefix=_PREFIX,
        env_ignore_empty=True,
        frozen=True,
        hide_input_in_errors=True,
        populate_by_name=True,
    )

    @classmethod
    def load(cls) -> Self:
        """Read the environment, naming the variable behind each fault."""
        try:
            return cls()
        except ValidationError as error:
            faults = [
                _variable(fault["loc"]) + fault["msg"].removeprefix("Value error, ")
                for fault in error.errors()
            ]
            raise SettingsError("; ".join(faults)) from None


class Settings(EnvironmentSettings):
    """The operator's choices for a process, read from environment variables."""

    model: str | None = None
    gemini_api: Literal["generate", "interactions"] = "generate"
    openai_url: str | None = Field(default=None, validation_alias="OPENAI_BASE_URL", repr=False)
    openai_key: SecretStr | None = Field(default=None, validation_alias="OPENAI_API_KEY")
    ollama_host: str = Field(default="", validation_alias="OLLAMA_HOST", repr=False)
    context_tokens: int | None = Field(default=None, ge=2048, le=10_000_000)
    guided: bool | None = None
    prices: Annotated[dict[str, tuple[float, float]], NoDecode] = Field(default_factory=dict)
    """Dollars for a million tokens read, and written, by the model's name."""
    review_model: str | None = None
    store: str | None = None
    search: SearchBackend | None = None
    brave_key: SecretStr | None = Field(default=None, validation_alias="BRAVE_API_KEY")
    brave_url: str = "https://api.search.brave.com"
    searxng_url: str | None = Field(default=None, repr=False)  # It may hold a password.
    allow_hosts: CommaList = ()
    api_keys: Annotated[tuple[tuple[str, SecretStr], ...], NoDecode] = ()
    delegates: CommaList = ()
    state_ttl_seconds: int = Field(default=86_400, gt=0, le=10 * 365 * 86_400)
    timeout_seconds: float | None = Field(default=None, gt=0)
    lease_seconds: float = Field(default=60, gt=0, le=300)
    memory_mib: int | None = Field(default=None, ge=256)
    results_topic: Topic | None = None
    quota: Annotated[Quota, NoDecode] = Field(default_factory=Quota)
    otel: bool = False

    google_audience: CommaList = ()
    google_callers: CommaList = ()
    behind_iam: bool = False
    iap_audience: str | None = None
    firebase_project: str | None = None
    key_server: str | None = None
    cors_origins: CommaList = ()

    # Variables that Google's libraries and platform define, in their order of precedence.
    gemini_key: SecretStr | None = Field(
        default=None, validation_alias=AliasChoices("GOOGLE_API_KEY", "GEMINI_API_KEY")
    )
    use_vertex: bool = Field(
        default=False,
        validation_alias=AliasChoices("GOOGLE_GENAI_USE_ENTERPRISE", "GOOGLE_GENAI_USE_VERTEXAI"),
    )
    project: str | None = Field(default=None, validation_alias="GOOGLE_CLOUD_PROJECT")
    cloud_service: str | None = Field(default=None, validation_alias="K_SERVICE")
    pubsub_emulator: str | None = Field(default=None, validation_alias="PUBSUB_EMULATOR_HOST")

    @field_validator("api_keys", mode="before")
    @classmethod
    def _parse_keys(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        pairs: list[tuple[str, str]] = []
        for position, entry in enumerate(filter(str.strip, value.split(",")), start=1):
            name, _, key = (part.strip() for part in entry.partition(":"))
            if not key or not _USER_NAME.fullmatch(name):
                raise ValueError(f"entry {position} is not name:key. Write alice:key1,bob:key2")
            if any(key == earlier for _, earlier in pairs):
                raise ValueError(f"entry {position} repeats a key. Give each user their own")
            pairs.append((name, key))
        return pairs

    @field_validator("quota", mode="before")
    @classmethod
    def _parse_quota(cls, value: object) -> object:
        return Quota.parse(value) if isinstance(value, str) else value

    @field_validator("prices", mode="before")
    @classmethod
    def _parse_prices(cls, value: object) -> object:
        if not isinstance(value, str):
            return value
        prices = {}
        for position, entry in enumerate(filter(str.strip, value.split(",")), start=1):
            if not (found := _PRICE.fullmatch(entry.strip())):
                raise ValueError(
                    f"entry {position} is not model=input/output. Write openai:my-model=0.25/2"
                )
            prices[check_model_name(found[1], vertex=True)] = (found[2], found[3])
        return prices

    @field_validator("cors_origins")
    @classmethod
    def _origins(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        origins = tuple(origin.lower().removesuffix("/") for origin in value)
        if not all(_ORIGIN.fullmatch(origin) for origin in origins):
            raise ValueError("list each origin in full, as https://app.example.org, with no path")
        return origins

    @field_validator("store")
    @classmethod
    def _known_store(cls, value: str | None) -> str | None:
        if value is None or value == "firestore" or re.fullmatch(r"sqlite:.+", value):
            return value
        raise ValueError("must be firestore or sqlite:<file path>")

    @field_validator("brave_key")
    @classmethod
    def _fits_a_header(cls, value: SecretStr | None) -> SecretStr | None:
        key = value.get_secret_value().strip() if value else ""
        if not (key.isascii() and key.isprintable()):
            raise ValueError("holds a character that no key has. Copy it again")
        return SecretStr(key) if key else None

    @field_validator("brave_url", "searxng_url", "key_server")
    @classmethod
    def _service_address(cls, value: str | None) -> str | None:
        if value is None:
            return None
        if not is_service_address(value := value.strip()):
            raise ValueError("must be an http or https address, with no query")
        return value

    @field_validator("allow_hosts")
    @classmethod
    def _hosts(cls, value: tuple[str, ...]) -> tuple[str, ...]:
        for entry in value:
            split_host(entry)
        return value

    @model_validator(mode="after")
    def _models_can_be_reached(self) -> Self:
        for variable, name in (("MODEL", self.model), ("REVIEW_MODEL", self.review_model)):
            try:
                if name:
                    self.check_model(name)
            except (ValueError, SettingsError) as error:
                raise ValueError(f"{_PREFIX}{variable}: {error}") from None
        return self

    @model_validator(mode="after")
    def _coherent(self) -> Self:
        if self.in_cloud and self.store not in (None, "firestore"):
            raise ValueError(
                "FOOTNOTE_STORE: SQLite is refused in the cloud, where an instance's files "
                "vanish with it. Unset the variable to use Firestore"
            )
        if self.search == "google" and not self.uses_gemini:
            remedy = "Name a Gemini id in FOOTNOTE_MODEL" if self.model else "Set GEMINI_API_KEY"
            raise ValueError(
                f"FOOTNOTE_SEARCH: google needs Gemini. {remedy}, or unset the variable"
            )
        if self.search == "brave" and not self.brave_key:
            raise ValueError("FOOTNOTE_SEARCH: brave needs a key. Set BRAVE_API_KEY")
        if self.search == "searxng" and not self.searxng_url:
            raise ValueError("FOOTNOTE_SEARCH: searxng needs an address. Set FOOTNOTE_SEARXNG_URL")
        return self

    @model_validator(mode="after")
    def _callers_are_limited(self) -> Self:
        if self.behind_iam and not self.in_cloud:
            raise ValueError(
                "FOOTNOTE_BEHIND_IAM: only Cloud Run checks tokens for us, and this is not "
                "Cloud Run. Unset the variable"
            )
        if self.google_audience and not (self.google_callers or self.behind_iam):
            raise ValueError(
                "FOOTNOTE_GOOGLE_AUDIENCE: anyone can get a Google token for any audience. "
                "List who may call in FOOTNOTE_GOOGLE_CALLERS"
            )
        if self.google_callers and not (self.google_audience or self.behind_iam):
            raise ValueError(
                "FOOTNOTE_GOOGLE_CALLERS: set FOOTNOTE_GOOGLE_AUDIENCE to this service's address"
            )
        return self

    @property
    def accepts_tokens(self) -> bool:
        issuers = (self.google_audience, self.behind_iam, self.iap_audience, self.firebase_project)
        return any(issuers)

    @property
    def in_cloud(self) -> bool:
        return self.cloud_service is not None

    @property
    def has_gemini_credentials(self) -> bool:
        return self.gemini_key is not None or self.use_vertex

    @property
    def model_name(self) -> str:
        if self.model:
            return self.model
        return DEFAULT_GEMINI_MODEL if self.has_gemini_credentials or self.in_cloud else "embedded"

    @property
    def provider(self) -> Provider:
        return split_model_name(self.model_name).provider

    @property
    def uses_gemini(self) -> bool:
        return self.provider == "gemini"

    @property
    def uses_embedded_model(self) -> bool:
        return is_embedded(self.model_name)

    @property
    def search_backend(self) -> SearchBackend:
        if self.search:
            return self.search
        if self.uses_gemini:
            return "google"
        # Other programs read BRAVE_API_KEY too, so it alone starts no billed searches.
        return "searxng" if self.searxng_url else "off"

    @property
    def sqlite_path(self) -> Path | None:
        """None when the store is Firestore."""
        if self.store == "firestore" or self.in_cloud:
            return None
        if self.store:
            return Path(self.store.removeprefix("sqlite:")).expanduser()
        from platformdirs import user_data_path

        return user_data_path("footnote", appauthor=False) / "footnote.sqlite3"

    def check_model(self, name: str) -> None:
        """Raise ValueError if the name is wrong, or SettingsError if its server's address is."""
        self.server_of(check_model_name(name, vertex=self.use_vertex))

    def server_of(self, name: str) -> Server | None:
        """None for Gemini and the embedded model.

        Other programs read these variables too, so each is checked only when a model needs it.
        """
        provider, model_id = split_model_name(name)
        if provider == "ollama":
            server = ollama_server(model_id, self.ollama_host, self.context_tokens)
        elif provider == "openai":
            key = self.openai_key.get_secret_value() if self.openai_key else ""
            server = openai_server(model_id, self.openai_url or "", key, self.context_tokens)
        else:
            return None
        return replace(server, stated_guided=self.guided)

    def profile_of(self, name: str) -> Profile:
        """A model's profile, without importing its adapter."""
        if server := self.server_of(name):
            return server.profile
        return EMBEDDED if is_embedded(name) else HOSTED

    def any_is_slow(self, names: Iterable[str]) -> bool:
        """A stored name whose server is not set fails when it is chosen, and not here."""
        for name in names:
            with suppress(SettingsError):
                if self.profile_of(name).slow:
                    return True
        return False


def is_embedded(model_name: str) -> bool:
    return split_model_name(model_name).provider == "embedded"


def _variable(location: tuple[int | str, ...]) -> str:
    if not location:
        return ""
    name = str(location[0])
    if name == "GOOGLE_GENAI_USE_ENTERPRISE" and not os.environ.get(name):
        name = "GOOGLE_GENAI_USE_VERTEXAI"  # Pydantic reports a field under its first alias.
    return f"{name if name.isupper() else _PREFIX + name.upper()}: "
