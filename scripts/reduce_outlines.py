"""Reduce Natural Earth's countries to the outlines that `geotk report` draws.

micromamba create -p ne -c conda-forge --no-deps cartopy_offlinedata
pip install pyshp shapely
python scripts/reduce_outlines.py ne/share/cartopy/shapefiles/natural_earth
"""

import gzip
import json
import sys
from collections import defaultdict
from pathlib import Path

import shapefile
import shapely

TARGET = Path(__file__).parent.parent / "geotk/report/assets/countries.geojson.gz"
TOLERANCE_DEGREES, GRID_DEGREES = 0.09, 0.01


def main(folder: Path) -> None:
    parts = defaultdict(list)
    layer = shapefile.Reader(folder / "cultural/ne_50m_admin_0_countries_lakes")
    for item in layer.iterShapeRecords():
        fields = {name.lower(): value for name, value in item.record.as_dict().items()}
        code = fields["name"] if fields["iso_a2_eh"] == "-99" else fields["iso_a2_eh"]
        parts[code].append(shapely.make_valid(shapely.geometry.shape(item.shape)))
    whole = [shapely.union_all(shapes) for shapes in parts.values()]
    found = []
    for code, shape in zip(parts, shapely.coverage_simplify(whole, TOLERANCE_DEGREES), strict=True):
        shape = shapely.set_precision(shapely.make_valid(shape, method="structure"), GRID_DEGREES)
        if not shape.is_empty:
            found.append({"type": "Feature", "id": code, "geometry": shape.__geo_interface__})
    text = json.dumps({"type": "FeatureCollection", "features": found}, separators=(",", ":"))
    TARGET.write_bytes(gzip.compress(text.encode(), mtime=0))


if __name__ == "__main__":
    main(Path(sys.argv[1]))
