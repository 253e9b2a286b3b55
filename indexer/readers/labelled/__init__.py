"""Listings that say which part is which, by labels or by Markdown headings."""
