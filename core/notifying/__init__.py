"""Tells people, through webhooks, that a run waits for them or has ended."""

from .delivery import Delivery as Delivery
from .delivery import channel_states as channel_states
from .delivery import channels as channels
from .notifier import Notifier as Notifier
