"""From a question to passages: expand, filter, score, diversify, follow references."""
