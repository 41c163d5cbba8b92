"""Programs that run another command: wrappers, containers, remote shells, `find`, `xargs` and git."""

import re
from collections.abc import Callable, Iterator
from itertools import dropwhile, pairwise, takewhile
from typing import NamedTuple

from .command import LISTED, Arguments, Command, Unresolvable

# A command, or the text of a shell script.
Launched = Command | str


class _Launcher(NamedTuple):
    """After its verbs, its options and `skips` operands comes the command, which a shell reads if it `joins`.

    The `valued` options take a value, and the `scripts` options a script. With one of `unless` it runs nothing.
    """

    programs: str
    valued: str = ""
    verbs: str = ""
    skips: int = 0
    joins: bool = False
    scripts: str = ""
    unless: str = ""
    # Its own commands, which only look like other programs.
    own: str = ""


_UV = (
    "--with -w --with-editable --with-requirements --from --python -p --project --directory --package --extra "
    "--group --only-group --no-group --env-file --index --index-url --default-index --config-file --cache-dir --spec"
)
_NODE = "-p --package -w --workspace --filter -F -C --dir --prefix --cwd --registry"
_DOCKER = (
    "-e --env --env-file -u --user -w --workdir -v --volume --volumes-from --mount -p --publish --name --network "
    "--net --platform --entrypoint -l --label -m --memory --cpus --gpus -h --hostname --add-host --cap-add "
    "--cap-drop --device --restart --pull --shm-size --tmpfs --security-opt --ulimit --index -f --file "
    "--project-name --profile --context -H --host"
)
_LAUNCHERS = (
    _Launcher("sudo doas pkexec", "-u --user -g --group -h --host -p --prompt -C -D --chdir -R -r -t -T -U",
              unless="-l --list"),
    _Launcher("env", "-u --unset -C --chdir", scripts="-S --split-string"),
    _Launcher("command", unless="-v -V"),
    _Launcher("builtin nohup setsid busybox toybox coproc unbuffer chronic caffeinate fakeroot torsocks winpty "
              "proxychains cross-env noglob nocorrect wsl { !"),
    _Launcher("exec", "-a"),
    _Launcher("time", "-f --format -o --output"),
    _Launcher("nice ionice", "-n --adjustment -c --class"),
    _Launcher("stdbuf", "-i -o -e"),
    _Launcher("strace ltrace", "-e -o -p -s -u"),
    _Launcher("xvfb-run", "-n -s --server-args"),
    _Launcher("unshare nsenter systemd-run firejail", "-t --target --unit"),
    _Launcher("timeout gtimeout", "-s --signal -k --kill-after", skips=1),
    _Launcher("chroot taskset chrt gosu su-exec", skips=1),
    _Launcher("flock", "-w --timeout -E", skips=1, scripts="-c --command"),
    _Launcher("su runuser script sg nix-shell", "-u -s", skips=1, scripts="-c --command --run"),
    _Launcher("eval", joins=True),
    _Launcher("watch", "-n --interval", joins=True),
    _Launcher("entr"),
    _Launcher("sshpass", "-p -f"),
    _Launcher("ssh", "-b -c -D -E -F -i -J -L -l -m -O -o -p -R -S -W", skips=1, joins=True),
    _Launcher("tmux", "-t -s -n -c -L", "new|new-session|new-window|split-window|send|send-keys", joins=True),
    _Launcher("screen", "-S"),
    _Launcher("uvx", _UV),
    _Launcher("uv", _UV, "tool run"),
    _Launcher("uv pipx", _UV, "run"),
    _Launcher("poetry pipenv pdm hatch rye pixi", "-C --directory -P --project -e --environment", "run"),
    _Launcher("conda mamba micromamba", "-n --name -p --prefix --cwd", "run"),
    _Launcher("npx pnpx bunx corepack", _NODE, scripts="-c --call"),
    _Launcher("npm pnpm yarn bun", _NODE, "exec|x|dlx", scripts="-c --call"),
    _Launcher("yarn", _NODE, "workspace", skips=1),
    _Launcher("pnpm yarn bun", _NODE, own="rm install ln unlink patch env set"),
    _Launcher("bundle rbenv pyenv asdf composer lerna", "", "exec"),
    _Launcher("direnv aws-vault", "", "exec", skips=1),
    _Launcher("dotenv", "-e -f -c"),
    _Launcher("dotenv dotenvx doppler op heroku railway", "-f -a --app --env-file", "run"),
    _Launcher("coverage", "--source --rcfile", "run"),
    _Launcher("docker podman nerdctl", _DOCKER, "compose|container exec|run", skips=1),
    _Launcher("docker podman nerdctl docker-compose", _DOCKER, "exec|run", skips=1),
    _Launcher("kubectl oc", "-n --namespace -c --container --context", "exec", skips=1),
    _Launcher("git-submodule", "", "foreach", joins=True),
    _Launcher("git-bisect", "", "run"),
    _Launcher("git-rebase", skips=3, scripts="-x --exec"),
)  # fmt: skip
_READS_INPUT_WITH = {"ssh": "sh", "su": "sh", "sudo": "sh", "uv": "python"}
_ASSIGNMENT = r"[A-Za-z_]\w*="


def launched_by(command: Command) -> Iterator[Launched]:
    program = command.program
    if special := _SPECIAL.get(program):
        yield from special(command)
    for launcher in _LAUNCHERS:
        if program in launcher.programs.split() and (inner := list(_through(launcher, command))):
            yield from inner
            return


