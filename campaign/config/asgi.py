import os

import django
from django.conf import settings
from servestatic import ServeStaticASGI

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "campaign.config.settings")
django.setup(set_prefix=False)

# Importable only once Django is set up.
from campaign.config.edge import SizeLimit  # noqa: E402
from campaign.config.handler import PooledHandler  # noqa: E402
from combat.live.streams import StreamLayer  # noqa: E402

# max_age=0: file names carry no hash, so browsers must revalidate to see an upgrade.
application = ServeStaticASGI(
    StreamLayer(SizeLimit(PooledHandler())), root=settings.STATIC_ROOT, prefix=settings.STATIC_URL, max_age=0
)
