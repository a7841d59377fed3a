"""check-citations: the choice of judge, what a ruling can change, and every way in."""

import asyncio
import json
import subprocess
import sys
import threading

import httpx2
import huggingface_hub
import pytest
from click.testing import CliRunner

from footnote.errors import Code, FootnoteError
from footnote.evidence.check import Checker
from footnote.evidence.check.judges import choice, entailment, language_model
from footnote.evidence.sources import Source
from footnote.model import deberta
from footnote.model.port import Message, Reply, Tokens
from footnote.settings import Settings
from footnote.settings.model_profile import EMBEDDED
from footnote_agents import Footnote
from footnote_agents.citations.check import check_citations
from footnote_agents.cli import main
from footnote_agents.web.app import web_app

FARES = "Fares rose 4% in March 2036."
BUSES = "The depot has 12 electric buses."
REPORT = f"{FARES} The city approved the tram line."
REPEATED = "Fares rose 4% in March 2036 [1]."
REWORDED = "Fares increased by 4% in March 2036 [1]."
CONTRADICTED = "The city did not approve the tram line [1]."
FAULTY = "Fares rose 40% in March 2036 [1]."


def body(*sentences, **fields):
    return {"text": " ".join(sentences), "sources": [{"text": REPORT}, {"text": BUSES}], **fields}


def rulings(*verdicts):
    listed = [{"id": n, "reason": "Why.", "verdict": v} for n, v in enumerate(verdicts, 1)]
    return {"rulings": listed}


def verdicts(response):
    return [claim.verdict for claim in response.claims]


def kinds(claim):
    return [problem.kind for problem in claim.problem_details]


@pytest.fixture
def check(runner):
    return lambda *sentences, **fields: runner.run(check_citations, body(*sentences, **fields))


@pytest.fixture
def not_installed(monkeypatch):
    monkeypatch.setattr(entailment, "is_installed", lambda: False)


@pytest.mark.parametrize("fields", [{}, {"judge": None}, {"judge": False}], ids=str)
async def test_the_local_judge_is_the_default(check, model, local_judge, fields):
    response = await check(REPEATED, REWORDED, **fields)
    assert verdicts(response) == ["supported", "supported"]
    assert [claim.judge for claim in response.claims] == [None, local_judge]
    assert (response.judge, response.warnings, model.requests) == (local_judge, [], [])


async def test_true_asks_only_the_language_model_even_about_a_repeat(check, model, monkeypatch):
    monkeypatch.delattr(entailment, "rulings")
    model.script(rulings("doubtful", "supported"))
    response = await check(REPEATED, REWORDED, judge=True)
    assert (verdicts(response), response.judge) == (["doubtful", "supported"], model.name)


async def test_without_the_local_judge_the_language_model_rules(check, model, not_installed):
    model.script(rulings("supported"))
    response = await check(REPEATED, REWORDED, FAULTY)
    assert verdicts(response) == ["supported", "supported", "unsupported"]
    assert response.judge == model.name
    assert [row["claim"] for row in json.loads(model.requests[0].messages[0].text)] == [REWORDED]


async def test_false_never_asks_the_language_model(check, model, not_installed):
    response = await check(REPEATED, REWORDED, judge=False)
    assert (verdicts(response), response.judge) == (["supported", "doubtful"], None)
    assert (kinds(response.claims[1]), model.requests) == (["unjudged"], [])
    assert "not installed" in response.warnings[0]


async def test_claims_that_need_no_judge_get_none(check, model, not_installed):
    response = await check(REPEATED, FAULTY)
    assert (response.judge, response.warnings, model.requests) == (None, [], [])


async def test_a_failed_download_sends_nothing_to_the_model(check, model, monkeypatch):
    def refuse(*arguments, **options):
        raise ConnectionError

    monkeypatch.setattr(huggingface_hub, "snapshot_download", refuse)
    monkeypatch.setenv("FOOTNOTE_ENTAILMENT_MODEL", "invented/judge")
    response = await check(REPEATED, REWORDED)
    assert (verdicts(response), model.requests) == (["supported", "doubtful"], [])
    assert "could not be downloaded" in response.warnings[0]


async def test_past_the_local_judges_limit_claims_are_doubtful(check, local_judge, monkeypatch):
    monkeypatch.setattr(entailment, "MAX_CLAIMS", 1)
    response = await check(REWORDED, REWORDED)
    assert verdicts(response) == ["supported", "doubtful"]
    assert "at most" in response.warnings[0]


