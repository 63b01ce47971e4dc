"""Reduce Natural Earth's countries to the outlines that `geotk report` draws.

It takes the same folder, and needs the same packages, as reduce_natural_earth.py.
"""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

import shapely
from reduce_natural_earth import features

TARGET = Path(__file__).parent.parent / "geotk/gazetteer/data/countries.geojson.gz"
TOLERANCE_DEGREES, GRID_DEGREES = 0.09, 0.01


def main(folder: Path) -> None:
    parts = defaultdict(list)
    for fields, geometry in features(folder / "cultural/ne_50m_admin_0_countries_lakes"):
        parts[fields["name"] if fields["iso_a2_eh"] == "-99" else fields["iso_a2_eh"]].append(
            geometry
        )
    whole = [shapely.union_all(shapes) for shapes in parts.values()]
    found = []
    for code, shape in zip(parts, shapely.coverage_simplify(whole, TOLERANCE_DEGREES), strict=True):
        shape = shapely.set_precision(shapely.make_valid(shape, method="structure"), GRID_DEGREES)
        if not shape.is_empty:
            # Plotly draws on a sphere, and takes a clockwise ring to hold what is inside it.
            geometry = shapely.orient_polygons(shape, exterior_cw=True).__geo_interface__
            found.append({"type": "Feature", "id": code, "geometry": geometry})
    text = json.dumps({"type": "FeatureCollection", "features": found}, separators=(",", ":"))
    TARGET.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
