"""Tables with a row of headers: delimited text, Markdown and xlsx."""
