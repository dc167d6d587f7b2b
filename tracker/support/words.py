"""Wording that messages share."""


def counted(count: int, thing: str) -> str:
    return f"{count} {thing}" + ("" if count == 1 else "es" if thing.endswith("ch") else "s")
