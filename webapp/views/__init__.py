"""Thin views: each reads the request, calls one service, and draws the answer."""
