"""The one place where a Chat Completions request is built, whether it is streamed or not."""

import json

from footnote.capacity.threads import compute
from footnote.errors import Code, FootnoteError
from footnote.model.chat_completions.history import Json, wire_messages
from footnote.model.estimates import estimate_tokens
from footnote.model.json_schema import closed_schema, plain_schema
from footnote.model.port import JsonSchema, Message, ModelRequest, Part, Tool
from footnote.settings.model_profile import GUIDED_TEMPERATURE
from footnote.settings.model_servers import Server

_IMAGE_TOKENS = 500
_TURN_TOKENS = 4


async def build_body(server: Server, request: ModelRequest) -> Json:
    _require_offered(server, request)
    body: Json = {"model": server.model_id}
    system = request.system
    if request.schema:
        schema = plain_schema(request.schema, keep=("minItems", "maxItems"))
        # Most servers make a grammar of the schema, and never show the model its descriptions.
        shown = json.dumps(schema, ensure_ascii=False, separators=(",", ":"))
        system = f"{system}\n\nGive your answer as JSON alone, to this schema:\n{shown}".lstrip()
        if not request.tools:  # The grammar would rule out every call.
            body["response_format"] = _response_format(schema)
    messages = wire_messages([await _readable(message) for message in request.messages])
    body["messages"] = [{"role": "system", "content": system}, *messages] if system else messages
    if request.tools:
        body["tools"] = [_tool(tool) for tool in request.tools]
    if request.max_output_tokens:
        body["max_tokens"] = request.max_output_tokens
    if server.is_guided:
        body["temperature"] = GUIDED_TEMPERATURE
    # Ollama's models think unless told not to. Any level but this is refused by those that can't.
    if server.provider == "ollama" and request.thinking == "low":
        body["reasoning_effort"] = "none"
    return body


def estimate_prompt_tokens(body: Json) -> int:
    tokens = estimate_tokens(json.dumps(body["tools"])) if "tools" in body else 0
    for message in body["messages"]:
        content = message["content"]
        for piece in [{"text": content}] if isinstance(content, str) else content:
            tokens += estimate_tokens(piece["text"]) if "text" in piece else _IMAGE_TOKENS
        calls = (call["function"]["arguments"] for call in message.get("tool_calls", ()))
        tokens += _TURN_TOKENS + sum(map(estimate_tokens, calls))
    return tokens


def _require_offered(server: Server, request: ModelRequest) -> None:
    name = f"{server.provider}:{server.model_id}"
    if request.search:
        raise FootnoteError(
            Code.INVALID_REQUEST,
            f"{name} cannot search with Google. Pass your own `sources`, or set FOOTNOTE_SEARCH "
            "to brave or searxng.",
        )
    if request.code_execution:
        raise FootnoteError(Code.INVALID_REQUEST, f"{name} cannot run code. Only Gemini can.")


async def _readable(message: Message) -> Message:
    """Few servers take any file but an image, so a document is sent as its text."""
    parts = []
    for part in message.parts:
        if part.file and not part.file.media_type.startswith("image/"):
            from footnote.documents import read_document

            document = await compute(
                read_document,
                part.file.data,
                name="The attachment",
                media_type=part.file.media_type,
            )
            part = Part(text=f"\n<file>\n{document.text}\n</file>\n")
        parts.append(part)
    return Message(role=message.role, parts=parts)


def _tool(tool: Tool) -> Json:
    parameters = {"properties": {}, **plain_schema(tool.parameters)}
    function = {"name": tool.name, "description": tool.description, "parameters": parameters}
    return {"type": "function", "function": function}


def _response_format(schema: JsonSchema) -> Json:
    """OpenAI enforces only a strict schema, whose objects are closed and require every field."""
    closed = closed_schema(schema)
    is_strict = schema.get("type") == "object" and _is_strict(closed)
    named = {"name": "answer", "strict": is_strict, "schema": closed if is_strict else schema}
    return {"type": "json_schema", "json_schema": named}


def _is_strict(node: JsonSchema) -> bool:
    if node.get("additionalProperties") is False:
        return all(map(_is_strict, node["properties"].values()))
    if "anyOf" in node:
        return all(map(_is_strict, node["anyOf"]))
    if "items" in node:
        return _is_strict(node["items"])
    return node.get("type") not in (None, "object", "array")  # A mapping, a tuple, or anything.
