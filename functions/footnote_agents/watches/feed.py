"""A watch's digests as an Atom feed (RFC 4287)."""

import html
from datetime import datetime
from xml.etree.ElementTree import Element, SubElement, indent, tostring

from footnote.store.records import Store
from footnote_agents.watches.notices import UNFIT, Notice
from footnote_agents.watches.records import DIGESTS, DIGESTS_WITH_NEWS, Change, stored_watch

MEDIA_TYPE = "application/atom+xml"
MAX_ENTRIES = 50


async def atom_feed(store: Store, watch_id: str, *, site: str, address: str) -> bytes:
    """The newest digests that report a change or a failure. `site` serves the page."""
    watch = (await stored_watch(store, watch_id)).value.watch
    records = await store.find(
        DIGESTS, DIGESTS_WITH_NEWS, watch_id, descending=True, limit=MAX_ENTRIES
    )
    feed, page = (
        Element("feed", xmlns="http://www.w3.org/2005/Atom"),
        f"{site}/#/watches/{watch.id}",
    )
    updated = records[0].value.created_at if records else watch.created_at
    _describe(feed, f"watch:{watch.id}", watch.name, updated, page)
    SubElement(feed, "link", rel="self", type=MEDIA_TYPE, href=UNFIT.sub("", address))
    _add(SubElement(feed, "author"), "name", "Footnote")
    for record in records:
        notice, entry = Notice.of(watch, record.value), SubElement(feed, "entry")
        link = next((change.link for change in notice.changes if change.link), page)
        _describe(entry, f"digest:{notice.digest_id}", notice.title, notice.created_at, link)
        _add(entry, "content", _content(notice)).set("type", "html")
    indent(feed)
    document: bytes = tostring(feed, encoding="utf-8", xml_declaration=True)
    return document


def _describe(parent: Element, name: str, title: str, updated: datetime, link: str) -> None:
    _add(parent, "id", f"urn:footnote:{name}")
    _add(parent, "title", title)
    _add(parent, "updated", updated.isoformat(timespec="seconds"))
    SubElement(parent, "link", rel="alternate", type="text/html", href=UNFIT.sub("", link))


def _add(parent: Element, tag: str, text: str) -> Element:
    child = SubElement(parent, tag)
    child.text = UNFIT.sub("", text)
    return child


def _content(notice: Notice) -> str:
    items = "".join(map(_item, notice.changes))
    content = f"<ul>{items}</ul>" if items else ""
    return content + (f"<p>{html.escape(notice.remark)}</p>" if notice.remark else "")


def _item(change: Change) -> str:
    item = html.escape(change.text)
    if link := change.link:
        item = f'<a href="{html.escape(link)}">{item}</a>'
    if change.detail:
        item += f"<br>{html.escape(change.detail)}"
    return f"<li>{item}</li>"
