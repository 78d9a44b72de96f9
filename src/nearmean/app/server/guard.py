"""Serve only the person who started the app, and only the app's own page."""

from secrets import compare_digest

from starlette.datastructures import Headers, MutableHeaders
from starlette.responses import RedirectResponse, Response
from starlette.types import ASGIApp, Message, Receive, Scope, Send

_POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; connect-src 'self'; img-src data:; "
    "base-uri 'none'; form-action 'none'; frame-ancestors 'none'"
)
_HEADERS = {
    "Content-Security-Policy": _POLICY,
    "X-Content-Type-Options": "nosniff",
    "Referrer-Policy": "same-origin",
    "Cross-Origin-Resource-Policy": "same-origin",
    "Cache-Control": "no-store",
}


class Guard:
    """The token is the first part of every path. A cookie would be sent to every port of the machine.

    The browser is started with a `ticket`, which leads to the token once: other users can read command lines.
    """

    def __init__(self, inner: ASGIApp, host: str, token: str, ticket: str) -> None:
        self._inner, self._host, self._token = inner, host, token
        self._ticket: str | None = ticket

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_headers(message: Message) -> None:
            if message["type"] == "http.response.start":
                MutableHeaders(scope=message).update(_HEADERS)
            await send(message)

        await self._responder(scope)(scope, receive, send_with_headers)

    def _responder(self, scope: Scope) -> ASGIApp:
        headers, origin = Headers(scope=scope), f"http://{self._host}"
        if headers.getlist("host") == [self._host] and headers.getlist("origin") in ([], [origin]):
            given = scope["path"].removeprefix("/").partition("/")[0].encode(errors="replace")
            if compare_digest(given, self._token.encode()):
                return self._inner
            if self._ticket and compare_digest(given, self._ticket.encode()):
                self._ticket = None
                return RedirectResponse(f"/{self._token}/", 303)
        return Response(status_code=403)
