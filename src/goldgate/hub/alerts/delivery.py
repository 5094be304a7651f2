"""Sends alerts to Slack and to a Standard Webhooks receiver: at least once, by one replica at a time."""

import base64
import hmac
import logging
from datetime import UTC, datetime, timedelta
from html import escape
from typing import Any

import msgspec
from sqlalchemy import Row, select, update

from goldgate.client.http import send
from goldgate.errors import InputError
from goldgate.hub.alerts.review import list_alerts
from goldgate.hub.db.tables import alerts, deliveries
from goldgate.hub.settings import HubSettings
from goldgate.hub.state import Hub
from goldgate.phrasing import shorten
from goldgate.records.hub import AlertView

log = logging.getLogger("goldgate.hub")
# Its warnings quote the address, and Slack's is a secret.
logging.getLogger("urllib3").setLevel(logging.ERROR)

RETRY_SECONDS = (1, 4, 15, 60, 300, 1_800, 7_200, 18_000, 36_000, 36_000)
_TIMEOUT_SECONDS = 10
_CLAIM = timedelta(minutes=1)
"""If a replica dies while sending, another takes the message over after this long."""
_SLACK_CHARACTERS = 3_000


def deliver_due(hub: Hub, now: datetime | None = None) -> None:
    column, earlier = deliveries.c, deliveries.alias()
    same = (earlier.c.alert == column.alert, earlier.c.channel == column.channel)
    still_raising = select(earlier).where(*same, earlier.c.event == "raised", earlier.c.due_at.is_not(None))
    due = select(deliveries).where(
        column.due_at <= (now or datetime.now(UTC)),
        column.channel.in_(hub.settings.channels),
        (column.event == "raised") | ~still_raising.exists(),
    )
    messages = hub.database.rows(due.order_by(column.due_at))
    for message in messages:
        _deliver(hub, message, now or datetime.now(UTC))


def signature(key: bytes, message_id: str, timestamp: int, body: bytes) -> str:
    signed = f"{message_id}.{timestamp}.".encode() + body
    return "v1," + base64.b64encode(hmac.digest(key, signed, "sha256")).decode()


def _deliver(hub: Hub, message: Row[Any], now: datetime) -> None:
    database, column = hub.database, deliveries.c
    row = update(deliveries).where(
        column.alert == message.alert, column.event == message.event, column.channel == message.channel
    )
    claim = row.where(column.attempts == message.attempts).values(
        attempts=message.attempts + 1, due_at=now + _CLAIM
    )
    with database.writing() as connection:
        if not connection.execute(claim).rowcount:
            return
    (alert,) = list_alerts(database, alerts.c.id == message.alert)
    fault = _send(hub.settings, message.channel, message.event, alert)
    again = fault is not None and message.attempts < len(RETRY_SECONDS)
    if fault:
        ending = "It will be tried again." if again else "Giving up."
        log.warning("Alert %s was not delivered to %s: %s. %s", alert.id, message.channel, fault, ending)
    due_at = now + timedelta(seconds=RETRY_SECONDS[message.attempts]) if again else None
    with database.writing() as connection:
        connection.execute(row.values(due_at=due_at, delivered_at=None if fault else now))


def _send(settings: HubSettings, channel: str, event: str, alert: AlertView) -> str | None:
    """What went wrong, in words that do not hold the address."""
    headers: dict[str, str]
    if channel == "slack":
        url, headers, body = settings.slack_url, {}, _slack_body(event, alert)
    else:
        url, (headers, body) = settings.webhook_url, _webhook(settings.webhook_key, event, alert)
    assert url is not None
    try:
        status = send("POST", url, headers=headers, body=body, timeout_s=_TIMEOUT_SECONDS, max_bytes=0).status
    except OSError as error:
        return type(error).__name__
    except InputError as error:  # The proxy or the certificates that the environment names.
        return str(error).removesuffix(".")
    return None if 200 <= status < 300 else f"HTTP {status}"


def _slack_body(event: str, alert: AlertView) -> bytes:
    kind = alert.kind.replace("_", " ")
    text = f"goldgate: {kind} {event} in {alert.project}. {'It was: ' * (event == 'resolved')}{alert.text}"
    # Unescaped, a case named <!channel> would notify everyone.
    return msgspec.json.encode(
        {"text": escape(shorten(text, _SLACK_CHARACTERS), quote=False), "mrkdwn": False}
    )


def _webhook(key: bytes, event: str, alert: AlertView) -> tuple[dict[str, str], bytes]:
    if event == "raised":
        alert = msgspec.structs.replace(alert, resolved_at=None)  # The same body on every attempt.
    happened_at = alert.resolved_at or alert.raised_at
    body = msgspec.json.encode({"type": f"alert.{event}", "timestamp": happened_at, "data": alert})
    message_id, timestamp = f"msg_{alert.id}_{event}", int(datetime.now(UTC).timestamp())
    headers = {
        "Webhook-Id": message_id,
        "Webhook-Timestamp": str(timestamp),
        "Webhook-Signature": signature(key, message_id, timestamp, body),
    }
    return headers, body
