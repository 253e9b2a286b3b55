"""Showing why a paper matched."""
