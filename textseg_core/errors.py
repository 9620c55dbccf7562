"""Errors that a user can act on. Each message names the cause and the remedy."""


class InputError(ValueError):
    """A document, title, option or file that cannot be used as given."""


class TooLargeError(InputError):
    """Input past a stated limit."""


class CheckpointError(InputError):
    """A model that is unknown, damaged or made for the other job."""


class DownloadError(CheckpointError):
    """A model whose pretrained base is not on this computer, and was not fetched."""
