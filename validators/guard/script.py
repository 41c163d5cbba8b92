"""Follows a shell script without running it, and lists every command that it could run."""

from collections.abc import Sequence

from tree_sitter import Node

from .command import UNKNOWN, Command, Unresolvable
from .expansion import Expander, fields, readings
from .interpreters import interpreted_by
from .launchers import Launched, launched_by
from .streams import printed_by, saved_by
from .syntax import parse, text_of, words_among

_LONGEST = 1_000_000
_MOST_STEPS = 20_000
_MOST_VALUES = 8
_DEEPEST = 16
_REDIRECTS = ("file_redirect", "heredoc_redirect", "herestring_redirect")
_SETS_VARIABLES = ("read", "mapfile", "readarray", "unset")
_EXPANDED = ("string", "concatenation", "expansion", "command_substitution", "process_substitution")


class _Exhausted(Exception):
    pass


class Script:
    """Every branch is taken. `doubts` names the parts that could not be followed."""

    def __init__(self, text: str) -> None:
        self.commands: list[Command] = []
        self.doubts: list[str] = []
        self._cwd = self._previous_cwd = ""
        self._files: dict[str, str] = {}
        self._stdin: str | None = None
        self._depth = self._read = self._steps = 0
        self._words = Expander(self._substituted, self._file_holding)
        try:
            self._script(text, None)
        except (_Exhausted, RecursionError):
            self.doubts.append("a script so long or so deeply nested")

    def _step(self) -> None:
        self._steps += 1
        if self._steps > _MOST_STEPS or self._depth > _DEEPEST:
            raise _Exhausted

    def _script(self, text: str, stdin: str | None) -> str:
        self._read += len(text)
        if self._read > _LONGEST or "\0" in text:
            self.doubts.append("text so long" if self._read > _LONGEST else "text with a NUL in it")
            return UNKNOWN
        tree = parse(text)
        if tree.has_error:
            self.doubts.append("text that does not parse as a shell command")
        return self._follow(tree, stdin)

    def _follow(self, node: Node, stdin: str | None, trailing: Sequence[Node] = ()) -> str:
        """Gives what the statement prints. `trailing` are redirects that belong to its last command."""
        self._step()
        try:
            return self._statement(node, stdin, trailing)
        except Unresolvable as doubt:
            self.doubts.append(str(doubt))
            return UNKNOWN

    def _follow_each(self, nodes: Sequence[Node], stdin: str | None) -> str:
        return "".join([self._follow(node, stdin) for node in nodes])

    def _statement(self, node: Node, stdin: str | None, trailing: Sequence[Node]) -> str:
        children = node.named_children
        match node.type:
            case "redirected_statement":
                body = node.child_by_field_name("body")
                redirects = [*(child for child in children if child != body), *trailing]
                if body and body.type in ("command", "list", "pipeline", "negated_command"):
                    return self._follow(body, stdin, redirects)
                return self._redirected(body, [], redirects, stdin)
            case "command" | "declaration_command":
                return self._command(node, stdin, trailing)
            case "pipeline":
                for child in children:
                    stdin = self._follow(child, stdin, trailing if child == children[-1] else ())
                return stdin or ""
            case "list" | "negated_command":
                output = ""
                for child in children:
                    output += self._follow(child, stdin, trailing if child == children[-1] else ())
                return output
            case _ if trailing:
                return self._redirected(node, [], trailing, stdin)
            case "file_redirect":
                return self._redirected(None, [], [node], stdin)
            case "variable_assignment":
                self._assign(node)
            case "for_statement":
                return self._loop(node, stdin)
            case "binary_expression" if _is_redirect_in_test(node):
                self._note_writes(fields(self._words.word(children[-1:])))
                self._follow(children[0], stdin)
            case "subshell":
                cwd = self._cwd
                output = self._follow_each(children, stdin)
                self._cwd = cwd
                return output
            case kind if kind in _EXPANDED:
                self._words.word([node])
            case _:
                return self._follow_each(children, stdin)
        return ""

    def _command(self, node: Node, stdin: str | None, trailing: Sequence[Node]) -> str:
        words: list[Node] = []
        redirects: list[Node] = []
        for child in node.children:
            if child.type == "variable_assignment":
                self._assign(child)
            elif child.type == "subshell":
                self._follow(child, stdin)
            else:
                (redirects if child.type in _REDIRECTS else words).append(child)
        return self._redirected(None, words, [*redirects, *trailing], stdin)

    def _loop(self, node: Node, stdin: str | None) -> str:
        texts = [text for value in node.children_by_field_name("value") for text in self._words.word([value])]
        output = ""
        for value in dict.fromkeys(fields(texts) or [UNKNOWN]):
            self._words.variables[text_of(node.child_by_field_name("variable"))] = [value]
            output += self._follow_each(node.children_by_field_name("body"), stdin)
        return output

    def _assign(self, node: Node) -> None:
        name, value = text_of(node.child_by_field_name("name")), node.child_by_field_name("value")
        self.commands.append(Command(("export", name)))
        variables = self._words.variables
        values = self._words.word([value], quoted=True) if value else [""]
        if any(child.type == "+=" for child in node.children):
            values = ["".join(parts) for parts in readings([variables.get(name, [UNKNOWN]), values])]
        # In a branch or a loop, the old value may live on.
        is_certain = node.parent is not None and node.parent.type == "program"
        values = values if is_certain else list(dict.fromkeys([*variables.get(name, ()), *values]))
        variables[name] = values if len(values) <= _MOST_VALUES else [UNKNOWN]

    def _redirected(
        self, body: Node | None, words: list[Node], redirects: Sequence[Node], stdin: str | None
    ) -> str:
        """The grammar files the rest of a line under its redirect: more arguments, more redirects, a pipe."""
        targets: list[str] = []
        sequel: list[Node] = []
        self._stdin, pending = stdin, list(redirects)
        for redirect in pending:
            if redirect.type == "heredoc_redirect":
                stdin = self._document(redirect)
                words += redirect.children_by_field_name("argument")
                pending += redirect.children_by_field_name("redirect")
                sequel += [child for child in redirect.named_children if child.type == "pipeline"]
                sequel += redirect.children_by_field_name("right")
                continue
            operator = next((child.type for child in redirect.children if not child.is_named), "")
            operands = [child for child in redirect.named_children if child.type != "file_descriptor"]
            first, *more = words_among(operands) or [[]]
            words += [node for word in more for node in word]
            texts = fields(self._words.word(first, quoted=operator == "<<<"))
            if operator == "<<<":
                stdin = "\n".join(texts)
            elif operator == "<":
                stdin = self._files.get(self._path("".join(texts)))
            elif ">" in operator:
                targets += [text for text in texts if not (operator == ">&" and text.isdigit())]
        self._note_writes(targets)
        paths = [self._path(target) for target in targets]
        output = self._follow(body, stdin) if body else self._simple(words, stdin)
        self._files |= {path: (self._files.get(path, "") + output)[:_LONGEST] for path in paths}
        for statement in sequel:
            output = self._follow(statement, output if statement.type == "pipeline" else None)
        return output

    def _note_writes(self, targets: Sequence[str]) -> None:
        self.commands += [Command((">", target), self._cwd) for target in targets if target]

    def _document(self, redirect: Node) -> str:
        parts = {child.type: text_of(child) for child in redirect.children}
        text = parts.get("heredoc_body", "")
        is_literal = any(quote in parts.get("heredoc_start", "") for quote in "'\"\\")
        return text if is_literal else self._words.document(text)

    def _simple(self, words: Sequence[Node], stdin: str | None) -> str:
        choices = [self._words.word(word) for word in words_among(words)]
        return "".join(
            self._run(Command(tuple(fields(reading)), self._cwd, stdin)) for reading in readings(choices)
        )

    def _run(self, command: Command) -> str:
        if not command.words:
            return ""
        self._step()
        self.commands.append(command)
        self._files |= saved_by(command)
        self._note_effect_on_shell(command)
        self._depth += 1
        try:
            launched = (*launched_by(command), *interpreted_by(command, self._files))
            outputs = [self._launch(inner, command.stdin) for inner in launched]
        finally:
            self._depth -= 1
        return "".join(outputs) if outputs else printed_by(command, self._files)

    def _launch(self, inner: Launched, stdin: str | None) -> str:
        if isinstance(inner, Command):
            return self._run(inner)
        # A script that came on the input has used it up.
        return self._script(inner, None if inner == stdin else stdin)

    def _note_effect_on_shell(self, command: Command) -> None:
        if command.program in ("cd", "pushd", "popd"):
            folder = next(iter(command.arguments().operands), "~" if command.program == "cd" else "-")
            arrived = self._previous_cwd if folder == "-" else command.path(folder)
            self._previous_cwd, self._cwd = self._cwd, arrived
        elif command.program in _SETS_VARIABLES or command.words[:2] == ("printf", "-v"):
            self._words.variables |= {name: [UNKNOWN] for name in command.arguments().operands}

    def _substituted(self, script: Node | str) -> str:
        cwd, stdin = self._cwd, self._stdin
        if isinstance(script, str):
            output = self._script(script, stdin)
        else:
            # What `>(…)` is fed is not known here, though it may be a download that is passed along.
            fed = (stdin or UNKNOWN) if text_of(script).startswith(">(") else stdin
            output = self._follow_each(script.named_children, fed)
        self._cwd, self._stdin = cwd, stdin
        return output or UNKNOWN

    def _file_holding(self, text: str) -> str:
        self._files[path := f"/dev/fd/{len(self._files) + 10}"] = text
        return path

    def _path(self, name: str) -> str:
        return Command((), self._cwd).path(name)


def _is_redirect_in_test(node: Node) -> bool:
    """Between single brackets, `>` does not compare."""
    operator, parent = text_of(node.child_by_field_name("operator")), node.parent
    return operator in (">", ">>") and parent is not None and parent.children[0].type == "["
