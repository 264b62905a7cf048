"""Which step is wrong, and why: step detection, step scores and arithmetic."""
