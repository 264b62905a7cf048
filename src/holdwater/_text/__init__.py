"""The response and the context, each analysed once. Offsets index the caller's own strings."""
