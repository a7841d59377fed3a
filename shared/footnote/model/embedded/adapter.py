"""The model port on an open model that runs in this process, for people with no key."""

import asyncio
import importlib.util
import json
import os
import threading
import time
from collections.abc import AsyncGenerator, Iterator
from contextlib import aclosing
from typing import Any

from footnote.errors import Code, FootnoteError
from footnote.model.downloads import say
from footnote.model.embedded import prompted_tools, weights
from footnote.model.failures import EmptyAnswer, StreamCut, Truncated
from footnote.model.json_schema import closed_schema, plain_schema
from footnote.model.port import Delta, JsonSchema, Message, ModelRequest, Part, Reply, Tokens
from footnote.settings.model_profile import EMBEDDED, GUIDED_TEMPERATURE

# A small model that loops would otherwise write for an hour.
DEFAULT_MAX_OUTPUT_TOKENS = 900
_PROGRESS_SECONDS = 10
_LIBRARIES = ("mistralrs", "huggingface_hub", "gguf", "psutil")
INSTALL_HINT = 'install the embedded extra (`pip install ".[embedded]"` in the checkout)'


def is_installed() -> bool:
    return all(importlib.util.find_spec(name) for name in _LIBRARIES)


class EmbeddedModel:
    profile = EMBEDDED

    def __init__(self, choice: str | None = None) -> None:
        self.name = f"embedded:{choice}" if choice else "embedded"
        self._choice = choice
        self._engine: Any = None
        self._one_at_a_time = threading.Lock()

    async def generate(self, request: ModelRequest) -> Reply:
        """Counts the tokens on standard error, since nothing else shows for a minute."""
        written, shown_at = 0, time.monotonic()
        async with aclosing(self.stream(request)) as events:
            while isinstance(event := await anext(events), Delta):
                written += 1
                if time.monotonic() - shown_at > _PROGRESS_SECONDS and written > 1:
                    say(f"  {written} tokens written")
                    shown_at = time.monotonic()
        return event

    async def stream(self, request: ModelRequest) -> AsyncGenerator[Delta | Reply]:
        _refuse_unsupported(request)
        loop = asyncio.get_running_loop()
        events: asyncio.Queue[Delta | Reply | FootnoteError] = asyncio.Queue()
        abandoned = threading.Event()

        def write() -> None:
            for event in self._events(request):
                if abandoned.is_set():
                    return
                loop.call_soon_threadsafe(events.put_nowait, event)

        # A daemon thread, so that Ctrl-C need not wait for a download or a long answer.
        threading.Thread(target=write, daemon=True).start()
        try:
            while True:
                event = await events.get()
                if isinstance(event, FootnoteError):
                    raise event
                yield event
                if isinstance(event, Reply):
                    return
        finally:
            abandoned.set()

    def _events(self, request: ModelRequest) -> Iterator[Delta | Reply | FootnoteError]:
        try:
            with self._one_at_a_time:
                yield from self._answer(request)
        except FootnoteError as error:
            yield error
        except GeneratorExit:
            raise
        except BaseException as error:  # A panic in the engine is no `Exception`.
            yield _engine_failure(str(error))

    def _answer(self, request: ModelRequest) -> Iterator[Delta | Reply]:
        spent = Tokens()
        if request.tools:
            events = self._write(prompted_tools.choice_request(request), spent)
            (choice,) = (event for event in events if isinstance(event, Reply))
            if call := prompted_tools.chosen_call(choice.text, request.messages):
                yield Reply(Message(role="model", parts=[Part(call=call)]), choice.tokens)
                return
            spent = choice.tokens
        yield from self._write(prompted_tools.in_words(request), spent)

    def _write(self, request: ModelRequest, spent: Tokens) -> Iterator[Delta | Reply]:
        engine = self._load()
        text, finish, tokens = "", None, spent
        for chunk in engine.send_chat_completion_request(_chat_request(request)):
            choice = chunk.choices[0]
            finish = choice.finish_reason
            if chunk.usage:
                tokens = Tokens(
                    spent.input + chunk.usage.prompt_tokens,
                    spent.output + chunk.usage.completion_tokens,
                )
            if choice.delta.content:
                text += choice.delta.content
                yield Delta(choice.delta.content)
        if finish == "length":
            raise Truncated(tokens)
        if finish != "stop":
            raise StreamCut(tokens)
        if not text.strip():
            raise EmptyAnswer(tokens)
        yield Reply(Message.model(text), tokens)

    def _load(self) -> Any:
        if self._engine is not None:
            return self._engine
        if not is_installed():
            raise FootnoteError(
                Code.MODEL_NOT_FOUND, f"There is no model. Set GEMINI_API_KEY, or {INSTALL_HINT}."
            )
        # Read once, at import. The engine logs to stdout, where it would corrupt JSON output.
        os.environ.setdefault("RUST_LOG", "off")
        import mistralrs

        name = self._choice or weights.DEFAULT_MODEL
        ready = weights.prepare(name)
        self.name = f"embedded:{name}"
        say(f"Loading {name}.")
        which: Any = mistralrs.Which.Plain(model_id=str(ready.folder))
        if ready.gguf:
            which = mistralrs.Which.GGUF(
                quantized_model_id=str(ready.gguf.parent),
                quantized_filename=ready.gguf.name,
                tok_model_id=str(ready.folder),
            )
        self._engine = mistralrs.Runner(
            which=which,
            in_situ_quant="Q4K" if ready.quantise_on_load else None,
            max_seqs=1,
            prefix_cache_n=2,
            token_source="none",
        )
        return self._engine


def _engine_failure(text: str) -> FootnoteError:
    if "sequence length is greater" in text:
        return FootnoteError(Code.TOO_LARGE, "The input is too long for the embedded model.")
    return FootnoteError(
        Code.UNAVAILABLE, f"The embedded model failed: {text[:300]}", retryable=False
    )


def _refuse_unsupported(request: ModelRequest) -> None:
    wanted = {
        "search the web": request.search,
        "run code": request.code_execution,
        "read images or PDFs": any(part.file for one in request.messages for part in one.parts),
    }
    for ability, asked in wanted.items():
        if asked:
            raise FootnoteError(
                Code.INVALID_REQUEST,
                f"The embedded model cannot {ability}. Set GEMINI_API_KEY to use Gemini.",
            )


def _chat_request(request: ModelRequest) -> Any:
    from mistralrs import ChatCompletionRequest

    messages = [{"role": "system", "content": request.system}] if request.system else []
    messages += [
        {"role": "assistant" if message.role == "model" else "user", "content": message.text}
        for message in request.messages
    ]
    return ChatCompletionRequest(
        model="default",
        messages=messages,
        max_tokens=request.max_output_tokens or DEFAULT_MAX_OUTPUT_TOKENS,
        temperature=GUIDED_TEMPERATURE,
        grammar=json.dumps(_grammar(request.schema)) if request.schema else None,
        grammar_type="json_schema" if request.schema else None,
        # At a few tokens a second, thinking would add minutes to every call.
        enable_thinking=False,
        stream=True,
    )


def _grammar(schema: JsonSchema) -> JsonSchema:
    """List lengths are enforced; string lengths are not, which would cut a line mid-word."""
    # A small model skips optional fields and invents others, so it is given neither choice.
    grammar = closed_schema(plain_schema(schema, keep=("minItems", "maxItems")))
    spacing = {"whitespace_flexible": False, "item_separator": ", ", "key_separator": ": "}
    return {**grammar, "x-guidance": spacing}
