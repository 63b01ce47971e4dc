"""The report on `predict`: where users were placed, and how well."""
