"""Words, vocabularies and keywords, shared by both jobs."""
