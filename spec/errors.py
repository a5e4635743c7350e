"""The errors that a command reports without a traceback."""


class InputError(ValueError):
    """A bad call or input. The message names the place, the cause and the way out; the command exits 2."""


class RunFailed(RuntimeError):
    """A stage of the pipeline failed, and its traceback is in the log. The command exits 1."""
