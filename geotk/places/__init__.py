"""Which places a text names: recognisers, the resolver and the geoparser."""
