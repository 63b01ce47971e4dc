"""Where authors live: home cities, location-indicative words, classifiers, the model file."""
