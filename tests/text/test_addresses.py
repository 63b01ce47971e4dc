import re

import pytest
import regex

from geotk.text.addresses import EMAIL, HANDLE, URL


@pytest.mark.parametrize("engine", [re, regex])
@pytest.mark.parametrize(
    ("text", "found"),
    [
        ("see https://example.com/a_b?x=1 now", ["https://example.com/a_b?x=1"]),
        ("詳細www.example.jp/aをご覧ください", ["www.example.jp/a"]),
        ("awww.so sweet", []),
        ("＠ann_b さん、@c1: hi", ["＠ann_b", "@c1"]),
        ("ann@example.org, gig@Leeds", ["ann@example.org"]),
    ],
)
def test_addresses(engine, text, found):
    assert engine.findall(f"{URL}|{EMAIL}|{HANDLE}", text) == found
