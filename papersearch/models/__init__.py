"""The group's own models, behind OpenAI-compatible endpoints: what is asked, and what is taken."""
