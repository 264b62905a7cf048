"""Exact rules. Each reads an `Alignment` and yields the `Doubt`s that it has about a sentence."""
