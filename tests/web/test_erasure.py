"""Exporting and deleting a run or an account, on every back end, and what deleting leaves."""

import json
import random
import re
import secrets
import sqlite3
import subprocess
import sys
from contextlib import closing
from datetime import timedelta
from unittest.mock import AsyncMock

import httpx2
import pytest
from click.testing import CliRunner

from footnote.backends import Backends
from footnote.errors import HTTP_STATUS, Code, FootnoteError
from footnote.runner import Runner
from footnote.runs.lease import Lease
from footnote.runs.records import Run
from footnote.settings import Settings
from footnote.store import sqlite
from footnote.store.collection import DECLARED
from footnote.store.records import Store
from footnote_agents import erasure
from footnote_agents.campaign import pipeline
from footnote_agents.cli import main
from footnote_agents.deploy import discovery
from footnote_agents.mailbox.gmail.records import GMAIL, GRANTS, Grant
from footnote_agents.mailbox.gmail.vault import Vault
from footnote_agents.registry import AGENTS
from footnote_agents.studio.chat import research
from footnote_agents.web.app import web_app
from tests.chat.builders import file_part
from tests.compatibility import samples
from tests.mailbox.builders import encoded, mail
from tests.mailbox.conftest import browser, gmail, key_file  # noqa: F401
from tests.store.notes import NOTES, Note
from tests.support import campaign
from tests.support.gemini import function_calls
from tests.watches.conftest import mailbox  # noqa: F401

WORDS = "Quillfeather"


@pytest.fixture
async def backends(database, model, clock, request):
    quota = getattr(request, "param", {})
    settings = Settings(model="gemini-3.8-flash", search="off", api_keys="ann:ann,bob:bob", **quota)
    return Backends(settings, model=model, database=database, clock=clock)


@pytest.fixture
def call(backends, log):
    transport = httpx2.ASGITransport(web_app(Runner(backends, log=log.append)))

    async def send(method, path, body=None, *, user="ann", status=200, **headers):
        headers["Authorization"] = f"Bearer {user}"
        async with httpx2.AsyncClient(transport=transport, base_url="http://x") as http:
            response = await http.request(method, f"/api/{path}", json=body, headers=headers)
        assert response.status_code == status, response.text
        return response

    return send


@pytest.fixture
def copies(call, tmp_path):
    """Where some words still are: in Ann's records, or in the bytes of SQLite's files."""

    async def search(words):
        places = {path.name: path.read_bytes() for path in tmp_path.glob("store.sqlite3*")}
        places["export"] = (await call("GET", "account/export")).content
        return [name for name, content in places.items() if words.encode() in content]

    return search


async def a_run(call, model, **options):
    model.script(campaign.SUBJECT)
    body = {"message": f"{campaign.ISSUE} {WORDS}"}
    response = await call("POST", "agents/generate-subject", body, **options)
    return response.headers["X-Footnote-Run"]


async def test_a_deleted_run_leaves_nothing_and_its_cost_stays(call, model, copies):
    run = await a_run(call, model)
    spent = (await call("GET", "usage")).json()
    await call("DELETE", f"runs/{run}", user="bob", status=404)
    assert await copies(WORDS)
    await call("DELETE", f"runs/{run}")
    await call("DELETE", f"runs/{run}", status=404)
    assert await copies(WORDS) == await copies(campaign.SUBJECT["subject_line"]) == []
    assert (await call("GET", "usage")).json() == spent


async def test_a_run_is_not_deleted_while_it_holds_its_lease(call, backends, clock):
    run = Run(id="r", agent="campaign", trigger="http", created_at=clock())
    await Lease.take(backends.store("ann"), run, "hash", timedelta(minutes=1))
    await call("DELETE", "runs/r", status=409)
    await call("POST", "runs/r/cancel")
    await call("DELETE", "runs/r")


async def test_an_account_is_exported_and_deleted_alone(call, backends, model, copies, monkeypatch):
    monkeypatch.setitem(DECLARED, NOTES.name, NOTES)
    await a_run(call, model)
    model.script("Seen.")
    parts = [file_part("a.txt", WORDS.encode()), {"type": "text", "text": WORDS}]
    await call("POST", "chat", {"id": "c", "message": {"parts": parts}})
    for number in range(45):  # Several pages, of a collection that no package declares.
        await backends.store("ann").put(NOTES, f"n{number}", Note(text=WORDS))
    await backends.store("bob").put(NOTES, "n0", Note(text="Bob's"))

    before = erasure.Export.model_validate_json((await call("GET", "account/export")).content)
    assert sorted(note.id for note in before.collections["notes"]) == sorted(
        f"n{number}" for number in range(45)
    )
    assert all(before.collections[name] for name in ("runs", "chat_messages", "attachments"))
    assert "export" not in await copies("Bob's")

    assert (await call("DELETE", "account")).json()["deleted"]["notes"] == 45
    assert await copies(WORDS) == []
    after = erasure.Export.model_validate_json((await call("GET", "account/export")).content)
    _, billed = erasure._collections()
    left = {name: records for name, records in after.collections.items() if records}
    assert left == {name: before.collections[name] for name in billed if before.collections[name]}
    assert left
    assert (await backends.store("bob").get(NOTES, "n0")).value.text == "Bob's"


