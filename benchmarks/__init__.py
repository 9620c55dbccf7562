"""Speed and memory, to be measured on an idle machine."""
