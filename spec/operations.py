"""How scheduled runs take new data, and what they run on."""

from evenhand.spec.base import Section


class Spans(Section):
    """Dated folders of data."""


class Retention(Section):
    """What a root keeps."""


class Compute(Section):
    """What the stages run on. None of it changes a result."""
