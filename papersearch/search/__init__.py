"""From a search's parameters to an engine request, and from the answer to results."""
