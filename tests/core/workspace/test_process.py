import asyncio
import os
import sys

import pytest

from gatework.core.workspace.process import run

from .processes import LINGERER, eventually, is_released


async def shell(command, folder, timeout=60):
    return await run(["sh", "-c", command], folder, {"PATH": os.defpath}, timeout)


async def test_both_outputs_and_the_status_come_back_without_colour(tmp_path):
    ran = await shell(r"printf '\033[31mout\033[0m\n'; echo err >&2; cat; exit 3", tmp_path)

    assert (ran.ending, ran.output, ran.ok) == ("exited 3", "out\nerr\n", False)


async def test_long_output_keeps_both_ends(tmp_path):
    ran = await shell("echo first; yes | head -n 500000; echo last", tmp_path)

    assert ran.ok
    assert len(ran.output) < 200_000
    assert ran.excerpt(100).startswith("first")
    assert ran.excerpt(100).endswith("last")


async def test_a_flood_is_stopped(tmp_path):
    assert "printing more than" in (await shell("yes", tmp_path)).cut


async def test_a_time_out_is_a_failure(tmp_path):
    ran = await shell("sleep 120", tmp_path, timeout=0.2)

    assert (ran.ending, ran.ok) == ("timed out after 0.2 s", False)


async def test_what_a_program_leaves_in_the_background_is_ended(tmp_path):
    program = "import fcntl, subprocess\nlock = open('lock', 'w')\nfcntl.flock(lock, fcntl.LOCK_EX)\n"
    program += "subprocess.Popen(['sleep', '120'], pass_fds=[lock.fileno()])"

    assert (await run([sys.executable, "-c", program], tmp_path, {"PATH": os.defpath}, 60)).ok
    assert eventually(lambda: is_released(tmp_path / "lock"))


async def test_cancelling_ends_a_child_that_left_the_group(tmp_path):
    running = asyncio.create_task(run([sys.executable, "-c", LINGERER], tmp_path, {"PATH": os.defpath}, 60))
    assert await asyncio.to_thread(eventually, (tmp_path / "started").exists)
    assert not is_released(tmp_path / "lock")

    running.cancel()

    with pytest.raises(asyncio.CancelledError):
        await running
    assert eventually(lambda: is_released(tmp_path / "lock"))
