"""Small values by name, which every server that shares the cluster sees at once."""

from base64 import b64decode
from collections.abc import Iterator

from danseo.cluster.client import AbsentError, Client
from danseo.cluster.schema import create, is_created, of_type
from danseo.settings import Cluster


class ClusterKeys:
    def __init__(self, client: Client, settings: Cluster, kind: str) -> None:
        self._client, self._settings, self._kind = client, settings, kind

    def get(self, name: str) -> bytes | None:
        try:
            [found] = self._client.fetch([f"{self._kind}-{name}"])
        except AbsentError:
            return None
        return b64decode(found["_source"]["data"]) if found["found"] else None

    def put(self, name: str, value: bytes) -> None:
        create(self._client, self._settings)  # or the cluster would, without our mapping
        source = {"type": self._kind, "name": name, "data": value}
        self._client.bulk([({"index": {"_id": f"{self._kind}-{name}"}}, source)])

    def delete(self, name: str) -> None:
        self._client.bulk([({"delete": {"_id": f"{self._kind}-{name}"}}, None)])

    def items(self) -> Iterator[tuple[str, bytes]]:
        if not is_created(self._client):
            return
        self._client.refresh()
        for source in self._client.scan(of_type(self._kind), "name"):
            yield source["name"], b64decode(source["data"])
