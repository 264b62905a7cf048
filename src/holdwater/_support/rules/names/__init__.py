"""Names and identifiers: absent from the sources, or put in another's place."""
