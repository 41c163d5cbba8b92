import os
import subprocess
import sys
from pathlib import Path

HOLDER = """
from gatework.core.workspace.scratch import scratch_folder
with scratch_folder() as folder:
    (folder / "file").touch()
    print(folder, flush=True)
    input()
"""


def test_a_killed_process_s_folder_is_removed_by_the_next_and_a_live_one_s_is_not(tmp_path):
    def start():
        env = os.environ | {"TMPDIR": str(tmp_path)}
        pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
        process = subprocess.Popen([sys.executable, "-c", HOLDER], env=env, **pipes)
        return process, Path(process.stdout.readline().strip())

    (live, in_use), (killed, abandoned) = start(), start()
    killed.kill()
    killed.communicate()
    (tmp_path / "mine").mkdir()
    (tmp_path / "gatework-scratch-link").symlink_to("mine")
    for folder in (in_use, abandoned, tmp_path / "mine"):
        os.utime(folder, (0, 0))

    start()[0].communicate("\n")
    assert (in_use / "file").exists()
    live.communicate("\n")
    assert sorted(path.name for path in tmp_path.iterdir()) == ["gatework-scratch-link", "mine"]
