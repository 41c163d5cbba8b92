"""Tells people, through webhooks, that a run waits for them or has ended."""

from .delivery import Delivery as Delivery
from .delivery import channels as channels
from .delivery import send_test as send_test
from .notifier import Notifier as Notifier
