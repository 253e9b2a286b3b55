"""All that differs between Elasticsearch and OpenSearch: two media types and one header."""

from typing import Any

from elastic_transport import HttpHeaders, Urllib3HttpNode
from elastic_transport._node import NodeApiResponse


class OpenSearchNode(Urllib3HttpNode):
    """Lets the official Elasticsearch client talk to OpenSearch."""

    def perform_request(  # type: ignore[override]
        self, method: str, target: str, *, headers: HttpHeaders | None = None, **options: Any
    ) -> NodeApiResponse:
        plain = HttpHeaders(headers or {})
        for name in ("accept", "content-type"):
            if "vnd.elasticsearch+" in (plain.get(name) or ""):
                plain[name] = plain[name].replace("vnd.elasticsearch+", "").partition(";")[0]
        response = super().perform_request(method, target, headers=plain, **options)
        response.meta.headers["x-elastic-product"] = "Elasticsearch"
        return response
