"""Errors that are the user's to fix. The command line prints them as one line."""


class KorcorefError(Exception):
    """A failure with a message that names its cause. Exit status 1."""


class InputError(KorcorefError, ValueError):
    """Data that cannot be read. The message names the file, the record and the cause."""


class UsageError(KorcorefError, ValueError):
    """A wrong option or path, found before any work starts. Exit status 2."""
