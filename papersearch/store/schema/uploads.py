"""Imports that were started in the browser."""
