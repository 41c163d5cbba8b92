"""Runs at the start of `lean_python`, and spares a short run of a real test runner the work that it never uses."""

import atexit
import gc
import os
import sys

UNUSED_PLUG_INS = (
    "cacheprovider debugging doctest faulthandler legacypath logging pastebin setuponly setupplan stepwise"
    " threadexception unraisableexception"
)


def defer(name, *classes):
    """Puts off the import of a module until it is used, or until one of these classes of it is called."""
    import importlib

    def real(attribute):
        if sys.modules.get(name) is stand_in:
            del sys.modules[name]
        return getattr(importlib.import_module(name), attribute)

    stand_in = sys.modules[name] = type(sys)(name)
    stand_in.__getattr__ = real
    # Every `from … import` asks for the one, and every traceback for the other.
    stand_in.__path__, stand_in.__file__ = [], name
    for kind in classes:
        setattr(stand_in, kind, lambda *given, kind=kind, **named: real(kind)(*given, **named))
    parent, _, child = name.rpartition(".")
    if parent in sys.modules:
        setattr(sys.modules[parent], child, stand_in)


# A third of a short run goes on collecting garbage that the exit frees anyway.
gc.disable()
gc.collect = lambda *_: 0
atexit.register(gc.freeze)

if any(word.endswith("pytest") for word in sys.orig_argv[:3]):
    os.environ["PYTEST_DISABLE_PLUGIN_AUTOLOAD"] = "1"
    blocked = " ".join(f"-p no:{name}" for name in UNUSED_PLUG_INS.split())
    os.environ["PYTEST_ADDOPTS"] = f"{blocked} {os.environ.get('PYTEST_ADDOPTS', '')}"
    defer("importlib.metadata")
    defer("pygments.formatters.terminal", "TerminalFormatter")
    defer("pygments.lexer", "Lexer")
    defer("pygments.lexers.diff", "DiffLexer")
    defer("pygments.lexers.python", "PythonLexer")
elif "unittest" in sys.orig_argv[:3]:
    defer("difflib")
    defer("pprint")
