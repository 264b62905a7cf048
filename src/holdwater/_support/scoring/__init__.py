"""The fitted scorer, which turns doubts and unbacked words into risks."""
