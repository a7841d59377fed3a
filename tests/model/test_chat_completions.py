"""What the Chat Completions adapter sends, and what it makes of the ways that servers differ."""

import json
from dataclasses import replace
from itertools import pairwise

import pytest
from hypothesis import given
from hypothesis import strategies as st
from pydantic import BaseModel

from footnote.errors import Code, FootnoteError
from footnote.model.chat_completions import wire
from footnote.model.chat_completions.response import ReplyBuilder
from footnote.model.failures import Blocked, EmptyAnswer, MalformedAnswer, StreamCut, Truncated
from footnote.model.json_schema import schema_of
from footnote.model.port import (
    CodeResult,
    File,
    Message,
    ModelRequest,
    Part,
    Search,
    Tokens,
    Tool,
    ToolCall,
    ToolResult,
)
from tests.documents.builders import pdf
from tests.support.completions import DONE, call, completion, event, refusal
from tests.support.gemini import Response, reset

KEY = "hush-0123456789"
HELLO = ModelRequest([Message.user("Hello.")])


class Stop(BaseModel):
    name: str
    note: str | None = None


class Route(BaseModel):
    stops: list[Stop]


class Fares(BaseModel):
    by_zone: dict[str, int]


@pytest.fixture
def server(gemini, monkeypatch):
    monkeypatch.setenv("OPENAI_BASE_URL", f"{gemini.url}/v1/")
    monkeypatch.setenv("OPENAI_API_KEY", KEY)
    monkeypatch.setenv("OLLAMA_HOST", gemini.url.removeprefix("http://"))
    return gemini


@pytest.fixture
def own(server, open_model):
    return open_model("openai:org/model:8b")


async def test_the_key_goes_to_its_own_server_and_never_to_ollama(server, own, open_model, ask):
    server.respond = completion("Hi.")
    await ask(own, replace(HELLO, system="Be brief."))
    await ask(open_model("ollama:llama3.2"), HELLO)
    first, second = server.requests
    assert first.headers["authorization"] == f"Bearer {KEY}"
    assert first.body["model"] == "org/model:8b"
    assert first.body["messages"] == [
        {"role": "system", "content": "Be brief."},
        {"role": "user", "content": "Hello."},
    ]
    assert KEY not in repr(second)


async def test_only_a_guided_model_is_given_a_temperature(server, open_model):
    server.respond = completion("Hi.")
    for name in ("ollama:llama3.2:1b", "ollama:llama3.2:3b"):
        await open_model(name).generate(HELLO)
    assert [sent.body.get("temperature") for sent in server.requests] == [0.15, None]


async def test_text_for_a_local_server_passes_no_proxy(server, open_model, monkeypatch):
    for name in ("NO_PROXY", "no_proxy"):
        monkeypatch.delenv(name)
    monkeypatch.setenv("http_proxy", "http://127.0.0.1:9")
    server.enqueue(completion("Hi."))
    assert (await open_model("ollama:llama3.2").generate(HELLO)).text == "Hi."


async def test_a_schema_is_strict_where_it_can_be(server, own):
    server.respond = completion("{}")
    for shape in (Route, Fares):
        await own.generate(replace(HELLO, schema=schema_of(shape)))
    route, fares = (sent.body["response_format"]["json_schema"] for sent in server.requests)
    stop = route["schema"]["properties"]["stops"]["items"]
    assert (route["strict"], fares["strict"]) == (True, False)
    assert (stop["required"], stop["additionalProperties"]) == (["name", "note"], False)
    assert '"stops"' in server.requests[0].body["messages"][0]["content"]


async def test_a_field_that_is_refused_by_name_is_respelt_from_then_on(server, own):
    words = "Unsupported parameter: 'max_tokens'. Use 'max_completion_tokens' instead."
    server.enqueue(refusal(400, words), completion("Hi."), refusal(400, words))
    capped = replace(HELLO, max_output_tokens=9)
    assert (await own.generate(capped)).text == "Hi."
    with pytest.raises(FootnoteError, match="Unsupported parameter"):
        await own.generate(capped)
    assert [sent.body.get("max_completion_tokens") for sent in server.requests] == [None, 9, 9]
    assert "max_tokens" not in server.requests[1].body


