"""The artifact store: files written whole, under a hash of all that made them."""
