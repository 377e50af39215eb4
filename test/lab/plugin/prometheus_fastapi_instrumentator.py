"""Takes the place of a package that the lab does not install. vLLM uses it only for the http_* series of /metrics."""

from typing import Self


class Instrumentator:
    def __init__(self, **_: object) -> None:
        pass

    def add(self) -> Self:
        return self

    def instrument(self, _app: object) -> Self:
        return self

    def expose(self, _app: object, **_: object) -> Self:
        return self
