"""Accuracy on the development corpora: `make bench-accuracy`, or with ONLY="users count.world"."""

from running import main
from sections import alignment, count, gazetteer, geocode, language, recognition, resolution, users

SECTIONS = (
    *(recognition.corpora, recognition.routes, recognition.ntrex, resolution.resolution),
    *(gazetteer.codes, gazetteer.names),
    *(geocode.profiles, geocode.cases, geocode.towns, geocode.speed),
    alignment.alignment,
    *(language.posts, language.short_texts, language.han),
    *(users.geotext, users.world, users.untrained),
    *(count.geotext, count.world, count.profiles),
)

if __name__ == "__main__":
    main({f"{f.__module__.removeprefix('sections.')}.{f.__name__}": f for f in SECTIONS})
