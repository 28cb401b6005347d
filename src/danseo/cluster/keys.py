"""The tokens' grants by hash, which every server that shares the cluster sees at once."""

from base64 import b64decode
from collections.abc import Iterator

from danseo.cluster.client import AbsentError, Client
from danseo.cluster.schema import create, is_created, of_type
from danseo.settings import Cluster

_TYPE = "token"


class TokenKeys:
    def __init__(self, client: Client, settings: Cluster) -> None:
        self._client, self._settings = client, settings

    def get(self, name: str) -> bytes | None:
        try:
            [found] = self._client.fetch([_id(name)])
        except AbsentError:
            return None
        return b64decode(found["_source"]["data"]) if found["found"] else None

    def put(self, name: str, value: bytes) -> None:
        create(self._client, self._settings)  # or the cluster would, without our mapping
        source = {"type": _TYPE, "name": name, "data": value}
        self._client.bulk([({"index": {"_id": _id(name)}}, source)])

    def delete(self, name: str) -> None:
        self._client.bulk([({"delete": {"_id": _id(name)}}, None)])

    def items(self) -> Iterator[tuple[str, bytes]]:
        if not is_created(self._client):
            return
        self._client.refresh()
        for source in self._client.scan(of_type(_TYPE), "name"):
            yield source["name"], b64decode(source["data"])


def _id(name: str) -> str:
    return f"{_TYPE}-{name}"
