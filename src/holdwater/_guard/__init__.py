"""The guard's checks. The default chain imports some, and must not pay for the rest."""
