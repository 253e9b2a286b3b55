"""Measurements. Each module prints its figures: `python -m bench.NAME`."""
