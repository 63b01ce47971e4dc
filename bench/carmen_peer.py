"""carmen as a filter over {"text": ...} lines. It runs in an environment of its own."""

import json
import sys
import warnings

import carmen.resolvers.profile

warnings.simplefilter("ignore")
resolver = carmen.resolver.known_resolvers["profile"]()  # get_resolver fails from Python 3.12 on.
resolver.load_locations()
for record in map(json.loads, sys.stdin):
    found = resolver.resolve_tweet({"user": {"location": record["text"]}})
    place = found and {
        "country": found[1].countrycode,
        "lat": found[1].latitude,
        "lon": found[1].longitude,
    }
    print(json.dumps(record | {"place": place}))
