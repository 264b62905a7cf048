"""Do these two say the same? One comparison each of values, names, words, subjects and polarity."""
