"""The errors geotk raises on purpose. Their messages are written for the user."""


class GeotkError(Exception):
    """The work cannot go on."""


class UsageError(GeotkError):
    """An option or a combination of options is wrong."""


class InputError(GeotkError):
    """An input cannot be read to its end."""


class FetchError(GeotkError):
    """A model cannot be downloaded."""


class RecordError(GeotkError):
    """One record is unusable; the others are not affected."""
