"""Thin versions of what earlier releases offered. `papersearch/released/moved.py` leads here."""
