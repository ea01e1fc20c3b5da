"""How values travel between the test binary and its peer."""


def as_bytes(text):
    """Bytes travel as Latin-1 text, so that any of them fits in JSON."""
    return None if text is None else text.encode("latin-1")
