"""The pages that sign a browser in and out. Opening a link spends nothing, so a chat's preview cannot."""

from html import escape
from pathlib import Path
from string import Template
from urllib.parse import parse_qs

from starlette.concurrency import run_in_threadpool
from starlette.requests import HTTPConnection, Request
from starlette.responses import HTMLResponse, JSONResponse, RedirectResponse, Response
from starlette.routing import Route

from annotator.app.desk import LOGO
from annotator.app.site import Site
from annotator.app.words import words_in
from annotator.project import Project
from annotator.work import accounts
from store.tokens import LIFETIMES
from store.vocabulary import Language, TokenKind

SIGN_OUT_PATH = "/sign-out"
_PAGE = Template(Path(__file__).with_name("sign_in.html").read_text("utf-8"))
_MAX_FORM_BYTES = 4096


def for_site(project: Project, site: Site) -> list[Route]:
    def offer(request: Request) -> Response:
        secret = request.query_params.get("token", "")
        if invitee := accounts.invitee(project, secret):
            language = invitee.languages[0] if len(invitee.languages) == 1 else _language(request)
            return _page(language, "welcome", 200, secret, name=str(invitee.name))
        if accounts.identify(project, request.cookies.get(site.cookie, ""), is_local=False):
            return RedirectResponse("/", 303)  # people keep their link as a bookmark
        return _page(_language(request), "spent" if secret else "needed", 401)

    async def enter(request: Request) -> Response:
        pasted = parse_qs((await request.body()).decode(errors="replace")).get("token", [""])[0]
        secret = await run_in_threadpool(accounts.sign_in, project, pasted.rpartition("=")[2].strip())
        if secret is None:
            return _page(_language(request), "spent", 401)
        await run_in_threadpool(accounts.sign_out, project, request.cookies.get(site.cookie, ""))
        is_secure = request.url.scheme == "https" or request.headers.get("origin", "").startswith("https:")
        response = RedirectResponse("/", 303)
        lifetime_s = int(LIFETIMES[TokenKind.SESSION].total_seconds())
        response.set_cookie(site.cookie, secret, lifetime_s, secure=is_secure, httponly=True, samesite="lax")
        return response

    def leave(request: Request) -> Response:
        accounts.sign_out(project, request.cookies.get(site.cookie, ""))
        response = RedirectResponse("/", 303)
        response.delete_cookie(site.cookie)
        return response

    return [
        Route(accounts.SIGN_IN_PATH, offer),
        Route(accounts.SIGN_IN_PATH, enter, methods=["POST"], max_body_size=_MAX_FORM_BYTES),
        Route(SIGN_OUT_PATH, leave, methods=["POST"]),
    ]


def demand(connection: HTTPConnection) -> Response:
    """The answer to anyone who is not signed in."""
    if connection.scope["path"].startswith("/api/"):
        return JSONResponse({"problem": "You are not signed in."}, 401)
    return _page(_language(connection), "needed", 401)


def _page(language: Language, message: str, status: int, secret: str = "", **values: str) -> Response:
    """Without a secret, it has a field to paste a link into."""
    words = words_in(language)["sign_in"]
    texts = {
        "language": language,
        "message": words[message].format(**values),
        "field_type": "hidden" if secret else "text",
        "secret": secret,
        "path": accounts.SIGN_IN_PATH,
        "paste": words["paste"],
        "button": words["button"],
    }
    page = _PAGE.substitute({name: escape(text) for name, text in texts.items()}, logo=LOGO)
    return HTMLResponse(page, status, {"Cache-Control": "no-store"})


def _language(connection: HTTPConnection) -> Language:
    wanted = connection.headers.get("accept-language", "")[:2]
    return Language(wanted) if wanted in set(Language) else Language.ENGLISH
