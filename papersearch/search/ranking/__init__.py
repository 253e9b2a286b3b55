"""Ranking by meaning, and similar papers."""
