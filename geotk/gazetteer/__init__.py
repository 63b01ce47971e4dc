"""The gazetteer, the city partition and distances."""
