"""A number with its noun, as a message or a report gives it."""


def plural(noun: str) -> str:
    return f"{noun[:-1]}ies" if noun.endswith(("ty", "ry")) else f"{noun}s"


def counted(count: int, noun: str) -> str:
    return f"{count:,} {noun if count == 1 else plural(noun)}"


def having(count: int, noun: str) -> str:
    return f"{counted(count, noun)} {'has' if count == 1 else 'have'}"
