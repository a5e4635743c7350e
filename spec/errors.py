"""The error that a user can fix."""


class InputError(ValueError):
    """A bad call or input. The message names the place, the cause and the way out; the command exits 2."""
