"""Query counts, which must not grow with the fight. Times are in tests/benchmarks."""

from django.db import connection
from django.test.utils import CaptureQueriesContext

from campaign.services import writing

CEILINGS = {"page": 12, "player's page": 11, "preview": 3, "roll": 11}


def count(request):
    with CaptureQueriesContext(connection) as queries:
        request()
    return sum("SAVEPOINT" not in query["sql"] for query in queries)


def counts(cast, table):
    def cold(client):
        # Messages are cached apart from the fight, until something is said.
        client.get(table.url)
        # Any write drops the cached fight.
        writing.edit(cast.campaign, cast.campaign, {})
        return count(lambda: client.get(table.url))

    form = table.form(actor="Vasquez", target="Guard 1", dice={"attack": [2]})
    measured = {
        "page": cold(cast.gm),
        "player's page": cold(cast.player),
        "preview": count(lambda: cast.gm.get(table.url + "preview/", form)),
        "roll": count(lambda: cast.gm.post(table.url + "roll/", form | {"token": form["revision"]})),
    }
    table.do("undo")
    return measured


def test_queries_are_few_and_do_not_grow_with_the_figures_or_the_log(cast, table):
    small = counts(cast, table)
    for _ in range(2):
        table.do("copies", template=3, count=55, side="enemies")
    for _ in range(30):
        table.do("posture", fighter="Okafor", posture="standing")
    large = counts(cast, table)
    for request, ceiling in CEILINGS.items():
        assert large[request] <= small[request] <= ceiling, request
