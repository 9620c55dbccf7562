"""Records on their way into splits. They wait on disk, so a corpus of any size fits in memory."""

import hashlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path
from typing import TypeVar

import msgspec

T = TypeVar("T")

SPLITS = ("train", "dev", "test")
# Which tenth of the hashes goes to a split that the source lacks.
_TENTHS = {"dev": 0, "test": 1}


class RecordStore:
    """A `Corpus` in SQLite. A record's split depends on its text, so it stays as the corpus grows.

    Without a `file`, SQLite uses a temporary one that is deleted when the process exits, even if
    it is killed.
    """

    def __init__(self, name: str, file: Path | None = None) -> None:
        self.name = name
        self.own_splits: set[str] = set()  # those that the source itself gave
        self._database = sqlite3.connect(file or "")
        self._database.executescript(
            """
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            CREATE TABLE records (id INTEGER PRIMARY KEY, hash INTEGER, split TEXT, place BLOB);
            CREATE TABLE lines (id INTEGER PRIMARY KEY, line BLOB);
            CREATE INDEX by_hash ON records (hash);
            """
        )

    def close(self) -> None:
        """Close the database, which deletes a temporary one."""
        self._database.close()

    @property
    def fingerprint(self) -> str:
        """The same as for the training file that `prepare` would write."""
        return f"train.jsonl:{sum(len(line) + 1 for line in self.lines('train'))}"

    def has(self, split: str) -> bool:
        """Whether the split has a record."""
        return bool(self.count(split))

    def read(self, split: str, record: type[T]) -> Iterator[T]:
        """The split's records, in the source's order."""
        return map(msgspec.json.Decoder(record).decode, self.lines(split))

    def add(self, line: bytes, text: str, split: str, place: str) -> None:
        """Keep a record's JSON `line`. Its `text` identifies it, and `place` is for messages."""
        # Without case or spaces, a tokenised copy hashes as its original does.
        digest = hashlib.blake2b("".join(text.lower().split()).encode(), digest_size=8).digest()
        row = (int.from_bytes(digest) >> 1, split, place.encode(errors="backslashreplace"))
        added = self._database.execute("INSERT INTO records VALUES (NULL, ?, ?, ?)", row)
        self._database.execute("INSERT INTO lines VALUES (?, ?)", (added.lastrowid, line))

    def count(self, split: str) -> int:
        """The number of records in the split."""
        query = "SELECT count(*) FROM records WHERE split = ?"
        return self._database.execute(query, (split,)).fetchone()[0]

    def drop_repeats(self) -> Iterator[tuple[str, str]]:
        """Drop the training records whose text is elsewhere too, and give both places."""
        self._database.execute(
            """
            CREATE TABLE repeats AS
            SELECT this.id, this.place, other.place AS original, min(other.id)
            FROM records this JOIN records other USING (hash)
            WHERE this.split = 'train' AND (other.split != 'train' OR other.id < this.id)
            GROUP BY this.id
            """
        )
        self._database.execute("DELETE FROM records WHERE id IN (SELECT id FROM repeats)")
        rows = self._database.execute("SELECT place, original FROM repeats")
        return ((place.decode(), original.decode()) for place, original in rows)

    def draw_missing_splits(self) -> None:
        """Move a tenth of train to each missing split, or at least one record if train has two."""
        missing = [split for split in _TENTHS if not self.count(split)]
        move = "UPDATE records SET split = ? WHERE split = 'train' AND "
        keeping_one = "hash < (SELECT max(hash) FROM records WHERE split = 'train')"
        tenth = f"hash % 10 = {{}} AND {keeping_one}"
        lowest = f"hash = (SELECT min(hash) FROM records WHERE split = 'train') AND {keeping_one}"
        for split in missing:
            if not self._database.execute(move + tenth.format(_TENTHS[split]), (split,)).rowcount:
                self._database.execute(move + lowest, (split,))

    def lines(self, split: str, most: int | None = None) -> Iterator[bytes]:
        """A split's JSON lines, in the source's order.

        `most` takes those with the lowest hashes, so a small subset is part of any larger one.
        """
        rows = self._database.execute(
            """
            SELECT line FROM lines
            WHERE id IN (SELECT id FROM records WHERE split = ? ORDER BY hash, id LIMIT ?)
            ORDER BY id
            """,
            (split, -1 if most is None else most),
        )
        return (line for (line,) in rows)
