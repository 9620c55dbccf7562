"""Records on their way into splits. They wait on disk, so a corpus of any size fits in memory."""

import hashlib
import sqlite3
from collections.abc import Iterator
from pathlib import Path

SPLITS = ("train", "dev", "test")
# Which tenth of the hashes goes to a split that the source lacks.
_TENTHS = {"dev": 0, "test": 1}


class Pool:
    """A record's split depends on its own text, so it stays there as the corpus grows."""

    def __init__(self, file: Path) -> None:
        self._base = sqlite3.connect(file)
        self._base.executescript(
            """
            PRAGMA journal_mode = OFF;
            PRAGMA synchronous = OFF;
            CREATE TABLE records (id INTEGER PRIMARY KEY, hash INTEGER, split TEXT, place BLOB);
            CREATE TABLE lines (id INTEGER PRIMARY KEY, line BLOB);
            CREATE INDEX by_hash ON records (hash);
            """
        )

    def close(self) -> None:
        self._base.close()

    def add(self, line: bytes, text: str, split: str, place: str) -> None:
        # Without case or spaces, a tokenised copy hashes as its original does.
        digest = hashlib.blake2b("".join(text.lower().split()).encode(), digest_size=8).digest()
        row = (int.from_bytes(digest) >> 1, split, place.encode(errors="backslashreplace"))
        added = self._base.execute("INSERT INTO records VALUES (NULL, ?, ?, ?)", row)
        self._base.execute("INSERT INTO lines VALUES (?, ?)", (added.lastrowid, line))

    def count(self, split: str) -> int:
        query = "SELECT count(*) FROM records WHERE split = ?"
        return self._base.execute(query, (split,)).fetchone()[0]

    def drop_repeats(self) -> Iterator[tuple[str, str]]:
        """Drop the training records whose text is elsewhere too, and give both places."""
        self._base.execute(
            """
            CREATE TABLE repeats AS
            SELECT this.id, this.place, other.place AS original, min(other.id)
            FROM records this JOIN records other USING (hash)
            WHERE this.split = 'train' AND (other.split != 'train' OR other.id < this.id)
            GROUP BY this.id
            """
        )
        self._base.execute("DELETE FROM records WHERE id IN (SELECT id FROM repeats)")
        rows = self._base.execute("SELECT place, original FROM repeats")
        return ((place.decode(), original.decode()) for place, original in rows)

    def draw_missing_splits(self) -> None:
        """From train. In a tiny corpus each gets one record, while train can spare it."""
        missing = [split for split in _TENTHS if not self.count(split)]
        move = "UPDATE records SET split = ? WHERE split = 'train' AND "
        keeping_one = "hash < (SELECT max(hash) FROM records WHERE split = 'train')"
        tenth = f"hash % 10 = {{}} AND {keeping_one}"
        lowest = f"hash = (SELECT min(hash) FROM records WHERE split = 'train') AND {keeping_one}"
        for split in missing:
            if not self._base.execute(move + tenth.format(_TENTHS[split]), (split,)).rowcount:
                self._base.execute(move + lowest, (split,))

    def lines(self, split: str, most: int | None) -> Iterator[bytes]:
        """In the source's order. A subset is the lowest hashes: a fair sample, and nested."""
        rows = self._base.execute(
            """
            SELECT line FROM lines
            WHERE id IN (SELECT id FROM records WHERE split = ? ORDER BY hash, id LIMIT ?)
            ORDER BY id
            """,
            (split, -1 if most is None else most),
        )
        return (line for (line,) in rows)
