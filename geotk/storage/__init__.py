"""Files that geotk writes for itself: replaced whole, spooled, archived or cached."""
