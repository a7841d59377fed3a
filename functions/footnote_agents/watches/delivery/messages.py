"""What a webhook or Slack is sent."""

import base64
import hmac
import html
import json
from datetime import datetime

from footnote.text.words import one_line
from footnote_agents.watches.delivery.records import SECRET_PREFIX, Destination, DestinationType
from footnote_agents.watches.notices import UNFIT, Notice
from footnote_agents.watches.records import Change

# Slack cuts a message at 40,000.
MAX_SLACK_CHARS = 35_000


def body_for(kind: DestinationType, notice: Notice) -> str:
    if kind == "slack":
        quiet = dict.fromkeys(("mrkdwn", "link_names", "unfurl_links", "unfurl_media"), False)
        return json.dumps({"text": _slack_text(notice), **quiet})
    data = notice.model_dump(mode="json")
    event = {"type": f"watch.{notice.status}", "timestamp": data["created_at"], "data": data}
    return json.dumps(event)


def headers_for(
    destination: Destination, message_id: str, body: str, now: datetime
) -> dict[str, str]:
    """As the Standard Webhooks specification has them. Each attempt is signed anew."""
    sent_at = str(int(now.timestamp()))
    headers = {
        "Content-Type": "application/json",
        "webhook-id": message_id,
        "webhook-timestamp": sent_at,
    }
    if destination.secret:
        key = base64.b64decode(destination.secret.removeprefix(SECRET_PREFIX))
        signature = hmac.digest(key, f"{message_id}.{sent_at}.{body}".encode(), "sha256")
        headers["webhook-signature"] = f"v1,{base64.b64encode(signature).decode()}"
    return headers


def _slack_text(notice: Notice) -> str:
    parts = [_as_text(notice.title)]
    for listed, change in enumerate(notice.changes):
        entry = _slack_entry(change)
        if sum(map(len, parts)) + len(entry) > MAX_SLACK_CHARS:
            parts.append(f"And {len(notice.changes) - listed} more, in this watch's digests.")
            break
        parts.append(entry)
    return "\n\n".join(filter(None, [*parts, _as_text(notice.remark)]))


def _slack_entry(change: Change) -> str:
    lines = (change.text, change.detail, change.link)
    return "\n".join(_as_text(line) for line in lines if line)


def _as_text(text: str) -> str:
    """With `mrkdwn` off, only these three characters could make a mention or a link."""
    return html.escape(UNFIT.sub("", one_line(text)), quote=False)