@pytest.mark.parametrize(
    "backends", [{"quota": "hourly=1"}, {"quota": "daily_usd=0.0000001"}], indirect=True
)
async def test_erasing_resets_no_cap(call, model):
    await a_run(call, model)
    await call("DELETE", "account")
    await call("POST", "agents/generate-subject", {"message": "Again"}, status=429)


async def test_a_grant_is_exported_without_its_token(call, backends, clock):
    sealed = Vault(backends).seal("gmail:ann", "token")
    grant = Grant(address="ann@example.org", connected_at=clock(), sealed_token=sealed)
    await backends.store("ann").put(GRANTS, GMAIL, grant)
    exported = (await call("GET", "account/export")).text
    assert (grant.address in exported, sealed in exported) == (True, False)


async def test_deleting_an_account_revokes_its_grant(browser, gmail):  # noqa: F811
    alice = browser("alice")
    url = (await alice.post("/api/memberships/gmail/connect")).json()["url"]
    await alice.get(gmail.consent(url))
    assert gmail.refresh_tokens
    assert (await alice.delete("/api/account")).json()["warnings"] == []
    assert not gmail.refresh_tokens


@pytest.mark.parametrize("earlier_release", [False, True])
async def test_a_deleted_chat_leaves_no_words_of_its_campaign(
    earlier_release, gemini, database, clock, call, copies, monkeypatch
):
    if earlier_release:  # It stored an interaction for a chat too.
        monkeypatch.setattr(research, "replace", lambda ctx, **_: ctx)
        monkeypatch.setattr(pipeline, "_keep", AsyncMock(return_value=None))
    files = sorted((campaign.EXAMPLE / "sources").iterdir())
    asked = {"message": f"{campaign.ISSUE} {WORDS}", "sources": [file.name for file in files]}
    gemini.enqueue(function_calls(("campaign", asked)))
    gemini.respond = lambda got: campaign.answer(got) if got.schema or got.searches else "Done."
    parts = [file_part(file.name, file.read_bytes()) for file in files]
    message = {"parts": [*parts, {"type": "text", "text": WORDS}]}
    runner = Runner(Backends(database=database, clock=clock))
    await runner.run(AGENTS["chat"], {"id": "c", "message": message}, user="ann", key="k")
    stored = (await call("GET", "account/export")).json()["collections"]
    assert len(stored["interactions"]) == earlier_release
    assert await copies(campaign.SUBJECT["subject_line"])
    await call("DELETE", "chats/c")
    assert await copies(WORDS) == await copies(campaign.SUBJECT["subject_line"]) == []


@pytest.mark.parametrize("listed_under", ["watches", "chats", "artifacts"])
async def test_a_failed_run_keeps_no_words_of_what_was_deleted(
    listed_under,
    call,
    model,
    copies,
    mailbox,  # noqa: F811
):
    fault = FootnoteError(Code.BLOCKED, f"{WORDS} was refused.")

    async def failed_work():
        if listed_under == "watches":
            mailbox.faults["ann"] = [fault]
            body = {"kind": "memberships", "request": {}, "schedule": "0 8 * * *"}
            made = (await call("POST", "watches", body)).json()["id"]
            await call("POST", f"watches/{made}/run")
            return made
        model.script(fault)
        if listed_under == "chats":
            await call("POST", "chat", {"id": (made := secrets.token_hex(4)), "message": "Hi"})
            return made
        body = {"action": "create", "content": "A plan."}
        made = (await call("POST", "agents/document", body)).json()["id"]
        body = {"action": "update", "artifact_id": made, "prompt": "Shorter"}
        await call("POST", "agents/document", body, status=HTTP_STATUS[fault.code])
        return made

    first, second = await failed_work(), await failed_work()
    await call("DELETE", f"{listed_under}/{first}")
    errors = [run["error"] for run in (await call("GET", "runs")).json()["runs"] if "error" in run]
    assert sorted((error["code"], WORDS in error["message"]) for error in errors) == [
        ("BLOCKED", False),
        ("BLOCKED", True),
    ]
    await call("DELETE", f"{listed_under}/{second}")
    assert await copies(WORDS) == []


