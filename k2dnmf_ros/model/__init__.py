"""An extractor with its named targets, and the file that holds them."""
