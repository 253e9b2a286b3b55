"""Markdown lists of papers, as groups keep them on GitHub."""
