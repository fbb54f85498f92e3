"""Gives each browser a random token, in a cookie that no script in the page can read."""

import re
import secrets

from starlette.datastructures import MutableHeaders
from starlette.requests import HTTPConnection
from starlette.types import ASGIApp, Message, Receive, Scope, Send

NAME = "crossrec_workspace"
LIFETIME = 30 * 86_400


def new_token() -> str:
    return secrets.token_hex(32)


def is_token(text: object) -> bool:
    return isinstance(text, str) and bool(re.fullmatch("[0-9a-f]{64}", text))


class WorkspaceCookie:
    def __init__(self, app: ASGIApp) -> None:
        self.app = app

    async def __call__(self, scope: Scope, receive: Receive, send: Send) -> None:
        async def send_with_cookie(message: Message) -> None:
            if message["type"] == "http.response.start":
                secure = "; Secure" if scope["scheme"] == "https" else ""
                cookie = f"{NAME}={new_token()}; Max-Age={LIFETIME}; Path=/; HttpOnly; SameSite=Lax{secure}"
                headers = MutableHeaders(scope=message)
                headers.append("Set-Cookie", cookie)
                headers["Cache-Control"] = "no-store"  # a proxy must not hand this token to a second visitor
            await send(message)

        lacks_one = scope["type"] == "http" and not is_token(HTTPConnection(scope).cookies.get(NAME))
        await self.app(scope, receive, send_with_cookie if lacks_one else send)
