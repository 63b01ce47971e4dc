"""The report on `geoparse` and `geocode`: every mention, to be filtered in the page."""
