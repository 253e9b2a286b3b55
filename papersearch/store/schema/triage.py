"""Lists, marks and saved searches."""
