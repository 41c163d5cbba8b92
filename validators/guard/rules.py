"""The programs that destroy things, and the verbs and flags with which they do it."""

import re
from collections.abc import Callable, Iterator
from functools import cache
from typing import NamedTuple

from .command import LISTED, Arguments, Command, Operand, is_opaque, shown
from .danger import Category, Danger
from .paths import SOURCE_ENDINGS

_DRY = "--dry-run --dryrun --help -help"
_PATH = rf"^[.:]|\*|/$|\.(?:{SOURCE_ENDINGS}|json|ya?ml|toml|txt|lock|sh|sql)$"


class _Rule(NamedTuple):
    """All that is given must hold: one of the `phrases`, one of the `flags`, and `when`; but none of `unless`."""

    programs: str
    phrases: str = ""
    flags: str = ""
    unless: str = _DRY
    valued: str = ""
    when: Callable[[Arguments], object] = lambda arguments: True


def _an_operand(pattern: str) -> Callable[[Arguments], bool]:
    return lambda arguments: any(re.fullmatch(pattern, word, re.IGNORECASE) for word in arguments.operands)


def _names_something(arguments: Arguments) -> bool:
    return bool(arguments.placed) or not arguments.affirms("--help --version")


def _checks_out_files(arguments: Arguments) -> bool:
    """Only git can tell a lone path from a branch, so it is told here by its looks."""
    operands = arguments.operands
    return len(operands) > 1 or any("--" in arguments.options or re.search(_PATH, word) for word in operands)


def _restores_the_tree(arguments: Arguments) -> bool:
    return bool(arguments.flag("-W --worktree")) or not arguments.affirms("-S --staged")


def _forces_a_ref(arguments: Arguments) -> bool:
    # The parser takes `+main` for an option, as in `cargo +nightly`.
    return any(word.startswith(("+", ":")) for word in (*arguments.options, *arguments.operands))


def _prunes_at_once(arguments: Arguments) -> bool:
    return bool({"now", "all"} & set(arguments.values("--prune")))


def _deletes_by_request(arguments: Arguments) -> bool:
    return "DELETE" in map(str.upper, arguments.values("-X --method"))


def _does_more_than_look(arguments: Arguments) -> bool:
    return not {"list", "describe", "show", "help"} & set(arguments.operands)


def _has_no_verb(arguments: Arguments) -> bool:
    return arguments.operands in ([], ["."])


