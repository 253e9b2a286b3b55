"""Infers an area for the papers that have none, from those that have one."""
