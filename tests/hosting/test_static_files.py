from io import BytesIO

from django.core.files import File

from campaign.config.static_files import TrimmedStorage

SCRIPT = b'// Why.\nif (a) {\n  /* Why. */\n  go("http://b"); // Kept.\n  /* a */ run(); /* b */\n}\n'


def test_the_apps_own_files_lose_only_whole_line_comments_and_indentation(tmp_path):
    storage = TrimmedStorage(location=tmp_path)
    for name in ("js/own.js", "admin/js/other.js"):
        storage.save(name, File(BytesIO(SCRIPT)))
    assert (
        tmp_path / "js/own.js"
    ).read_bytes() == b'\nif (a) {\n\ngo("http://b"); // Kept.\n/* a */ run(); /* b */\n}\n'
    assert (tmp_path / "admin/js/other.js").read_bytes() == SCRIPT