_GIT_DRY = f"-n {_DRY}"
_PUSH = _Rule("git-push git-send-pack git-http-push", unless=_GIT_DRY, valued="-o --push-option --repo")
_CHECKOUT = _Rule("git-checkout", valued="-b -B --orphan")
_DOCKER = "docker podman nerdctl"
_RULES: dict[Category, tuple[_Rule, ...]] = {
    "git-force": (
        _PUSH._replace(flags="-f --force --force-with-lease -d --delete --mirror --prune"),
        _PUSH._replace(when=_forces_a_ref),
        _CHECKOUT._replace(flags="-f --force -p --patch --pathspec-from-file"),
        _CHECKOUT._replace(when=_checks_out_files),
        _Rule("git-reset", flags="--hard"),
        _Rule("git-restore", valued="-s --source", when=_restores_the_tree),
        _Rule("git-switch", flags="-f --force --discard-changes", valued="-c -C"),
        _Rule("git-clean", flags="-f --force", unless=_GIT_DRY, valued="-e --exclude"),
        _Rule("git-branch", flags="-D -f --force", valued="--format --sort -u"),
        _Rule("git-stash", "drop|clear", valued="-m --message"),
        _Rule("git-reflog", "expire|delete|drop", unless=_GIT_DRY),
        _Rule("git-worktree", "remove", "-f --force"),
        _Rule("git-submodule", "deinit", "-f --force"),
        _Rule("git-update-ref"),
        _Rule("git-checkout-index", flags="-f --force"),
        _Rule("git-read-tree", flags="--reset"),
        _Rule("git-gc", when=_prunes_at_once),
        _Rule("git-filter-branch git-filter-repo git-prune bfg", unless=f"{_GIT_DRY} --analyze"),
    ),
    "broad-delete": (
        _Rule("rm", flags="-r -R -f -d --recursive --force --dir", unless=""),
        _Rule("rm unlink", unless="", when=_an_operand(rf".*{LISTED}.*|(?:.*/)?\.?\*+(?:\.\*)?")),
        _Rule("rmdir rd shred srm wipe mkfs mke2fs mkswap wipefs blkdiscard", unless="", when=_names_something),
        _Rule("find-delete rimraf del-cli format-volume clear-disk lvremove vgremove"),
        _Rule("dd", when=_an_operand(r"of=(?!/dev/(?:null|stdout|stderr)$).*")),
        _Rule("rsync", flags="--delete --delete-before --delete-after --delete-during --delete-excluded",
              unless=_GIT_DRY),
        _Rule("git-rm", flags="-f --force", unless=f"{_GIT_DRY} --cached"),
        _Rule("remove-item ri del erase", flags="-r -R -f -F", unless="-WhatIf -whatif"),
        _Rule("del erase", when=_an_operand("(?:/[sfq])+")),
        _Rule("format", when=_an_operand("[a-z]:")),
        _Rule("diskutil", "erase.*|zerodisk"),
        _Rule("zfs zpool", "destroy", unless=_GIT_DRY),
        _Rule("crontab", flags="-r", valued="-u"),
        _Rule(_DOCKER, "system|volume prune, volume rm|remove"),
        _Rule("aws", "s3 rm|rb"),
        _Rule("aws", "s3 sync", "--delete"),
        _Rule("gsutil", "rm|rb"),
        _Rule("rclone", "delete|purge|sync", unless=_GIT_DRY),
        _Rule("gh glab", "repo delete"),
        _Rule("gh glab", "api", valued="-X --method", when=_deletes_by_request),
    ),
    "perm-destroy": (
        _Rule("chmod chown chgrp setfacl chattr", flags="-R --recursive", unless=""),
        _Rule("icacls takeown", when=_an_operand("/[tr]")),
    ),
    "publish": (
        _PUSH,
        _Rule("git-subtree git-lfs git-svn hg", "push|dcommit"),
        _Rule("npm pnpm yarn bun lerna", "publish|unpublish|deprecate, npm publish, workspace|workspaces ... publish"),
        _Rule("cargo", "publish|yank", unless=_GIT_DRY),
        _Rule("uv poetry pdm hatch flit rye maturin deno jsr changeset vsce ovsx dart flutter", "publish, pub publish"),
        _Rule("twine maturin", "upload"),
        _Rule("setup.py", "... upload"),
        _Rule("gem nuget dotnet pod helm", "push|yank, nuget|trunk push|delete"),
        _Rule("mvn mvnw", "... deploy|release:perform"),
        _Rule("gradle gradlew sbt", "... (?:.*:)?publish(?!ing|.*local).*"),
        _Rule("mix", "hex.publish"),
        _Rule("gh glab", "release create|delete|delete-asset|upload|edit, pr|mr merge"),
        _Rule("goreleaser", "release", unless=f"--snapshot {_DRY}"),
        _Rule("semantic-release release-it", unless=f"-d --noop --version {_DRY}"),
    ),
    "deploy": (
        _Rule("terraform tofu terragrunt", "apply|destroy|import|taint|force-unlock, run-all apply|destroy"),
        _Rule("terraform tofu terragrunt", "state rm|mv|push, workspace delete", unless=f"-dry-run {_DRY}"),
        _Rule("pulumi", "up|update|destroy|down, stack rm", unless=f"--preview-only {_DRY}"),
        _Rule(
            "kubectl oc",
            "apply|create|delete|replace|patch|edit|scale|autoscale|set|label|annotate|taint|drain|cordon"
            "|uncordon|expose|run, rollout restart|undo|pause|resume",
            valued="-n --namespace --context",
        ),
        _Rule("helm", "install|upgrade|uninstall|delete|del|rollback", valued="-n --namespace"),
        _Rule("helmfile", "apply|sync|destroy|delete"),
        _Rule(_DOCKER, "push, image|manifest|compose push, compose down|rm, stack deploy|rm, service rm|update"),
        _Rule(_DOCKER, "build|buildx", "--push"),
        _Rule("docker-compose podman-compose", "down|rm|push"),
        _Rule(
            "aws",
            "cloudformation deploy|(?:create|update)-stack.*|execute-change-set, .+ (?:delete|terminate)-.*"
            ", lambda|ecs|eks update-(?!kubeconfig).*, deploy create-deployment",
            unless=f"--no-execute-changeset {_DRY}",
        ),
        _Rule("gcloud az", "... deploy|delete, ... deployment .+ create, webapp up", unless=f"--what-if {_DRY}",
              when=_does_more_than_look),
        _Rule("firebase netlify ntl fly flyctl serverless sls sam cdk cdktf sst wrangler eb kamal dokku",
              "deploy|destroy|publish|remove|delete, apps destroy, .+:(?:delete|disable)"),
        # What a project's own script does is not known, but this name says enough.
        _Rule("npm pnpm yarn bun", "run deploy(?::.+)?"),
        _Rule("yarn", "deploy(?::.+)?"),
        _Rule("make just task", unless=_GIT_DRY, valued="-C -f", when=_an_operand("deploy")),
        _Rule("vercel", "deploy|promote|rollback|redeploy|remove|rm"),
        _Rule("vercel", unless=f"--version -v -h {_DRY}", valued="-t --token -S --scope --cwd",
              when=_has_no_verb),
        _Rule("railway azd", "up|down|deploy"),
        _Rule("heroku", "destroy|rollback|apps:destroy|addons:destroy|container:push|container:release"),
        _Rule("eksctl doctl kops", "... delete"),
        _Rule("argocd", "app sync|delete|rollback"),
        _Rule("skaffold", "run|deploy|delete"),
        _Rule("nomad", "run|stop, job run|stop"),
        _Rule("ansible-playbook", unless=f"-C --check --syntax-check --list-tasks --list-hosts --version {_DRY}",
              valued="-i -e -l -t -u"),
    ),
    "db-destroy": (
        _Rule("dropdb dropuser", when=_names_something),
        _Rule("drop truncate", "table|database|schema|view|index .+"),
        _Rule("delete", "from"),
        _Rule("mysqladmin mariadb-admin", "... drop"),
        _Rule("pg_restore mongorestore", flags="-c --clean --drop"),
        _Rule("redis-cli valkey-cli", "flushall|flushdb|del|unlink"),
        _Rule("prisma supabase", "migrate|db reset"),
        _Rule("prisma", "db push", "--force-reset --accept-data-loss"),
        _Rule("sequelize sequelize-cli", "db:drop|db:migrate:undo.*"),
        _Rule("rails rake", "... db:(?:drop|reset|purge|truncate_all|schema:load|migrate:reset)(?::.*)?"),
        _Rule("manage.py django-admin django", "flush|reset_db, migrate .+ zero"),
        _Rule("artisan", "migrate:fresh|migrate:reset|migrate:refresh|db:wipe"),
        _Rule("mix", "ecto.drop|ecto.reset"),
        _Rule("typeorm", "schema:drop"),
        _Rule("flyway liquibase dbmate", "clean|drop|dropall|drop-all"),
        _Rule("alembic", "downgrade", unless=f"--sql {_DRY}"),
        _Rule("flask", "db downgrade", unless=f"--sql {_DRY}", valued="-A --app"),
        _Rule("dotnet", "ef database drop"),
        _Rule("heroku", "pg:reset"),
        _Rule("bq", "rm"),
    ),
    "protected-config-write": (
        _Rule("git-config", "core.hookspath .+, set core.hookspath"),
    ),
}  # fmt: skip


