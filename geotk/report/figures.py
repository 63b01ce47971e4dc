"""Maps and charts, as Plotly's JSON."""

import gzip
import html
import math
from collections.abc import Mapping, Sequence
from functools import cache
from importlib.resources import files

import numpy as np
import orjson

from geotk.records import Record
from geotk.report.parts import Figure

type Point = tuple[float, float]

# Okabe and Ito's, which stay apart for colour-blind readers.
COLOURS = ["#0072b2", "#d55e00", "#009e73", "#cc79a7", "#e69f00", "#56b4e9", "#000000", "#999999"]
_MAX_ZOOM = 12


@cache
def outlines() -> Record:
    """Natural Earth's countries, by ISO code."""
    packed = files("geotk.gazetteer").joinpath("data/countries.geojson.gz").read_bytes()
    collection: Record = orjson.loads(gzip.decompress(packed))
    return collection


def label(*lines: object) -> str:
    """Plotly reads a few HTML tags and templates in its labels, so these must be escaped."""
    return "<br>".join(html.escape(str(line), quote=False).replace("%{", "% {") for line in lines)


def markers(
    points: Sequence[Point], counts: Sequence[float], texts: Sequence[str], **style: object
) -> Record:
    """Circles whose area follows their count."""
    largest = max(counts, default=1) or 1
    widest = min(12 + 4 * math.sqrt(largest), 34)
    return {
        "type": "scattergeo",
        "lat": [lat for lat, _ in points],
        "lon": [lon for _, lon in points],
        "hovertext": texts,
        "hoverinfo": "text",
        "marker": {
            "size": [round(max(widest * math.sqrt(count / largest), 5), 1) for count in counts],
            "color": COLOURS[1],
            "opacity": 0.8,
            "line": {"width": 0.5, "color": "white"},
            **style,
        },
    }


def shading(codes: Sequence[str], counts: Sequence[int], texts: Sequence[str]) -> Record:
    """Countries, darker the more they are named, on a logarithmic scale."""
    top = max(*counts, 2)
    ticks = sorted({round(top ** (step / 3)) for step in range(4)})
    return {
        "type": "choropleth",
        "locations": codes,
        "z": np.log(counts).round(3).tolist(),
        "zmin": 0,
        "zmax": math.log(top),
        "hovertext": texts,
        "hoverinfo": "text",
        "colorscale": [[0, "#b7d4ea"], [1, "#12508c"]],
        "marker": {"line": {"width": 0.4, "color": "white"}},
        "colorbar": colour_bar("Country<br>mentions")
        | {"tickvals": np.log(ticks).tolist(), "ticktext": [f"{tick:,}" for tick in ticks]},
    }


def colour_bar(title: str) -> Record:
    return {"title": {"text": title}, "len": 0.5, "thickness": 12, "outlinewidth": 0}


def world_map(
    title: str,
    traces: list[Record],
    points: Sequence[Point],
    note: str = "",
    places: list[Record] | None = None,
) -> Figure:
    """It opens on the given points. Plotly's own base map would be fetched, so ours is drawn."""
    codes = [feature["id"] for feature in outlines()["features"]]
    land = {
        "type": "choropleth",
        "locations": codes,
        "z": [0] * len(codes),
        "colorscale": [[0, "#e6e3dc"], [1, "#e6e3dc"]],
        "marker": {"line": {"width": 0.5, "color": "#fff"}},
        "showscale": False,
        "hoverinfo": "skip",
    }
    geo = {"visible": False, "fitbounds": False, "bgcolor": "#f3f7fa", **_view(points)}
    if places is None:  # With no panel beside it the map is wide, and can do without the poles.
        geo["lataxis"] = {"range": [-58, 76]}
    layout = {"geo": geo, "margin": dict.fromkeys("lrtb", 0), "showlegend": False, "height": 560}
    return Figure(title, [land, *traces], layout, note, places)


def _view(points: Sequence[Point]) -> Record:
    world = {"projection": {"type": "miller", "rotation": {"lon": 10}}}
    if not points:
        return world
    lat, lon = np.array(points).T
    around = np.sort(lon % 360)
    gaps = np.diff(around, append=around[0] + 360)
    across = 360 - gaps.max()  # The view leaves out the widest stretch with no point in it.
    middle = math.remainder(around[(gaps.argmax() + 1) % len(around)] + across / 2, 360)
    zoom = min(280 / max(across, 1), 130 / max(float(np.ptp(lat)), 1), _MAX_ZOOM)
    if zoom < 1.3:
        return world
    return {
        "projection": {"type": "miller", "scale": float(zoom), "rotation": {"lon": middle}},
        "center": {"lat": float(lat.min() + lat.max()) / 2, "lon": middle},
    }


def curves(
    title: str,
    series: Mapping[str, tuple[Sequence[float], Sequence[float]]],
    across: str,
    up: str,
    note: str = "",
) -> Figure:
    """Shares against a logarithmic axis."""
    dashes = ("solid", "dash", "dot")
    traces = [
        {
            "type": "scatter",
            "mode": "lines" if len(x) > 12 else "lines+markers",
            "name": label(name),
            "x": x,
            "y": y,
            "line": {"dash": dashes[number // len(COLOURS) % len(dashes)]},
        }
        for number, (name, (x, y)) in enumerate(series.items())
    ]
    axis = {
        "title": {"text": across},
        "type": "log",
        "dtick": "D2",
        "tickformat": ",~r",
        "minorloglabels": "complete",
    }
    return Figure(title, traces, _chart(axis, up) | {"showlegend": True}, note)


def bars(title: str, names: Sequence[str], series: Mapping[str, Sequence[float | None]]) -> Figure:
    shown = list(map(label, names))
    traces = [{"type": "bar", "name": name, "x": shown, "y": y} for name, y in series.items()]
    return Figure(title, traces, _chart({"type": "category"}, ""))


def _chart(across: Record, up: str) -> Record:
    return {
        "xaxis": across | {"automargin": True},
        "yaxis": {"title": {"text": up}, "range": [0, 1.02], "tickformat": ".0%"},
        "colorway": COLOURS,
        "margin": {"t": 30, "r": 10, "b": 50},
        "height": 400,
    }
