import os

from django.conf import settings
from django.core.asgi import get_asgi_application
from servestatic import ServeStaticASGI

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.config.settings")
handler = get_asgi_application()

# Importable only once Django is set up.
from campaign.config.edge import SizeLimit, Throttle  # noqa: E402
from combat.live.streams import StreamLayer  # noqa: E402

# max_age=0: file names carry no hash, so browsers must revalidate to see an upgrade.
application = ServeStaticASGI(
    StreamLayer(SizeLimit(Throttle(handler))), root=settings.STATIC_ROOT, prefix=settings.STATIC_URL, max_age=0
)
