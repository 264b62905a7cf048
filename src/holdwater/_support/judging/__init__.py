"""A second opinion from a model."""
