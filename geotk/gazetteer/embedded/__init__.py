"""The gazetteer that comes with geotk: its table, and the index made from it."""
