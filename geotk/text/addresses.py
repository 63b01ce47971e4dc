"""Patterns for URLs, e-mail addresses and handles, which `re` and `regex` read alike.

They have no groups, so they can be put into larger patterns. A look-behind comes after the first
characters, since a pattern that starts with fixed ones is found many times faster.
"""

# Chinese and Japanese leave no space after a URL.
_URL_REST = r"[^\s\u3005-\u3007\u3041-\u30ff\u3400-\u9fff\uff66-\uff9f，。]+"
URL_WITH_SCHEME = rf"https?://{_URL_REST}"
URL_WITH_WWW = rf"www\.(?<![A-Za-z]www\.){_URL_REST}"  # Not "awww.so sweet".
URL = rf"(?:{URL_WITH_SCHEME}|{URL_WITH_WWW})"
EMAIL = r"(?<![\w.+-])[A-Za-z0-9._+-]{1,64}@[A-Za-z0-9-]{1,63}(?:\.[A-Za-z0-9-]{1,63})+"
HANDLE = r"[@＠](?<![A-Za-z0-9_][@＠])[A-Za-z0-9_]+"
