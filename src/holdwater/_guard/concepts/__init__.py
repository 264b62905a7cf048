"""Named concepts: finding them in a text, and knowing which are real."""
