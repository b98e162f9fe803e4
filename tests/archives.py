from combat.transfer.archive import export


def dumps(campaign):
    """A campaign's archive, as text."""
    pieces = []
    export.write(campaign, pieces.append)
    return "".join(pieces)
