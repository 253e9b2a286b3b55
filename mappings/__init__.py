"""Data only: the analyzers, the field mappings and the Kibana objects."""
