"""The one HTTP client for outside services: paper sources, webhooks and model endpoints."""

from papersearch.http.client import Client
from papersearch.http.service import Reply, Service

__all__ = ["Client", "Reply", "Service"]