async def test_the_models_limit_refuses_only_when_it_was_asked_for(
    check, model, not_installed, monkeypatch
):
    monkeypatch.setattr(language_model, "MAX_CLAIMS", 1)
    model.script(rulings("supported", "supported"))
    response = await check(REWORDED, REWORDED)
    assert verdicts(response) == ["supported", "doubtful"]
    assert "at most" in response.warnings[0]
    with pytest.raises(FootnoteError) as refused:
        await check(REWORDED, REWORDED, judge=True)
    assert refused.value.code is Code.TOO_LARGE


async def test_a_bad_key_fails_only_a_judge_that_was_asked_for(check, model, not_installed):
    model.script(*[FootnoteError(Code.INVALID_API_KEY, "The key is not valid.")] * 2)
    response = await check(REPEATED, REWORDED)
    assert (verdicts(response), response.judge) == (["supported", "doubtful"], None)
    assert "The key is not valid." in response.warnings[0]
    with pytest.raises(FootnoteError, match="key is not valid"):
        await check(REWORDED, judge=True)


async def test_a_weak_model_is_not_asked(check, model, not_installed):
    model.profile = EMBEDDED
    response = await check(REWORDED)
    assert (verdicts(response), model.requests) == (["doubtful"], [])
    assert "too weak" in response.warnings[0]
    with pytest.raises(FootnoteError, match="too weak"):
        await check(REWORDED, judge=True)


async def test_a_small_served_model_judges_only_when_asked_for(check, model, not_installed):
    model.profile = Settings().profile_of("ollama:smollm2:1.7b")
    assert (verdicts(await check(REWORDED)), model.requests) == (["doubtful"], [])
    model.script(rulings("supported"))
    assert verdicts(await check(REWORDED, judge=True)) == ["supported"]


def client(runner):
    return httpx2.AsyncClient(
        transport=httpx2.ASGITransport(web_app(runner)),
        base_url="http://localhost/api/agents/",
        headers={"Authorization": "Bearer key-alice"},
    )


async def test_a_spent_cap_leaves_reworded_claims_doubtful(make_runner, model, not_installed):
    runner = make_runner(api_keys="alice:key-alice", quota="daily_usd=1")
    model.name = "gemini-3.8-flash"
    model.script(Reply(Message.model(json.dumps(rulings("supported"))), Tokens(input=2_000_000)))
    async with client(runner) as http:
        first = (await http.post("check-citations", json=body(REWORDED))).json()
        second = (await http.post("check-citations", json=body(REPEATED, REWORDED))).json()
    assert (first["supported"], len(model.requests)) == (True, 1)
    assert [claim["verdict"] for claim in second["claims"]] == ["supported", "doubtful"]
    assert "could not judge" in second["warnings"][0]


async def test_a_judge_that_runs_out_of_time_loses_no_other_verdict(check, monkeypatch):
    released = threading.Event()

    def stuck(cases, warn):
        released.wait()
        yield from ()

    monkeypatch.setattr(entailment, "rulings", stuck)
    monkeypatch.setattr(choice, "_SHARE_OF_TIME", 0.0001)
    try:
        response = await check(REPEATED, REWORDED, FAULTY)
    finally:
        released.set()
    assert verdicts(response) == ["supported", "doubtful", "unsupported"]
    assert "ran out of time" in response.warnings[0]


async def test_a_judge_never_clears_a_provable_fault_and_cannot_skip(check, model):
    model.script(rulings("supported", "supported", "supported"))
    response = await check(FAULTY, REWORDED, "Fares rose 4% [3].", judge=True)
    assert verdicts(response) == ["unsupported", "supported", "unsupported"]
    assert [claim.judge for claim in response.claims] == [None, model.name, None]

    model.script(rulings("supported"))
    response = await check(REWORDED, REWORDED, judge=True)
    assert verdicts(response) == ["supported", "doubtful"]
    assert "left out 1 of 2" in response.warnings[0]


async def test_a_contradiction_is_labelled_as_the_judges_ruling(check, local_judge):
    [claim] = (await check("The city rejected the tram line [1].")).claims
    assert (claim.verdict, claim.judge) == ("unsupported", local_judge)
    assert not any(problem.provable for problem in claim.problem_details)
    assert kinds(claim)[-1] == "meaning"
    assert claim.problems[-1].startswith("The judge found this unsupported")


async def test_the_local_judge_loads_once(check, local_judge, monkeypatch):
    loads, load = [], deberta.Deberta
    monkeypatch.setattr(entailment, "_loaded", {})
    monkeypatch.setattr(deberta, "Deberta", lambda folder: loads.append(folder) or load(folder))
    await check(REPEATED)
    assert loads == []
    await check(REWORDED)
    await check(CONTRADICTED)
    Checker([Source(REPORT, "Report")]).check_text(REWORDED)
    assert len(loads) == 1


