"""Reading a query: its syntax, its concepts and its spelling."""
