"""A translation memory's entries in SQLite, where they can be found without reading them all."""

import hashlib
import json
import sqlite3
import threading
import weakref
from collections.abc import Iterable
from contextlib import closing
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

import numpy as np

from seq2rnn.text.segment import Pair

MAX_PAIRS = 30
"""The most that one query gives."""
POSTINGS = 1000
"""About how many entries a search for similar ones counts, and one more for each 200 entries."""

_LATEST, _COMMONEST = "id DESC", "count DESC, id"
_SCHEMA = """
CREATE TABLE entries (
    id INTEGER PRIMARY KEY AUTOINCREMENT, source, target, stems, text_key, template_key, pair_key,
    count DEFAULT 1, UNIQUE (text_key, pair_key)
);
CREATE INDEX templates ON entries (template_key) WHERE template_key;
CREATE VIRTUAL TABLE postings USING fts5(
    terms, content='', detail=none, columnsize=0, tokenize=ascii
);
CREATE VIRTUAL TABLE terms USING fts5vocab(postings, row);
"""
_SEAL = """
INSERT INTO postings (postings) VALUES ('optimize');
CREATE TABLE counted (term PRIMARY KEY, doc) WITHOUT ROWID;
INSERT INTO counted SELECT term, doc FROM terms;
DROP TABLE terms;
ALTER TABLE counted RENAME TO terms;
"""
_WITH_RAREST_TERMS = """
SELECT json_group_array(id) FROM (
    SELECT postings.rowid AS id FROM (
        SELECT term, sum(doc) OVER (ORDER BY doc, term) - doc AS before
        FROM terms WHERE term IN (SELECT value FROM json_each(:terms))
    ) CROSS JOIN postings WHERE before < :postings AND postings MATCH '"' || term || '"'
    LIMIT 4 * :postings
)
"""


class Entry(NamedTuple):
    source: str
    target: str
    stems: str
    """What sources are compared by, with spaces between."""
    text_key: str
    """It is the same for sources that are an exact match."""
    template_key: str
    """The same, but numbers and placeholders may differ. A source with none has a blank."""


class MemoryIndex:
    """Several threads may use it at once.

    The best entry is the latest. Once the index is sealed, it is the commonest, or the earliest.
    """

    def __init__(self, database: sqlite3.Connection, order: str) -> None:
        self._order = order
        self._database, self._lock = database, threading.Lock()
        weakref.finalize(self, database.close)
        self._last_id = self._query("SELECT max(id) FROM entries")[0][0] or 0

    @classmethod
    def new(cls) -> "MemoryIndex":
        """It is kept in RAM, and what exceeds 200 MB in a temporary file."""
        database = sqlite3.connect("", check_same_thread=False)
        database.executescript(f"PRAGMA cache_size = -200000; {_SCHEMA}")
        database.create_function("terms_of", 1, lambda stems: " ".join(_terms(stems)))
        return cls(database, _LATEST)

    @classmethod
    def open(cls, path: Path) -> "MemoryIndex":
        address = f"{path.absolute().as_uri()}?immutable=1"
        return cls(sqlite3.connect(address, check_same_thread=False, uri=True), _COMMONEST)

    def __len__(self) -> int:
        """It counts the entries that have been removed too."""
        return self._last_id

    def add(self, entries: Iterable[Entry]) -> None:
        """All of them or, after an error, none."""
        rows = map(_as_row, entries)
        with self._lock, self._database as database:
            database.executemany(
                "INSERT INTO entries (source, target, stems, text_key, template_key, pair_key) "
                "VALUES (?, ?, ?, ?, ?, ?) ON CONFLICT DO UPDATE SET count = count + 1",
                rows,
            )
            database.execute(
                "INSERT INTO postings (rowid, terms) "
                "SELECT id, terms_of(stems) FROM entries WHERE id > ?",
                [self._last_id],
            )
            (last_id,) = database.execute("SELECT max(id) FROM entries").fetchone()
            self._last_id = max(self._last_id, last_id or 0)

    def remove(self, key: str, source: str) -> None:
        with self._lock, self._database as database:
            values = _hash(key), source
            database.execute("DELETE FROM entries WHERE text_key = ? AND source = ?", values)

    def seal(self) -> None:
        """Counts the terms once and for all. Nothing may be added afterwards."""
        self._database.executescript(_SEAL)
        self._order = _COMMONEST

    def save(self, path: Path) -> None:
        path.touch(0o600)
        with closing(sqlite3.connect(path)) as copy:
            self._database.backup(copy)

    def with_text(self, key: str, source: str) -> list[Pair]:
        """The best few, of which those with this very source come first."""
        found = "SELECT source, target FROM entries WHERE text_key = ? ORDER BY source != ?, "
        rows = self._query(f"{found} {self._order} LIMIT ?", [_hash(key), source, MAX_PAIRS])
        return list(map(Pair._make, rows))

    def with_template(self, key: str) -> list[Pair]:
        """The latest few, best first."""
        latest = "SELECT id FROM entries WHERE template_key AND template_key = ? ORDER BY id DESC"
        found = f"SELECT source, target FROM entries WHERE id IN ({latest} LIMIT ?)"
        rows = self._query(f"{found} ORDER BY {self._order}", [_hash(key), MAX_PAIRS])
        return list(map(Pair._make, rows))

    def sharing_terms(self, stems: str) -> list[tuple[str, str, str]]:
        """The source, target and stems of the entries that have most of a text's rarest terms."""
        values = {"terms": json.dumps(_terms(stems)), "postings": POSTINGS + self._last_id // 200}
        ((postings,),) = self._query(_WITH_RAREST_TERMS, values)
        ids, counts = np.unique(np.fromstring(postings[1:-1], int, sep=","), return_counts=True)
        return self._query(
            "SELECT source, target, stems FROM entries "
            f"WHERE id IN (SELECT value FROM json_each(?)) ORDER BY {self._order}",
            [json.dumps(ids[np.argsort(-counts, stable=True)[:MAX_PAIRS]].tolist())],
        )

    def _query(self, statement: str, values: list | dict | tuple = ()) -> list:
        with self._lock:
            return self._database.execute(statement, values).fetchall()


def _as_row(entry: Entry) -> tuple:
    keys = entry.text_key, entry.template_key, f"{entry.source}\0{entry.target}"
    return entry.source, entry.target, entry.stems, *map(_hash, keys)


def _terms(stems: str) -> list[str]:
    """Each stem, and each two neighbours, which are joined by a digit since no stem has one."""
    singles = stems.split()
    return [*singles, *map("0".join, pairwise(["", *singles, ""]))] if singles else []


def _hash(key: str) -> int:
    digest = hashlib.blake2b(key.encode(), digest_size=8).digest()
    return int.from_bytes(digest, signed=True) if key else 0
