"""Start the app on loopback, and end it with nothing left behind."""

import secrets
import socket
import threading
import webbrowser
from collections.abc import Callable
from contextlib import closing, suppress

import uvicorn

from nearmean.analysis.options import home_expanded
from nearmean.app.server.guard import Guard
from nearmean.app.server.jobs import Jobs
from nearmean.app.server.routes import Routes
from nearmean.app.server.store import Store
from nearmean.app.server.workers import Workers
from nearmean.wording import Language

_LOOPBACK = "127.0.0.1"


def serve(
    file: str | None, language: Language, announce: Callable[[str], None], *, opens_browser: bool
) -> None:
    """Run until interrupted. `announce` is given the address, once requests to it will be answered."""
    with (
        closing(Store()) as store,
        closing(Workers()) as workers,
        socket.create_server((_LOOPBACK, 0)) as listener,
    ):
        first = None if file is None else store.copy(home_expanded(file))
        host = f"{_LOOPBACK}:{listener.getsockname()[1]}"
        token, ticket = secrets.token_urlsafe(24), secrets.token_urlsafe(24)
        routes = Routes(store, Jobs(workers, store), language, first)
        config = uvicorn.Config(
            Guard(routes.application(f"/{token}"), host, token, ticket),
            log_level="error",
            lifespan="off",
            ws="none",
            proxy_headers=False,
            server_header=False,
            timeout_graceful_shutdown=2,
        )
        announce(f"http://{host}/{token}/")
        if opens_browser:
            threading.Thread(target=webbrowser.open, args=[f"http://{host}/{ticket}"], daemon=True).start()
        with suppress(KeyboardInterrupt):
            uvicorn.Server(config).run([listener])