@pytest.mark.parametrize(
    "sentence",
    [
        FAULTY,
        "Fares [1] rose 40% in March 2036.",
        "**Fares** _rose_ [1] **40%** in March 2036.",
        "- 🚌 `Fares` rose 40% in March 2036.[1]",
    ],
)
async def test_a_problem_points_at_the_words_in_the_claim_and_the_source(check, sentence):
    [claim] = (await check(sentence)).claims
    [problem] = claim.problem_details
    assert (problem.kind, problem.provable, problem.source) == ("figure", True, 1)
    assert claim.problems == [problem.message]
    assert claim.text[problem.claim_span.start : problem.claim_span.end] == "40%"
    assert REPORT[problem.source_span.start : problem.source_span.end] == "4%"


async def test_each_quote_belongs_to_its_own_source(check, not_installed):
    [claim] = (await check(f"{FARES[:-1]}, and {BUSES.lower()}[1][2]", judge=False)).claims
    assert {quote.source: quote.text for quote in claim.quotes} == {1: FARES, 2: BUSES}
    for quote in claim.quotes:
        assert (REPORT, BUSES)[quote.source - 1][quote.span.start : quote.span.end] == quote.text
    assert claim.quote == claim.quotes[0].text


@pytest.mark.parametrize("text", [" \n", "x" * 500_001], ids=["blank", "long"])
async def test_bad_text_is_refused(check, text):
    with pytest.raises(FootnoteError, match="text: "):
        await check(text)


@pytest.fixture
def arguments(tmp_path):
    def write(text):
        for name, content in {"post.md": text, "report.txt": REPORT, "depot.txt": BUSES}.items():
            (tmp_path / name).write_text(content, encoding="utf-8")
        sources = [f"--source={tmp_path / name}" for name in ("report.txt", "depot.txt")]
        return ["check", str(tmp_path / "post.md"), *sources]

    return write


def test_every_way_in_gives_the_same_verdicts(arguments, make_runner, local_judge):
    request = body(REPEATED, REWORDED, CONTRADICTED, FAULTY, "The mayor likes trams [1]. Thanks.")
    printed = CliRunner().invoke(main, [*arguments(request["text"]), "--json"]).stdout

    async def over_http():
        async with client(make_runner(api_keys="alice:key-alice")) as http:
            return (await http.post("check-citations", json=request)).json()

    checker = Checker([Source(REPORT, ""), Source(BUSES, "")])
    expected = [(claim.verdict, claim.judge) for claim in checker.check_text(request["text"])]
    assert {verdict for verdict, _ in expected} >= {"supported", "unsupported", "uncited"}
    library = Footnote().run_sync(check_citations, request).model_dump()
    for response in (json.loads(printed), asyncio.run(over_http()), library):
        assert [(claim["verdict"], claim.get("judge")) for claim in response["claims"]] == expected
        assert response["judge"] == local_judge


@pytest.mark.parametrize(
    ("flags", "installed", "calls"),
    [([], True, 0), (["--judge"], True, 1), ([], False, 1), (["--no-judge"], False, 0)],
)
def test_the_commands_flags_choose_the_judge(
    arguments, gemini, local_judge, monkeypatch, flags, installed, calls
):
    monkeypatch.setattr(entailment, "is_installed", lambda: installed)
    gemini.respond = lambda request: rulings("supported")
    result = CliRunner().invoke(main, [*arguments(REWORDED), *flags])
    assert len(gemini.requests) == calls
    assert ("judged by gemini" in result.stdout) == bool(calls)
    is_local = installed and not calls
    assert (f"judged by {local_judge}" in result.stdout) == is_local
    assert ("Judging the reworded claims" in result.stderr) == is_local


@pytest.mark.parametrize(
    ("text", "flags", "status", "shown"),
    [
        (REPEATED, [], 0, "[1] report.txt"),
        (f"{BUSES}[1][2]", [], 0, f"Evidence in [2]: “{BUSES}”"),
        (f"\n\n{FAULTY}", [], 1, "post.md:3: unsupported"),
        (REWORDED, [], 0, "1 doubtful"),
        (REWORDED, ["--strict"], 1, "1 doubtful"),
        ("", [], 2, "is empty"),
        (REPEATED, ["--source", "absent.txt"], 2, "absent.txt"),
    ],
)
def test_the_commands_exit_status(arguments, not_installed, text, flags, status, shown):
    result = CliRunner().invoke(main, [*arguments(text), "--no-judge", *flags])
    assert result.exit_code == status
    assert shown in result.output


def test_the_command_loads_no_model_for_claims_that_need_no_judge(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "footnote_agents.cli"]
    done = subprocess.run(
        [*command, *arguments(REPEATED), "--json"], capture_output=True, text=True
    )
    assert json.loads(done.stdout)["supported"] is True
    for library in ("google.genai", "mistralrs", *entailment._LIBRARIES):
        assert library not in done.stderr
