"""The `papersearch` command and the local node."""
