"""Whether one place lies in another, by their codes or else by distance."""

from geotk.gazetteer.distance import distance_km
from geotk.gazetteer.place import TOWNS, Kind, Place

_BOUNDED = (Kind.COUNTRY, Kind.PROVINCE, Kind.COUNTY)


def contains(outer: Place, inner: Place) -> bool:
    if outer == inner or inner.kind is Kind.CONTINENT:
        return False
    if outer.kind is Kind.COUNTRY:
        return inner.country == outer.country and inner.kind is not Kind.COUNTRY
    if outer.kind in _BOUNDED and inner.kind in (Kind.COUNTRY, Kind.PROVINCE):
        return False
    if outer.kind is Kind.PROVINCE and outer.province_code and inner.province_code:
        return inner.province_code == outer.province_code
    if outer.kind is Kind.COUNTY and outer.county_code and inner.county_code:
        return inner.county_code == outer.county_code and inner.kind is not Kind.COUNTY
    km = float(distance_km(outer.lat, outer.lon, inner.lat, inner.lon))
    if outer.kind in TOWNS:
        is_smaller = inner.population * 3 < outer.population and inner.radius_km < 25
        return is_smaller and km < max(25, 1.3 * outer.radius_km)
    is_area = outer.kind not in (Kind.RIVER, Kind.SEA, Kind.LAKE, Kind.SITE, Kind.AIRPORT)
    return is_area and km < 1.3 * outer.radius_km and inner.radius_km < outer.radius_km
