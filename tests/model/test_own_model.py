"""Naming a model of one's own, finding its server, and what it costs."""

from datetime import date

import pytest

from footnote.agent import agent
from footnote.backends import Backends
from footnote.billing.prices import token_cost
from footnote.context import Context
from footnote.errors import SettingsError
from footnote.model.port import Tokens
from footnote.overrides import AgentSettings
from footnote.runner import Runner
from footnote.schemas import Response, Schema
from footnote.settings import Settings
from footnote_agents.deploy.functions import all_functions
from footnote_agents.deploy.options import Options
from tests.support.completions import completion
from tests.support.processes import footnote

REMOTE = "https://models.example.org/v1"


@pytest.mark.parametrize("variable", ["FOOTNOTE_MODEL", "FOOTNOTE_REVIEW_MODEL"])
@pytest.mark.parametrize(
    ("name", "advice"),
    [
        ("ollama/llama3.2", "Write ollama:llama3.2"),
        ("olama:llama3.2:3b", "Write ollama:llama3.2:3b"),
        ("OpenAI:gpt", "Write openai:gpt"),
        ("llama3.2:3b", "such as ollama:llama3.2:3b"),
        ("anthropic/claude", "openai:<id>"),
        ("gemini:gemini-3.8-flash", "Write gemini-3.8-flash"),
        ("ollama", "after ollama:"),
        ("ollama:", "after ollama:"),
        ("openai:gpt", "Set OPENAI_BASE_URL"),
    ],
)
def test_a_wrong_name_stops_the_start(monkeypatch, variable, name, advice):
    monkeypatch.setenv(variable, name)
    with pytest.raises(SettingsError, match=f"^{variable}: .*{advice}"):
        Settings.load()


@pytest.mark.parametrize(
    "name",
    [
        "gemini-3.8-flash",
        "models/gemini-3.8-flash",
        "tunedModels/mine-1",
        "publishers/google/models/gemini-3.8-flash@001",
        "projects/p/locations/global/endpoints/12",
    ],
)
def test_geminis_names_stand(name):
    assert Settings(model=name).search_backend == "google"
    assert AgentSettings(default_model=name).default_model == name


def test_vertex_takes_a_publishers_name_but_not_ollamas():
    for name in ("google/gemini-3.8-flash", "openai/gpt-oss-20b-maas"):
        assert Settings(model=name, use_vertex=True).uses_gemini
    with pytest.raises(ValueError, match="Write ollama:"):
        Settings(model="ollama/llama3.2", use_vertex=True)


def test_config_refuses_a_wrong_name_and_stores_a_right_one():
    wrong = footnote("config", "set", "all", "allowed_models=ollama/llama3.2")
    assert wrong.returncode != 0
    assert "Write ollama:llama3.2" in wrong.stderr
    assert "Note" not in footnote("config", "set", "all", "default_model=ollama:a/b:3b").stdout
    assert "ollama:a/b:3b" in footnote("config").stdout


def test_a_stored_name_that_is_wrong_opens_but_is_never_called():
    with pytest.raises(SettingsError, match="after ollama:"):
        Backends().model(AgentSettings(default_model="ollama").default_model)


def test_other_programs_variables_do_not_stop_gemini():
    assert Settings(model="gemini-3.8-flash", openai_url="?", ollama_host="ftp://x").uses_gemini


@pytest.mark.parametrize(
    ("host", "url"),
    [
        ("", "http://127.0.0.1:11434"),
        ("0.0.0.0", "http://127.0.0.1:11434"),
        (":5000", "http://127.0.0.1:5000"),
        ("box", "http://box:11434"),
        ("http://box", "http://box:80"),
        ("https://box/ollama/", "https://box:443/ollama"),
        ("::1", "http://[::1]:11434"),
        (' "[::1]:5000" ', "http://[::1]:5000"),
    ],
)
def test_ollama_host_is_read_as_ollama_reads_it(host, url):
    assert Settings(ollama_host=host).server_of("ollama:a").base_url == f"{url}/v1"


@pytest.mark.parametrize("host", ["ftp://box", "box:port", "box:99999", "[::1"])
def test_a_wrong_ollama_host_stops_the_start(host):
    with pytest.raises(ValueError, match="OLLAMA_HOST"):
        Settings(model="ollama:a", ollama_host=host)


