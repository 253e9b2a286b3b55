"""Tables with a row of headers: delimited text, Markdown, HTML and workbooks."""