async def test_a_killed_run_keeps_no_stage_of_what_was_deleted(call, backends, clock, copies):
    body = {"action": "create", "content": "A plan."}
    made = (await call("POST", "agents/document", body)).json()["id"]
    run = Run(id="r", agent="document", trigger="http", created_at=clock())
    lease = await Lease.take(backends.store("ann"), run, "hash", timedelta(minutes=1))
    await lease.save_stage("first", WORDS, f"artifacts/{made}")
    await call("DELETE", f"artifacts/{made}")
    assert await copies(WORDS) == []


async def test_deleted_memberships_leave_no_digest(call, mailbox, copies):  # noqa: F811
    mailbox.found = [mailbox.membership("771204558", tier="Diamond")]
    body = {"kind": "memberships", "request": {}, "schedule": "0 8 * * *"}
    watch = (await call("POST", "watches", body)).json()["id"]
    assert "ending in 4558" in (await call("POST", f"watches/{watch}/run")).text
    await call("DELETE", "memberships")
    for words in ("ending in 4558", "771204558", "Diamond", "Hilton"):
        assert await copies(words) == []
    await call("GET", f"watches/{watch}")


async def test_deleted_numbers_are_in_no_file(call, copies):
    messages = encoded(mail("IHG", "Your stay", "Member # 004417290\nStatus: Gold Elite"))
    await call("POST", "agents/find-memberships", {"messages": messages, "use_model": False})
    assert await copies("004417290")
    await call("DELETE", "memberships")
    assert await copies("004417290") == []


@pytest.mark.parametrize("secure_delete", ["ON", "OFF"], ids=["now", "an earlier release"])
async def test_no_page_keeps_a_row_that_was_moved_or_freed(
    secure_delete, tmp_path, clock, monkeypatch
):
    schema = sqlite._SCHEMA.replace("secure_delete = ON", f"secure_delete = {secure_delete}")
    monkeypatch.setattr(sqlite, "_SCHEMA", schema)
    database, chance, live = sqlite.SqliteDatabase(tmp_path / "s.db"), random.Random(1), []
    store = Store(database, "ann", clock)
    for number in range(3000):
        if live and chance.random() < 0.4:
            await store.delete(NOTES, str(live.pop(chance.randrange(len(live)))))
        else:
            live.append(number)
            title = f"<{number}>" * chance.choice([5, 20, 60, 900])
            await store.put(NOTES, str(number), Note(text=title))
    with closing(sqlite3.connect(tmp_path / "s.db")) as other:  # Keeps the -wal file in place.
        other.execute("SELECT count(*) FROM records").fetchall()
        await store.scrub()
        await database.close()
        content = b"".join(path.read_bytes() for path in tmp_path.glob("s.db*"))
    assert {int(number) for number in re.findall(rb"<(\d+)><\1>", content)} == set(live)


def test_every_declared_collection_is_found_in_a_new_process():
    code = "from footnote_agents.erasure import _collections as c; print(*(x.name for x in c()[0]))"
    found = subprocess.run([sys.executable, "-c", code], capture_output=True, check=True).stdout
    assert found.decode().split() == [collection.name for collection in discovery.collections()]


def test_an_operator_exports_and_deletes_a_store_of_the_first_release(tmp_path):
    path = tmp_path / "store.sqlite3"
    path.write_bytes(samples.snapshots()[0].sqlite.read_bytes())

    def footnote(*arguments, **options):
        return CliRunner().invoke(main, ["account", *arguments], catch_exceptions=False, **options)

    def rows():
        with closing(sqlite3.connect(path)) as db:
            return db.execute("SELECT owner, collection FROM records").fetchall()

    user = next(owner for owner, collection in rows() if collection == "chats")
    assert json.loads(footnote("export", "--user", user).stdout)["collections"]["chats"]
    assert footnote("delete", "--user", user, input="n\n").exit_code == 1
    assert footnote("delete", "--user", "footnote:operator", "--yes").exit_code == 1
    assert "NOT_FOUND" in footnote("delete-run", "unknown", "--user", user).stderr
    assert "chats" in footnote("delete", "--user", user, "--yes").stdout
    left = {collection for owner, collection in rows() if owner == user}
    assert left <= erasure._collections()[1] < set(DECLARED)