@pytest.mark.parametrize(
    ("name", "settings", "is_guided"),
    [
        ("ollama:smollm2:135m", {}, True),
        ("ollama:llama3.2:1b-instruct-q4_K_M", {}, True),
        ("openai:Qwen/Qwen2.5-1.5B-Instruct", {"openai_url": "http://localhost/v1"}, True),
        ("openai:gemma-2b.gguf", {"openai_url": "http://localhost/v1"}, True),
        ("openai:Qwen/Qwen2.5-7B-Instruct-1M", {"openai_url": "http://localhost/v1"}, False),
        ("openai:a-1b", {"openai_url": REMOTE}, False),
        ("ollama:llama3.2:3b", {}, False),
        ("ollama:llama3.1:405b", {}, False),
        ("ollama:gemma3:12b", {}, False),
        ("ollama:granite-8x1b", {}, False),
        ("ollama:llama3.2", {}, False),
        ("ollama:llama3.2", {"guided": True}, True),
        ("ollama:smollm2:135m", {"guided": False}, False),
        ("gemini-3.8-flash", {"guided": True}, False),
    ],
)
def test_code_leads_a_small_model(name, settings, is_guided):
    profile = Settings(context_tokens=32768, **settings).profile_of(name)
    assert (profile.guided, profile.room(10_000)) == (is_guided, 6000 if is_guided else 10_000)


def test_google_search_is_the_default_only_with_gemini():
    assert Settings(model="ollama:a", gemini_key="key").search_backend == "off"
    with pytest.raises(ValueError, match="google needs Gemini"):
        Settings(model="ollama:a", search="google")


@pytest.mark.parametrize(
    ("name", "settings", "cost"),
    [
        ("ollama:a", {}, 0),
        ("ollama:a", {"ollama_host": "gpu.example.org"}, 0),
        ("ollama:a:120b-cloud", {}, None),
        ("ollama:a", {"ollama_host": "https://ollama.com"}, None),
        ("openai:a", {"openai_url": "http://localhost:8080/v1"}, 0),
        ("openai:a", {"openai_url": "http://192.168.1.5/v1"}, 0),
        ("openai:a", {"openai_url": REMOTE}, None),
        ("openai:gemini-3.8-flash", {"openai_url": REMOTE}, None),
        ("openai:a", {"openai_url": REMOTE, "prices": "openai:b=9/9, openai:a=0.5/2"}, 4.5),
        ("openai:a", {"openai_url": "http://localhost/v1", "prices": "openai:a=1/1"}, 3),
    ],
)
def test_a_local_model_is_free_and_an_unknown_price_is_not(name, settings, cost):
    tokens = Tokens(1_000_000, 1_000_000, 1_000_000)
    assert token_cost(name, tokens, date(2027, 1, 1), Settings(**settings)) == cost


@pytest.mark.parametrize("prices", ["openai:a=1", "openai:a=-1/2", "ollama:=1/2", "a=nan/1"])
def test_a_wrong_price_stops_the_start(monkeypatch, prices):
    monkeypatch.setenv("FOOTNOTE_PRICES", prices)
    with pytest.raises(SettingsError, match="FOOTNOTE_PRICES"):
        Settings.load()


class Greeting(Response):
    seconds: float = 0


@agent("greet", timeout_seconds=30)
async def greet(request: Schema, ctx: Context) -> Greeting:
    await ctx.model.generate(ctx.model.request("Hello."))
    return Greeting(seconds=ctx.deadline.remaining)


@agent("delegate", timeout_seconds=30)
async def delegate(request: Schema, ctx: Context) -> Greeting:
    return await ctx.call(greet, request)


@pytest.mark.parametrize(
    ("name", "prices", "cost", "is_slow"),
    [
        ("ollama:a", "", 0, True),
        ("ollama:a", "ollama:a=1000/5000", 0.2, True),
        ("ollama:a:cloud", "", None, False),
    ],
)
async def test_a_run_is_priced_and_timed_by_its_server(gemini, name, prices, cost, is_slow):
    gemini.enqueue(completion("Hi."))
    backends = Backends(Settings(model=name, ollama_host=gemini.url, prices=prices))
    answer = await Runner(backends, log=lambda _: None).run(delegate, {})
    await backends.close()
    assert (answer.usage.model, answer.usage.estimated_cost_usd) == (name, cost)
    assert (answer.seconds > 30, answer.warnings) == (is_slow, [])


def test_a_deployment_keeps_the_key_secret_and_needs_none_for_gemini():
    env = {"FOOTNOTE_MODEL": "openai:a", "OPENAI_BASE_URL": REMOTE}
    options = Options(secrets=("OPENAI_API_KEY",), env=env)
    assert set(options.secrets_in_use) == {"OPENAI_API_KEY", "FOOTNOTE_MAIL_KEY"}
    for function in all_functions():
        assert ("OPENAI_API_KEY" in function.secrets) == function.deployment.uses_model
    with pytest.raises(ValueError, match="is a secret"):
        Options(env={"OPENAI_API_KEY": "hush"})
    with pytest.raises(ValueError, match="Set OLLAMA_HOST"):
        Options(env={"FOOTNOTE_MODEL": "ollama:a"})
