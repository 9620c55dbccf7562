"""PDF: `extraction` gets the printed lines, and `reflow` makes paragraphs of them."""
