"""The Model Context Protocol, by which an assistant uses the library as one of its members."""
