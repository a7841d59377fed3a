import asyncio
import json
import re
import threading

import pytest

from footnote.errors import Code, FootnoteError
from footnote.settings.model_profile import EMBEDDED, Profile
from footnote_agents.cli import probes
from tests.support import gemini as answers
from tests.support.web import Site

ABILITIES = ["System", "Schema", "Tools", "Stream", "Thinking", "Search"]


def ability_of(request):
    signs = [
        request.system,
        request.schema,
        request.has_functions,
        request.streamed,
        request.thinking == "high",
        request.searches,
    ]
    (ability,) = [name for name, sign in zip(ABILITIES, signs, strict=True) if sign]
    return ability


def able(request):
    if ability_of(request) == "Tools":
        code = re.search(r'"code\\?": ?\\?"(\d+)', json.dumps(request.body))
        return code[1] if code else answers.function_calls(("get_locker_code", {"locker": 7}))
    return {
        "System": request.system,
        "Schema": {"shade": "blue"},
        "Thinking": "397",
        "Stream": answers.stream("1, ", "2"),
        "Search": answers.grounded([("It rains.", "weather.example")]),
    }[ability_of(request)]


def able_but(ability, answer):
    return lambda request: answer if ability_of(request) == ability else able(request)


def states(result):
    lines = result.stdout.partition("Live calls\n")[2].partition("\n\n")[0].splitlines()
    return {line.split()[1]: line.split()[0] for line in lines}


@pytest.fixture(params=["generate", "interactions"])
def doctor(request, cli, gemini, tmp_path, monkeypatch):
    monkeypatch.setenv("FOOTNOTE_GEMINI_API", request.param)
    monkeypatch.setenv("FOOTNOTE_STORE", f"sqlite:{tmp_path}/store")
    gemini.respond = able
    return lambda **variables: cli("doctor", "--live", **variables)


def test_all_is_tried_side_by_side_and_the_cost_is_shown_and_recorded(doctor, gemini, cli):
    together = threading.Barrier(len(ABILITIES), timeout=20)
    gemini.enqueue(*[lambda request: (together.wait(), able(request))[1]] * len(ABILITIES))
    result = doctor(FOOTNOTE_MODEL="gemini-4-hydrogen")
    assert (result.exit_code, states(result)) == (0, dict.fromkeys(ABILITIES, "ok"))
    assert "7 calls, 875 tokens, 1 searches, about $0.0164" in result.stdout
    assert "doctor" in cli("usage").stdout


@pytest.mark.parametrize(
    ("ability", "answer", "state"),
    [
        ("System", "I don't know.", "fix"),
        ("Schema", "Blue.", "fix"),
        ("Thinking", answers.text("397", usage={"promptTokenCount": 9}), "note"),
        ("Thinking", answers.error(400), "fix"),
        ("Tools", "It is 1234.", "fix"),
        ("Tools", answers.function_calls(("get_locker_code", {"locker": 7})), "fix"),
        ("Stream", "1, 2", "note"),
        ("Stream", answers.cut_stream("1, "), "fix"),
        ("Search", "It rains.", "fix"),
    ],
)
def test_an_answer_must_show_the_ability(doctor, gemini, ability, answer, state):
    gemini.respond = able_but(ability, answer)
    result = doctor()
    assert states(result) == dict.fromkeys(ABILITIES, "ok") | {ability: state}
    assert result.exit_code == (state == "fix")


def test_a_bad_key_is_said_once(doctor, gemini):
    gemini.respond = lambda _: answers.bad_key()
    result = doctor()
    assert (result.exit_code, states(result)) == (1, {"Calls": "fix"})
    assert result.stdout.count("API key not valid.") == 1


def test_a_key_without_search_passes_once_search_is_off(doctor, gemini):
    gemini.respond = able_but("Search", answers.search_not_offered())
    result = doctor()
    assert (result.exit_code, states(result)["Search"]) == (1, "fix")
    assert re.search("free keys have none.*Scripted failure.*FOOTNOTE_SEARCH=off", result.stdout)
    result = doctor(FOOTNOTE_SEARCH="off")
    assert (result.exit_code, list(states(result))) == (0, ABILITIES[:-1])


def test_a_hung_call_does_not_hide_the_rest(doctor, gemini, monkeypatch):
    monkeypatch.setattr(probes, "PROBE_SECONDS", 3)
    doctor()  # Loads the SDK, which must not use up those seconds.
    gemini.respond = able_but("Schema", answers.hang())
    result = doctor()
    assert states(result) == dict.fromkeys(ABILITIES, "ok") | {"Schema": "fix"}
    assert "did not answer a tiny request within 3 seconds" in result.stdout
    assert "ask for less" not in result.stdout


async def test_a_hung_slow_server_is_waited_for_once(make_runner, model, monkeypatch):
    monkeypatch.setattr(probes, "SLOW_PROBE_SECONDS", 0.2)
    model.profile = Profile(slow=True)
    model.generate = lambda request: asyncio.Event().wait()
    examined = await make_runner().run(probes.examine_live, {})
    assert [(one.ability, one.code) for one in examined.outcomes] == [("Calls", Code.TIMEOUT)]
    assert examined.usage.model_calls == 1


@pytest.mark.parametrize("backend", ["brave", "searxng"])
def test_a_search_engine_is_tried_in_place_of_google(doctor, gemini, backend):
    with Site() as site:
        site.search(backend)
        result = doctor(
            FOOTNOTE_SEARCH=backend,
            BRAVE_API_KEY="invented-key",
            **{f"FOOTNOTE_{backend.upper()}_URL": site.url},
        )
    assert (len(site.visits), result.exit_code) == (1, 1)
    assert "found nothing" in result.stdout
    assert not any(request.searches for request in gemini.requests)


async def test_a_slow_model_that_cannot_load_is_asked_once(make_runner, model):
    model.profile = EMBEDDED
    model.script(FootnoteError(Code.MODEL_NOT_FOUND, "No weights."))
    examined = await make_runner(search="off").run(probes.examine_live, {})
    assert [(one.ability, one.text) for one in examined.outcomes] == [("Calls", "No weights.")]
    assert examined.usage.model_calls == 1


@pytest.mark.parametrize(("guided", "state"), [(True, "note"), (False, "fix")])
async def test_only_a_model_that_steers_needs_tools(make_runner, model, guided, state):
    model.profile = Profile(guided=guided, slow=True)
    refusal = FootnoteError(Code.UNKNOWN, "It does not support tools.")
    model.script("Hello.", "{}", refusal, "Hello.", "Hello.")
    examined = await make_runner(search="off").run(probes.examine_live, {})
    (tools,) = [one for one in examined.outcomes if one.ability == "Tools"]
    assert (tools.state, tools.text) == (state, refusal.message)
