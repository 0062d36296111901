"""The token estimator behind every budget."""


def estimate_tokens(text: str) -> int:
    return (len(text) + 3) // 4
