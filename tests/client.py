"""Django's test client, posting as a browser does."""

from django import test
from django.utils.http import urlencode


def _has_file(data):
    lists = (value if isinstance(value, list | tuple) else [value] for value in data.values())
    return any(hasattr(item, "read") for items in lists for item in items)


class Client(test.Client):
    """Django's own sends every form as multipart, which is slow to parse. A browser does so only with a file."""

    def post(self, path, data=None, *args, **options):
        if isinstance(data, dict) and not (args or "content_type" in options or _has_file(data)):
            data, options["content_type"] = urlencode(data, doseq=True), "application/x-www-form-urlencoded"
        return super().post(path, data, *args, **options)
