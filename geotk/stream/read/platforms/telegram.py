"""Telegram Desktop's `result.json`, of one chat or of a whole account."""

from geotk.records import Dropped, Record
from geotk.stream.read.platforms.posts import as_post, utc_time

MARKS = frozenset({"messages", "chats", "left_chats", "date_unixtime"})

_CHAT_TYPES = ("_chat", "_group", "_supergroup", "_channel", "saved_messages", "replies", "_codes")


def is_chat(record: Record) -> bool:
    is_typed = str(record.get("type")).endswith(_CHAT_TYPES)
    return is_typed and isinstance(record.get("messages"), list) and "text" not in record


def posts(record: Record) -> list[Record | Dropped] | None:
    if is_chat(record):
        return _chat(record)
    lists = [record.get(key) for key in ("chats", "left_chats")]
    chats = [chat for part in lists if isinstance(part, dict) for chat in part.get("list", ())]
    if chats and "text" not in record:
        return [post for chat in chats for post in _chat(chat)]
    if "date_unixtime" in record and "type" in record and "created_at" not in record:
        return [_message(record, {})]
    return None


def _chat(chat: Record) -> list[Record | Dropped]:
    return [_message(message, chat) for message in chat["messages"]]


def _message(message: Record, chat: Record) -> Record | Dropped:
    if message.get("type") != "message":
        return Dropped("Telegram service message")
    text = message.get("text", "")
    if isinstance(text, list):
        text = "".join(part if isinstance(part, str) else part["text"] for part in text)
    # A forwarded location says nothing of where the sender is.
    point = {} if "forwarded_from" in message else message.get("location_information") or {}
    seconds = message.get("date_unixtime")
    return as_post(
        message,
        text,
        id=f"{chat['id']}/{message['id']}" if "id" in chat else None,  # Ids repeat across chats.
        user=message.get("from_id"),
        created_at=utc_time(seconds) if seconds else message.get("date"),
        chat=chat.get("name"),
        lat=point.get("latitude"),
        lon=point.get("longitude"),
    )
