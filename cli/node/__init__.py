"""The local node: an OpenSearch server that stands in where there is no Elasticsearch."""
