"""The segmenters against each other, their own variants and other packages."""