async def test_a_history_that_gemini_wrote_is_sent_in_good_order(server, own):
    def asks(name):
        return Part(call=ToolCall(name=name, arguments={"n": 1}), signature=b"signed")

    def gives(name, output):
        return Part(result=ToolResult(name=name, output={"v": output}))

    ran = [Part(code="print(2)"), Part(code_result=CodeResult(ok=True, output="2"))]
    history = [
        Message.user("One."),
        Message(role="model", parts=[Part(text="Hmm.", thought=True), Part(native={"a": 1})]),
        Message.user("Two."),
        Message(role="model", parts=[*ran, asks("a"), asks("b"), asks("a"), asks("c")]),
        Message(role="user", parts=[gives("b", 2), gives("a", 1), gives("a", 3), Part(text="On.")]),
    ]
    server.enqueue(completion("Done."))
    await own.generate(ModelRequest(history, tools=[Tool("a", "Does a.", {"type": "object"})]))
    user, model, *results, last = server.requests[0].body["messages"]
    answers = {result["tool_call_id"]: json.loads(result["content"]) for result in results}
    assert [answers[made["id"]].get("v") for made in model["tool_calls"]] == [1, 2, 3, None]
    assert (user["content"], last["content"]) == ("One.\n\nTwo.", "On.")
    assert "print(2)" in model["content"]


async def test_a_call_goes_back_under_the_id_that_the_server_gave(server, own, ask):
    made = [call("a", '{"n": 1}', "call_x", 0), call("a", {"n": 2}, "call_y", 1)]
    server.enqueue(completion(tool_calls=made), completion("Done."))
    asked = (await ask(own, HELLO)).message
    results = [ToolResult(name="a", output=one.arguments, id=one.id) for one in asked.calls[::-1]]
    answered = Message(role="user", parts=[Part(result=result) for result in results])
    await ask(own, ModelRequest([*HELLO.messages, asked, answered]))
    sent = [
        (one["tool_call_id"], one["content"]) for one in server.requests[1].body["messages"][2:]
    ]
    assert sent == [("call_y", '{"n": 2}'), ("call_x", '{"n": 1}')]


@pytest.mark.parametrize(
    "pieces",
    [
        [call("a", '{"n"', "x", 0), call("b", "", "y", 1), call(None, ": 1}", index=0)],
        [call("a", '{"n"', "x", 0), call("a", ": 1}", "x", 0), call("b", "{}", "y", 0)],
        [call("a", '{"n"'), call(None, ": 1}"), call("b", None)],
    ],
    ids=["interleaved", "all-numbered-0", "no-id-or-number"],
)
async def test_streamed_fragments_make_whole_calls(server, own, pieces):
    server.enqueue(Response(chunks=(*(event(tool_calls=[piece]) for piece in pieces), DONE)))
    (reply,) = [one async for one in own.stream(HELLO)]
    calls = reply.message.calls
    assert [(one.name, one.arguments) for one in calls] == [("a", {"n": 1}), ("b", {})]
    assert len({one.id for one in calls}) == 2


async def test_an_image_is_sent_as_it_is_and_a_pdf_as_text(server, own):
    files = [
        File(media_type="image/png", data=b"png"),
        File(media_type="application/pdf", data=pdf(["The night bus carried 900 riders."])),
    ]
    server.enqueue(completion("Seen."))
    await own.generate(ModelRequest([Message(role="user", parts=[Part(file=f) for f in files])]))
    image, document = server.requests[0].body["messages"][0]["content"]
    assert image["image_url"]["url"] == "data:image/png;base64,cG5n"
    assert "900 riders" in document["text"]


@pytest.mark.parametrize("field", ["reasoning", "reasoning_content"])
async def test_reasoning_stays_out_of_the_answer(server, own, ask, field):
    usage = {"prompt_tokens": 9, "completion_tokens": 7}
    usage["completion_tokens_details"] = {"reasoning_tokens": 5}
    server.respond = completion("Hi.", usage=usage, **{field: "Hmm."})
    reply = await ask(own, HELLO)
    assert (reply.message.parts, reply.tokens) == ([Part(text="Hi.")], Tokens(9, 2, 5))
    shown = await ask(own, replace(HELLO, include_thoughts=True))
    assert shown.message.parts == [Part(text="Hmm.", thought=True), Part(text="Hi.")]


@given(st.sets(st.integers(0, 60)), st.sampled_from(["", "\n<think>Is a < b?</think>\n\n"]))
def test_think_tags_are_removed_wherever_the_stream_is_split(cuts, thought):
    answer = "<b>Write <think> and </think>.</b>"
    text, bounds = thought + answer, [0, *sorted(cuts), None]
    reply = ReplyBuilder(1, include_thoughts=False)
    deltas = []
    for start, end in pairwise(bounds):
        deltas += reply.add(wire.Completion(**event("stop", content=text[start:end])))
    assert "".join(delta.text for delta in deltas + reply.flush()) == answer
    assert reply.finish().text == answer


async def test_usage_is_estimated_when_the_server_gives_none(server, own, ask):
    server.enqueue(completion("word " * 50, usage=None))
    tokens = (await ask(own, ModelRequest([Message.user("word " * 200)]))).tokens
    assert (tokens.input, tokens.output) == (pytest.approx(200, rel=0.1), 50)


