"""What the page can ask for."""

import re
from collections.abc import Callable
from pathlib import Path
from typing import Any

from starlette.applications import Starlette
from starlette.concurrency import run_in_threadpool
from starlette.exceptions import HTTPException
from starlette.requests import ClientDisconnect, Request
from starlette.responses import FileResponse, JSONResponse, Response
from starlette.routing import Mount, Route

from nearmean.analysis.model.file import FORMAT
from nearmean.app.server import form
from nearmean.app.server.jobs import Jobs
from nearmean.app.server.store import MOST_BYTES, Store, check_size
from nearmean.app.work.advice import with_controls
from nearmean.app.work.order import EXAMPLES, Failure, JobStatus, Reply, Wish
from nearmean.report.page import assets
from nearmean.report.plain import spoken
from nearmean.wording import InputError, Language, Phrase, Text, refusals
from nearmean.wording import app as say

_STATIC = Path(__file__).parents[1] / "static"
# Windows may have another type for .js in its registry, which `mimetypes` reads.
_MEDIA_TYPES = {".html": "text/html", ".css": "text/css", ".js": "text/javascript"}
_MOST_WISH_BYTES = 16 * 2**20
_PASSING = (say.CRASHED, refusals.OUT_OF_MEMORY)
"""Another try may do better."""
_MODEL_MARK = re.compile(rf'"format"\s*:\s*"{FORMAT}"'.encode())


class Routes:
    def __init__(self, store: Store, jobs: Jobs, language: Language, first: Path | None) -> None:
        self._store, self._jobs, self._language, self._first = store, jobs, language, first
        self._assets = {path.name: path.read_text("utf-8") for path in _STATIC.iterdir()}
        self._assets |= {"report.css": assets.stylesheet(), "report.js": assets.script()}

    def application(self, prefix: str) -> Starlette:
        routes = [
            Route("/setup", self._setup),
            Route("/files", self._upload, methods=["POST"]),
            Route("/files/{key}", self._download),
            Route("/examples/{name}", self._example, methods=["POST"]),
            Route("/ask", self._ask, methods=["POST"]),
            Route("/withdraw", self._withdraw, methods=["POST"]),
            Route("/", self._asset),
            Route("/{name}", self._asset),
        ]
        handlers: Any = {
            InputError: lambda _, error: _refused(error.text),
            ClientDisconnect: lambda *_: Response(status_code=400),
        }
        return Starlette(routes=[Mount(prefix, routes=routes)], exception_handlers=handlers)

    async def _asset(self, request: Request) -> Response:
        name = request.path_params.get("name", "index.html")
        if name not in self._assets:
            raise HTTPException(404)
        return Response(self._assets[name], media_type=_MEDIA_TYPES[Path(name).suffix])

    async def _setup(self, _: Request) -> Response:
        return JSONResponse(
            {
                "language": self._language,
                "first": self._first and _described(self._first),
                "mostBytes": MOST_BYTES,
                "en": _catalogue("en"),
                "zh": _catalogue("zh"),
            }
        )

    async def _upload(self, request: Request) -> Response:
        check_size(int(request.headers.get("content-length", 0)))
        name = request.query_params.get("name", "")
        return JSONResponse(_described(await self._store.receive(name, request.stream())))

    async def _example(self, request: Request) -> Response:
        if (name := request.path_params["name"]) not in say.EXAMPLES:
            raise HTTPException(404)
        return JSONResponse(_described(self._store.copy(str(EXAMPLES / name))))

    async def _download(self, request: Request) -> Response:
        path = self._store.path(request.path_params["key"])
        return FileResponse(path, filename=path.name, media_type="application/octet-stream")

    async def _ask(self, request: Request) -> Response:
        state = await run_in_threadpool(self._jobs.ask, *await _wish_and_asker(request))
        if isinstance(state, Reply):
            return JSONResponse({"reply": state.content})
        if isinstance(state, Failure):
            return _refused(state.cause)
        progress = state or JobStatus(say.STARTING(), None)
        return JSONResponse({"progress": _in_both(spoken, progress.task), "share": progress.share})

    async def _withdraw(self, request: Request) -> Response:
        self._jobs.withdraw(*await _wish_and_asker(request))
        return JSONResponse({})


async def _wish_and_asker(request: Request) -> tuple[Wish, str]:
    if not 0 < int(request.headers.get("content-length", 0)) <= _MOST_WISH_BYTES:
        raise HTTPException(413)
    try:
        return form.wish_of(await request.json()), request.query_params.get("asker", "")
    except (ValueError, RecursionError):
        raise HTTPException(400) from None


def _catalogue(language: Language) -> dict[str, Any]:
    def worded(phrases: dict[str, Phrase]) -> dict[str, str]:
        return {key: phrase().render(language) for key, phrase in phrases.items()}

    return {
        "words": worded(say.PAGE | say.JOBS),
        "roles": worded(say.ROLES),
        "examples": worded(say.EXAMPLES),
        "downloads": {
            kind: worded({"name": name, "about": about}) for kind, (name, about) in say.DOWNLOADS.items()
        },
        "values": {name: worded(labels) for name, labels in say.VALUE_LABELS.items()},
        "fields": form.fields(language),
    }


def _described(path: Path) -> dict[str, Any]:
    with path.open("rb") as file:
        is_model = _MODEL_MARK.search(file.read(2**16)) is not None
    return {"key": path.parent.name, "name": path.name, "isModel": is_model}


def _in_both(render: Callable[[Text, Language], object], text: Text) -> dict[str, object]:
    """The page can change its language while it shows this."""
    return {"en": render(text, "en"), "zh": render(text, "zh")}


def _refused(cause: Text) -> Response:
    """A refusal is an answer like any other, which the page shows."""
    return JSONResponse({"refusal": _in_both(with_controls, cause), "mayPass": cause.phrase in _PASSING})