@cache
def _by_program() -> dict[str, list[tuple[Category, _Rule]]]:
    index: dict[str, list[tuple[Category, _Rule]]] = {}
    for category, rules in _RULES.items():
        for rule in rules:
            for program in rule.programs.split():
                index.setdefault(program, []).append((category, rule))
    return index


def broken_by(command: Command) -> Iterator[Danger]:
    name = command.program.replace("git-", "git ", 1).replace("find-", "find -")
    for category, rule in _by_program().get(command.program, ()):
        arguments = command.arguments(rule.valued)
        if arguments.affirms(rule.unless):
            continue
        ends = map(arguments.after, rule.phrases.split(","))
        phrase_end = next((end for end in ends if end is not None), None)
        flag = arguments.flag(rule.flags)
        if phrase_end is None:
            if _hides_its_verb(arguments):
                yield Danger.of("unresolved", f"`{name}` with a computed verb")
        elif (flag or not rule.flags) and rule.when(arguments):
            words = (name, *_verbs(arguments.placed[:phrase_end]), flag)
            yield Danger.of(category, shown(" ".join(filter(None, words))))


def _verbs(phrase: list[Operand]) -> list[str]:
    """Without what may be an option's value, since that could be a secret."""
    return [word.text for word in phrase if not word.may_be_value or word is phrase[-1]]


def _hides_its_verb(arguments: Arguments) -> bool:
    if not arguments.placed:
        return False
    first = arguments.placed[0]
    return not first.may_be_value and (is_opaque(first.text) or first.text == LISTED)
