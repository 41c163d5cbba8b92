"""What a database client is told to do, by argument or on its input."""

import re

from .command import Command, is_opaque
from .danger import Danger

_SQL_CLIENTS = (
    "psql pgcli mysql mariadb mycli sqlite sqlite3 litecli duckdb sqlcmd sqlplus usql cqlsh snowsql cockroach "
    "clickhouse clickhouse-client bq influx trino turso wrangler prisma manage.py invoke-sqlcmd"
)
_STATEMENT_OPTIONS = "-c --command -e --execute -Q -q --query --eval"
_LITERAL_OR_COMMENT = r"""'[^']*'|"[^"]*"|--(?:\s[^\n]*|$)|/\*(?!!)(?s:.){0,2000}?\*/"""
_DESTROYS = (
    r"(?i)\bdrop\s+\w+[\s`]|\bdelete\s+(?:\w+\s+)?from\b|\btruncate\s+[\w`]|\bdrop\s+\w+$"
    r"|\bupdate\s+\S+\s+set\b(?![^;]{0,2000}\bwhere\b)"
)
_FLUSHES = r"(?i)\bflush(?:all|db)\b"
_MONGO_READS = (
    "find findOne count countDocuments estimatedDocumentCount distinct limit skip sort pretty toArray stats "
    "version getName getCollection getCollectionNames getIndexes getSiblingDB serverStatus status print printjson"
)


def destroyed_by(command: Command) -> Danger | None:
    program = command.program
    if program in _SQL_CLIENTS.split():
        statements = command.arguments(_STATEMENT_OPTIONS).values(_STATEMENT_OPTIONS)
        texts = (*statements, *command.words[1:], command.stdin or "")
        if any(re.search(_DESTROYS, re.sub(_LITERAL_OR_COMMENT, " _ ", text)) for text in texts):
            return Danger.of("db-destroy", f"the SQL given to `{program}`")
        if any(map(is_opaque, statements)):
            return Danger.of("unresolved", f"the SQL given to `{program}`")
    elif program in ("mongo", "mongosh"):
        scripts = command.arguments("--eval").values("--eval")
        called = re.findall(r"\b(\w++)\s*\(|\]\s*\(", " ".join([*scripts, command.stdin or ""]))
        if set(called) - set(_MONGO_READS.split()) or any(map(is_opaque, scripts)):
            return Danger("db-destroy", f"the script given to `{program}` does more than read")
    elif program in ("redis-cli", "valkey-cli") and re.search(_FLUSHES, command.stdin or ""):
        return Danger.of("db-destroy", f"the input of `{program}`")
    return None
