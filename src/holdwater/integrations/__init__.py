"""Adapters for other packages, one module each. Each needs the extra of its name."""

__all__: list[str] = []
