"""The segmenter's network and its inputs. Start with `model`."""
