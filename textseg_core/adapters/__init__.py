"""`Segmenter` behind the interfaces of retrieval frameworks. Each needs its extra."""