@pytest.mark.parametrize(
    ("answer", "failure"),
    [
        (completion("Half", finish="length"), Truncated),
        (completion("Half", finish="content_filter"), Blocked),
        (completion(refusal="I can't help."), Blocked),
        (completion("Half", finish="abort"), StreamCut),
        (completion("<think>Only this.</think> "), EmptyAnswer),
        (completion(tool_calls=[call("a", '{"n":', "x")]), MalformedAnswer),
    ],
)
async def test_an_answer_that_falls_short_is_an_error(server, own, ask, answer, failure):
    server.enqueue(answer)
    with pytest.raises(failure) as raised:
        await ask(own, HELLO)
    assert raised.value.tokens == Tokens(100, 20)


@pytest.mark.parametrize("drop", [True, False])
async def test_a_stream_with_no_end_is_cut(server, own, drop):
    server.enqueue(Response(chunks=(event(content="Half"),), drop=drop))
    with pytest.raises(StreamCut):
        [one async for one in own.stream(HELLO)]


@pytest.mark.parametrize(
    ("status", "fields", "code", "retryable"),
    [
        (401, {}, Code.INVALID_API_KEY, False),
        (404, {}, Code.MODEL_NOT_FOUND, False),
        (429, {}, Code.RATE_LIMIT, True),
        (429, {"code": "insufficient_quota"}, Code.RATE_LIMIT, False),
        (400, {"code": "context_length_exceeded"}, Code.TOO_LARGE, False),
        (400, {"code": "content_filter"}, Code.BLOCKED, False),
        (400, {}, Code.UNKNOWN, False),
        (307, {}, Code.UNKNOWN, False),
        (503, {}, Code.UNAVAILABLE, True),
        (504, {}, Code.TIMEOUT, True),
        (200, {"code": 429}, Code.RATE_LIMIT, True),
    ],
)
async def test_a_refusal_keeps_its_words_but_no_key(
    server, own, ask, status, fields, code, retryable
):
    server.enqueue(refusal(status, f"No, {KEY} and sk-ab***wxyz, not today.", **fields))
    with pytest.raises(FootnoteError, match=r"No, \[key\] and \[key\], not today") as raised:
        await ask(own, HELLO)
    assert (raised.value.code, raised.value.retryable) == (code, retryable)


async def test_the_wait_that_a_server_asks_for_is_kept(server, own):
    server.enqueue(refusal(429, "Slow down.", {"Retry-After": "7"}))
    with pytest.raises(FootnoteError) as raised:
        await own.generate(HELLO)
    assert raised.value.retry_after == 7


@pytest.mark.parametrize(
    "answer", [reset(), Response(b"<html>"), Response({"choices": []}), Response({"choices": 3})]
)
async def test_no_usable_response_names_the_variable(server, own, ask, answer):
    server.enqueue(answer)
    with pytest.raises(FootnoteError, match="OPENAI_BASE_URL") as raised:
        await ask(own, HELLO)
    assert raised.value.code is Code.UNAVAILABLE


@pytest.mark.parametrize("ability", [{"search": Search()}, {"code_execution": True}])
async def test_what_only_gemini_can_do_is_refused_unsent(server, own, ask, ability):
    with pytest.raises(FootnoteError, match="cannot") as raised:
        await ask(own, replace(HELLO, **ability))
    assert (raised.value.code, server.requests) == (Code.INVALID_REQUEST, [])


async def test_a_prompt_past_ollamas_window_is_refused_unsent(server, open_model, monkeypatch):
    long = ModelRequest([Message.user("word " * 5000)])
    with pytest.raises(FootnoteError, match="FOOTNOTE_CONTEXT_TOKENS") as raised:
        await open_model("ollama:llama3.2").generate(long)
    assert (raised.value.code, server.requests) == (Code.TOO_LARGE, [])
    monkeypatch.setenv("FOOTNOTE_CONTEXT_TOKENS", "8192")
    server.enqueue(completion("Hi."))
    assert (await open_model("ollama:llama3.2").generate(long)).text == "Hi."
    assert server.requests[0].body["max_tokens"] < 8192 - 5000


async def test_an_answer_to_a_prompt_that_ollama_cut_is_not_passed_on(server, open_model, ask):
    server.enqueue(completion("Hi.", usage={"prompt_tokens": 4096, "completion_tokens": 2}))
    with pytest.raises(FootnoteError, match="window of 4,096") as raised:
        await ask(open_model("ollama:llama3.2"), HELLO)
    assert (raised.value.code, raised.value.tokens) == (Code.TOO_LARGE, Tokens(4096, 2))
