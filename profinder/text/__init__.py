"""Documents in; clauses, arguments and entities out."""
