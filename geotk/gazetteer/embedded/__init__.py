"""Building the gazetteer that comes with geotk."""
