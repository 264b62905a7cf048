"""Adapters for other packages. Each needs the extra of its name."""
