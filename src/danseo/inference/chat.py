"""The chat model that the user names."""

import os
import re
from contextlib import suppress
from pathlib import Path
from typing import Annotated, NamedTuple

from msgspec import Meta, Struct, msgpack
from xxhash import xxh3_128_hexdigest

from danseo.errors import InputError
from danseo.inference.cost import Cost
from danseo.inference.endpoint import Endpoint, Reply
from danseo.inference.pieces import heading
from danseo.model import Passage
from danseo.settings import Settings, Stage, require_offered
from danseo.store import cache
from danseo.store.view import View

_LONGEST = 8000
_OPENING = 500
_BULLET = re.compile(r"^(?:[-*•]|\d{1,2}[.)])\s+")


class _Message(Struct):
    content: str | None = None


class _Choice(Struct):
    message: _Message
    finish_reason: str | None = None


class _Completion(Reply):
    choices: Annotated[list[_Choice], Meta(min_length=1)]


class Answer(NamedTuple):
    text: str
    cut: bool
    """The model reached its limit of tokens."""

    def lines(self) -> list[str]:
        """Without the fences, bullets and numbers that models add though they are told not to."""
        lines = (_BULLET.sub("", line.strip()) for line in self.text.splitlines())
        return [line for line in lines if line and not line.startswith("```")]


class Chat:
    def __init__(self, settings: Settings, stage: Stage) -> None:
        require_offered(settings, stage)
        self._settings = settings.models
        url = self._settings.chat_url or os.environ.get("DANSEO_LLM_URL")
        model = self._settings.chat or os.environ.get("DANSEO_LLM_MODEL")
        if not (url and model):
            raise InputError(
                f"{stage} needs a chat model: set $DANSEO_LLM_URL (ending in /v1) and $DANSEO_LLM_MODEL, "
                "or chat_url and chat under [models] in danseo.toml"
            )
        self.model, self._endpoint = model, Endpoint(url, "DANSEO_LLM_KEY", self._settings)

    def ask(self, instruction: str, material: str, cost: Cost) -> Answer:
        body = self._body(instruction, material)
        choice = self._endpoint.post("chat/completions", body, _Completion, cost).choices[0]
        text = (choice.message.content or "").rpartition("</think>")[2].partition("<think>")[0].strip()
        return Answer(text[:_LONGEST], choice.finish_reason == "length" or len(text) > _LONGEST)

    def remembered(self, view: View, instruction: str, material: str, cost: Cost) -> Answer:
        """`ask`, unless the same readers have asked the same model the same before."""
        asked = msgpack.encode([self._endpoint.url, self._body(instruction, material)])
        path = shelf(view, "answers") / xxh3_128_hexdigest(asked)
        if (kept := cache.read(path)) is not None:
            return msgpack.decode(kept, type=Answer)
        answer = self.ask(instruction, material, cost)
        if answer.text:
            keep(path, answer)
        return answer

    def _body(self, instruction: str, material: str) -> object:
        return {
            "model": self.model,
            "messages": [{"role": "system", "content": instruction}, {"role": "user", "content": material}],
            "temperature": 0,
            "max_tokens": self._settings.chat_tokens,
            "stream": False,
        }


def numbered(passages: list[Passage]) -> str:
    """The openings of passages, for a prompt. Models copy a number more surely than an id."""
    return "\n\n".join(
        f"[{number}] {heading(passage)}\n{passage.text[:_OPENING]}"
        for number, passage in enumerate(passages, 1)
    )


def shelf(view: View, name: str) -> Path:
    """A folder of this view's readers. `remove` deletes it, but its dot keeps the cache from evicting it."""
    return cache.location(view, f"chat.{name}")


def keep(path: Path, value: object) -> None:
    with suppress(OSError):
        path.parent.mkdir(parents=True, exist_ok=True)
    cache.write(path, [msgpack.encode(value)])
