"""Strokes, as the drawing tools send them."""

# Of the sample's warehouse.
WEST_DOORWAY = [17.6, 9.6, 17.6, 12.8]
OFFICE_DOORWAY = [26, 9.5, 28.2, 9.5]


def lines(*ends, kind="wall", **values):
    return [{"ends": list(each), "kind": kind, **values} for each in ends]


def brush(kind, places, **values):
    return {"kind": kind, "places": places.split(), **values}
