"""Every route of the app, found by walking the URL configuration."""

from itertools import product

from django.urls import URLResolver, get_resolver, reverse

from combat.services.pictures import digest_of
from combat.services.sample_portraits import PICTURES

# The token of the table's screen, in a test that gives the campaign one.
SCREEN = "screen"
# The digests of some of the sample's portraits.
FACES = {name: digest_of((PICTURES / f"{name}.webp").read_bytes()) for name in ("guard", "soldier", "vasquez")}

SAMPLES = {
    "slug": ["demo"],
    "token": ["no-such-token", SCREEN],
    "digest": [FACES["soldier"]],
    "uidb64": ["MQ"],
    "kind": ["character", "characters"],
    "name": ["scene"],
    "column": [0, 1],
    "row": [0, 1],
    "extension": ["md", "csv"],
}


def routes(patterns=None, inherited=()):
    """Each route's name and parameters. The admin has a matrix of its own."""
    for pattern in get_resolver().url_patterns if patterns is None else patterns:
        parameters = (*inherited, *pattern.pattern.regex.groupindex)
        if not isinstance(pattern, URLResolver):
            yield pattern.name, parameters
        elif pattern.namespace != "admin":
            yield from routes(pattern.url_patterns, parameters)


def every_url(numbers):
    for name, parameters in routes():
        for values in product(*(SAMPLES.get(parameter, numbers) for parameter in parameters)):
            yield name, reverse(name, kwargs=dict(zip(parameters, values, strict=True)))
