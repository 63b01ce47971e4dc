"""Posts with a realistic vocabulary and skew, of any number, the same on every run.

python bench/generated_posts.py POSTS > posts.jsonl

Words follow wordfreq's frequencies in each language, with a long tail of made-up ones. Cities are
the gazetteer's, and draw users by population. Posts come in time order, so users are interleaved.
"""

import sys
from collections.abc import Iterator

import numpy as np
import orjson
import wordfreq
from babel.languages import get_official_languages

from geotk.gazetteer.lookup import load_gazetteer
from geotk.library.environment import this_host

POSTS_PER_USER = 23 / 2.1  # As in the paper's collection.
LANGUAGES = {"en": 46, "es": 13, "pt": 9, "id": 9, "ja": 5, "tr": 4, "ar": 3, "ms": 2, "fr": 2}
LANGUAGES |= {"ru": 2, "nl": 2, "it": 1, "de": 1, "ko": 1}
WORDS_PER_POST = 11
MADE_UP_SHARE, LOCAL_SHARE = 0.03, 0.02
MENTION_SHARE, URL_SHARE, EMOJI_SHARE, TRAVEL_SHARE = 0.4, 0.15, 0.1, 0.1
BLOCK = 100_000
SYLLABLES = np.array([a + b for a in "bcdfghjklmnprstv" for b in "aeio"], object)
EMOJI = np.array([f" {char}" for char in "😂😍😭🙏🔥👍"], object)


def spelt(numbers: np.ndarray) -> np.ndarray:
    """A made-up word for each number."""
    parts = [SYLLABLES[numbers // 64**place % 64] for place in range(4)]
    return parts[0] + parts[1] + parts[2] + parts[3]


class World:
    def __init__(self, posts: int) -> None:
        self.random = random = np.random.default_rng(posts)
        self.cities = load_gazetteer(this_host()).cities(100_000)
        self.names = np.array([city.name for city in self.cities], object)
        self.points = np.array([(city.lat, city.lon) for city in self.cities])
        users = max(round(posts / POSTS_PER_USER), 1)
        shares = np.array(list(LANGUAGES.values())) / sum(LANGUAGES.values())
        self.langs = random.choice(len(LANGUAGES), users, p=shares)
        self.homes = np.zeros(users, int)
        self.vocabularies = []
        for number, lang in enumerate(LANGUAGES):
            own = np.flatnonzero(self.langs == number)
            self.homes[own] = random.choice(len(self.cities), len(own), p=self._pull(lang))
            words = wordfreq.get_frequency_dict(lang)
            spellings = [word if lang == "ja" else f" {word}" for word in words]
            self.vocabularies.append((np.array(spellings, object), np.cumsum(list(words.values()))))
        self.neighbours = np.argsort(self.homes, kind="stable")
        self.rank = np.argsort(self.neighbours)
        activity = random.lognormal(0, 1.5, users)
        extra = random.multinomial(posts - users, activity / activity.sum())
        self.authors = random.permutation(np.repeat(np.arange(users, dtype=np.int32), 1 + extra))

    def _pull(self, lang: str) -> np.ndarray:
        """A few users of any language live anywhere."""
        spoken = [lang in get_official_languages(c.country, de_facto=True) for c in self.cities]
        pull = np.array([city.population for city in self.cities], float)
        return 0.97 * pull * spoken / (pull @ spoken) + 0.03 * pull / pull.sum()

    def _some(self, total: int, share: float) -> np.ndarray:
        return np.flatnonzero(self.random.random(total) < share)

    def _zipf(self, limit: int, size: int) -> np.ndarray:
        return (limit ** self.random.random(size)).astype(int)

    def _texts(self, authors: np.ndarray) -> list[str]:
        random = self.random
        lengths = 2 + random.negative_binomial(4, 4 / (2 + WORDS_PER_POST), len(authors))
        owners = np.repeat(authors, lengths)
        words = np.empty(len(owners), object)
        for number, (spellings, cumulative) in enumerate(self.vocabularies):
            own = np.flatnonzero(self.langs[owners] == number)
            words[own] = spellings[
                cumulative.searchsorted(random.random(len(own)) * cumulative[-1])
            ]
        rare = self._some(len(words), MADE_UP_SHARE)
        words[rare] = " " + spelt(random.integers(0, 1 + self._zipf(64**4, len(rare)) ** 0.5 * 4e3))
        local = self._some(len(words), LOCAL_SHARE)
        homes, ranks = self.homes[owners[local]], self._zipf(500, len(local))
        words[local] = np.where(
            ranks == 1, " " + self.names[homes], " #" + spelt(homes * 500 + ranks)
        )
        ends = np.cumsum(lengths) - 1
        mentioning = self._some(len(authors), MENTION_SHARE)
        words[(ends - lengths + 1)[mentioning]] = " @u" + self._contacts(authors[mentioning])
        linked = ends[self._some(len(ends), URL_SHARE)]
        words[linked] += " https://t.co/" + spelt(random.integers(0, 64**4, len(linked)))
        smiling = ends[self._some(len(ends), EMOJI_SHARE)]
        words[smiling] += random.choice(EMOJI, len(smiling))
        words[ends] += "\n"
        return [text.lstrip() for text in "".join(words).split("\n")[:-1]]

    def _contacts(self, authors: np.ndarray) -> np.ndarray:
        """Friends in the same city, half of whom never post, and now and then a celebrity."""
        users, size = len(self.homes), len(authors)
        steps = self._zipf(30, size) * self.random.choice([-1, 1], size)
        friends = self.neighbours[(self.rank[authors] + steps) % users] + users * (steps % 2)
        famous = 2 * users + self._zipf(users + 1, size)
        return np.where(self.random.random(size) < 0.3, famous, friends).astype(str).astype(object)

    def lines(self) -> Iterator[bytes]:
        for start in range(0, len(self.authors), BLOCK):
            authors = self.authors[start : start + BLOCK]
            cities = self.homes[authors]
            away = self._some(len(authors), TRAVEL_SHARE)
            cities[away] = self.random.choice(self.homes, len(away))
            points = (self.points[cities] + self.random.normal(0, 0.05, (len(cities), 2))).round(4)
            rows = zip(authors.tolist(), self._texts(authors), *points.T.tolist(), strict=True)
            yield b"".join(
                orjson.dumps({"id": id, "user": f"u{user}", "text": text, "lat": lat, "lon": lon})
                + b"\n"
                for id, (user, text, lat, lon) in enumerate(rows, start)
            )


if __name__ == "__main__":
    sys.stdout.buffer.writelines(World(int(sys.argv[1])).lines())
