"""Words and vocabularies, which two or more models use."""
