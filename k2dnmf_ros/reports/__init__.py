"""Tables, pages and figures, for every command that writes them."""
