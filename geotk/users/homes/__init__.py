"""Posts grouped into users, their home cities, and the test split."""
