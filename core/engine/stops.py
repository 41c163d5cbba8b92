"""Why a run stops before its end. Neither loses anything."""


class Waiting(Exception):
    """A step needs a person or an agent who is not here."""


class Paused(Exception):
    """The run cannot go on for now. The message says why."""
