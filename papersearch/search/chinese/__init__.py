"""Chinese in queries: the glossary, word boundaries, and traditional characters."""
