"""Tells whether the processes that a test started are gone, by a lock that lives as long as any of them."""

import fcntl
import time

# It leaves its process group, and stops by itself if nothing else stops it.
LINGERER = """
import fcntl, subprocess, time
lock = open("lock", "w")
fcntl.flock(lock, fcntl.LOCK_EX)
subprocess.Popen(["sleep", "120"], pass_fds=[lock.fileno()], start_new_session=True)
open("started", "w").close()
time.sleep(120)
"""


def eventually(condition):
    deadline = time.monotonic() + 30
    while not (found := condition()) and time.monotonic() < deadline:
        time.sleep(0.02)
    return found


def is_released(lock):
    with lock.open() as file:
        try:
            fcntl.flock(file, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except BlockingIOError:
            return False
    return True
