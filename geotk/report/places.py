"""The report on `geoparse`'s output: a map, and the sentences behind each place."""

from collections import Counter, defaultdict

from geotk.records import Record
from geotk.report import figures
from geotk.report.figures import Point, label
from geotk.report.parts import Figure, Section, Table
from geotk.report.place_tally import CONTEXT_CHARS, PlaceTally, Site, Source
from geotk.text.sentences import split_sentences
from geotk.text.spans import Span

_MAX_PINS, _MAX_UNRESOLVED = 2500, 500
_CELL_DEGREES = 3


def section(tally: PlaceTally) -> Section:
    ranked = tally.mentions.most_common()
    located = [(site, count) for site, count in ranked if site.point]
    unresolved = [(site, count) for site, count in ranked if not site.point]
    facts = {
        "documents": tally.documents.total(),
        "with a place": tally.documents["placed"],
        "mentions": tally.mentions.total(),
        "places": len(located),
        "unresolved mentions": sum(count for _, count in unresolved),
    }
    if failed := tally.documents["failed"]:
        facts["documents not processed"] = failed
    parts: list[Table | Figure] = [_map(tally, located, unresolved[:_MAX_UNRESOLVED])]
    if unresolved:
        rows = [{"name": site.name, "mentions": count} for site, count in unresolved]
        note = "The gazetteer lacks these, so the map does too. geotk gazetteer import adds places."
        parts.append(Table("Unresolved names", rows, note))
    return Section("Places", facts, parts)


def _map(
    tally: PlaceTally, located: list[tuple[Site, int]], unresolved: list[tuple[Site, int]]
) -> Figure:
    outlined = {feature["id"] for feature in figures.outlines()["features"]}
    countries: dict[str, list[Site]] = defaultdict(list)
    pinned: list[Site] = []
    for site, _ in located:
        is_shaded = site.kind == "country" and site.country in outlined
        (countries[str(site.country)] if is_shaded else pinned).append(site)
    groups = [
        *countries.values(),
        *([s] for s in pinned[:_MAX_PINS]),
        *([s] for s, _ in unresolved),
    ]
    entries = [_entry(tally, sites) for sites in groups]
    counts = [entry["count"] for entry in entries]
    texts = [label(e["name"], e["about"], f"mentions: {e['count']:,}") for e in entries]
    shaded, pins = slice(len(countries)), slice(len(countries), len(entries) - len(unresolved))
    numbers = list(range(len(entries)))
    traces, note = [], "Click a place, on the map or in the list, for the sentences that name it."
    if countries:
        shading = figures.shading(list(countries), counts[shaded], texts[shaded])
        traces.append(shading | {"customdata": numbers[shaded]})
    if rest := pinned[_MAX_PINS:]:
        traces.append(_cells(tally, rest))
        note += f" The {len(rest):,} least named places are gathered in grey circles."
    points = [site.point for site in pinned[:_MAX_PINS] if site.point]
    traces.append(
        figures.markers(points, counts[pins], texts[pins]) | {"customdata": numbers[pins]}
    )
    everywhere = [site.point for site, _ in located if site.point]
    return figures.world_map("Map", traces, everywhere, note, entries)


def _cells(tally: PlaceTally, sites: list[Site]) -> Record:
    members: dict[Point, list[Site]] = defaultdict(list)
    for site in sites:
        lat, lon = site.point or (0, 0)
        members[lat // _CELL_DEGREES, lon // _CELL_DEGREES].append(site)
    totals = Counter({cell: sum(tally.mentions[s] for s in own) for cell, own in members.items()})
    texts = [
        label(f"{own[0].name} and around", f"places: {len(own):,}", f"mentions: {totals[cell]:,}")
        for cell, own in members.items()
    ]
    points = [own[0].point or cell for cell, own in members.items()]
    return figures.markers(
        points, list(totals.values()), texts, color="#8a8f98", opacity=0.45, size=6
    )


def _entry(tally: PlaceTally, sites: list[Site]) -> Record:
    site = sites[0]
    region = site.region if site.region != site.name else None
    about = ", ".join(filter(None, (site.kind, region, site.country)))
    return {
        "name": site.name,
        "about": about if site.point else "unresolved",
        "count": sum(tally.mentions[each] for each in sites),
        "sources": [_in_sentence(source) for each in sites for source in tally.sources[each]],
    }


def _in_sentence(source: Source) -> list[str]:
    """The source cut down to its own sentence, with an ellipsis where that runs on."""
    before, written, after, document, lang = source
    text, span = before + written + after, Span(len(before), len(before) + len(written))
    own = [found for found in split_sentences(text, lang) if found.overlaps(span)] or [span]
    start, end = min(own[0].start, span.start), max(own[-1].end, span.end)
    opening = "…" * (len(before) == CONTEXT_CHARS and start <= 1)
    closing = "…" * (len(after) == CONTEXT_CHARS and end >= len(text) - 1)
    return [
        opening + text[start : span.start],
        written,
        text[span.end : end] + closing,
        document,
        lang,
    ]
