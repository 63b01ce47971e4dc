from geotk.storage.cache import Cache


def test_the_oldest_answers_go_once_the_cache_is_full(tmp_path):
    cache = Cache(tmp_path, "answers", max_bytes=200_000)
    keys = [f"text {number}" for number in range(5000)]
    for start in range(0, len(keys), 50):
        cache.put("scope", dict.fromkeys(keys[start : start + 50], "answer " * 30))
    kept = list(cache.get("scope", keys))
    assert len(kept) > 400 and kept == keys[-len(kept) :]
    assert (tmp_path / "cache/answers.sqlite").stat().st_size < 250_000