def _through(launcher: _Launcher, command: Command) -> Iterator[Launched]:
    rest: list[str] = list(command.words[1:])
    scripts: list[str] = []
    # Options may stand before each verb, each skipped operand, and the command itself.
    for step in (*launcher.verbs.split(), *[""] * launcher.skips, None):
        arguments = Arguments.parse(rest, f"{launcher.valued} {launcher.scripts}", in_order=True)
        rest = arguments.operands[1:] if arguments.operands[:1] == ["-"] else arguments.operands
        scripts += arguments.values(launcher.scripts)
        if arguments.affirms(launcher.unless) or (step and "".join(rest[:1]) not in step.split("|")):
            return
        for folder in arguments.values("-C --chdir --directory"):
            command = command._replace(cwd=command.path(folder))
        if step is not None:
            rest = rest[1:]
    if not rest or rest[0] not in launcher.own.split():
        yield from _launched(launcher, command, scripts, rest)


def _launched(
    launcher: _Launcher, command: Command, scripts: list[str], rest: list[str]
) -> Iterator[Launched]:
    if scripts:
        yield from (" ".join([script, *rest]) for script in scripts)
    elif launcher.joins and rest:
        yield " ".join(rest)
    elif rest:
        settings = list(takewhile(lambda word: re.match(_ASSIGNMENT, word), rest))
        if settings:
            yield command.running("export", *settings)
        yield command.running(*rest[len(settings) :])
    elif command.stdin and command.program in _READS_INPUT_WITH:
        yield command.running(_READS_INPUT_WITH[command.program])


def _git(command: Command) -> Iterator[Launched]:
    """`git -C app push` becomes `git-push`, in `app`."""
    arguments = command.arguments("-C -c --git-dir --work-tree --namespace --config-env", in_order=True)
    for folder in arguments.values("-C"):
        command = command._replace(cwd=command.path(folder))
    if arguments.placed and not arguments.affirms("--help"):
        verb, *rest = arguments.operands
        yield command.running(f"git-{verb}", *rest)
        for setting in arguments.values("-c"):
            name, _, body = setting.partition("=")
            if name.lower() == f"alias.{verb}".lower():
                yield " ".join([_aliased(body), *rest])


def _git_config(command: Command) -> Iterator[Launched]:
    """An alias is judged when it is made, since its use tells nothing."""
    yield from (_aliased(body) for name, body in pairwise(command.words) if name.lower().startswith("alias."))


def _aliased(body: str) -> str:
    return body[1:] if body.startswith("!") else f"git {body}"


def _xargs(command: Command) -> Iterator[Launched]:
    valued = "-I -J -n -P -L -s -d -E -a -j --max-args --max-procs --delimiter --arg-file --jobs"
    arguments = command.arguments(valued, in_order=True)
    words = list(takewhile(lambda word: not word.startswith(":::"), arguments.operands))
    slot = "".join(arguments.values("-I -J --replace")[:1]) or "{}"
    filled = [word.replace(slot, LISTED) for word in words]
    if filled == words:
        filled.append(LISTED)
    if command.program == "parallel":
        yield " ".join(filled)
    elif words:
        yield command._replace(words=tuple(filled), stdin=None)


def _find(command: Command) -> Iterator[Launched]:
    """What it finds is known by its `-name`, which is enough to tell `.env` from `*.py`."""
    rest = iter(command.words[1:])
    found = LISTED
    start = next((word for word in command.words[1:2] if not word.startswith("-")), ".")
    for word in rest:
        if word in ("-name", "-iname"):
            found = f"{LISTED}/{next(rest, '')}"
        elif word in ("-path", "-ipath", "-regex", "-printf"):
            next(rest, "")
        elif word == "-delete":
            yield command.running("find-delete")
            yield command.running("rm", f"{start}/{found}")
        elif word in ("-exec", "-execdir", "-ok", "-okdir"):
            inner = takewhile(lambda word: word not in (";", "+"), rest)
            yield command.running(*(word.replace("{}", f"{start}/{found}") for word in inner))


def _after(markers: str, *through: str) -> Callable[[Command], Iterator[Launched]]:
    """For a program that runs all that follows one of these words."""

    def launched(command: Command) -> Iterator[Launched]:
        if rest := list(dropwhile(lambda word: word not in markers.split(), command.words))[1:]:
            yield command.running(*through, *rest)

    return launched


def _windows_shell(command: Command) -> Iterator[Launched]:
    for at, word in enumerate(command.words[1:], 2):
        if word.lower() in ("-e", "-ec", "-enc", "-encodedcommand"):
            raise Unresolvable("an encoded PowerShell command")
        if word.lower() in ("/c", "/k", "-c", "-command"):
            yield " ".join(command.words[at:]).replace("\\", "/")
            return
    yield command.running("sh") if command.stdin else " ".join(command.arguments(in_order=True).operands)


def _trap(command: Command) -> Iterator[Launched]:
    yield from command.arguments().operands[:1]


def _alias(command: Command) -> Iterator[Launched]:
    yield from (word.partition("=")[2] for word in command.words[1:])


def _each_operand(command: Command) -> Iterator[Launched]:
    yield from command.arguments().operands


_SPECIAL: dict[str, Callable[[Command], Iterator[Launched]]] = {
    "git": _git,
    "git-config": _git_config,
    "find": _find,
    "trap": _trap,
    "alias": _alias,
    **dict.fromkeys(("xargs", "parallel"), _xargs),
    **dict.fromkeys(("fd", "fdfind"), _after("-x -X --exec --exec-batch", "xargs")),
    **dict.fromkeys(("mise", "devbox", "infisical", "nix"), _after("-- -c --command")),
    **dict.fromkeys(("cmd", "powershell", "pwsh"), _windows_shell),
    **dict.fromkeys(("concurrently", "hyperfine"), _each_operand),
}
