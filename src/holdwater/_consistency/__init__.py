"""Does the response agree with itself? Claims, and the contradictions between them."""
