"""Writing corpora: their records, formats and statistics."""
