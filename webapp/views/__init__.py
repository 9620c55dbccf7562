"""One blueprint a page, and the API. A view parses, calls the core once and renders."""
