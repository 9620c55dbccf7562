"""`Segmenter` behind the interfaces of retrieval frameworks. Each needs its extra."""

from collections.abc import Container


def beside(metadata: Container[str], **ours: object) -> dict[str, object]:
    """A chunk's own entries, renamed with "topic_" if the caller's metadata has any of the keys."""
    while any(key in metadata for key in ours):
        ours = {f"topic_{key}": value for key, value in ours.items()}
    return ours
