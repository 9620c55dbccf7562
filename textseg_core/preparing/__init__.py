"""From a corpus as published or saved to train, dev and test. Each job brings its readers."""
