"""Where the app is served, and so who must sign in."""

import ipaddress
import secrets
from dataclasses import dataclass
from urllib.parse import urlsplit

from annotator.project import Project
from store import bulletins
from store.errors import LongtailError

_SPEECH_SETTINGS = {"model", "terms", "driving_vocabulary"}


@dataclass(frozen=True)
class Site:
    cookie: str  # the project's own, since browsers send a host's cookies to all its ports
    public_url: str
    is_exposed: bool  # it listens on more than loopback

    @classmethod
    def of(cls, project: Project, host: str) -> "Site":
        public_url = _origin(project.settings.public_url)
        with project.database.writing() as session:
            if not (named := bulletins.read(session, "cookie")):
                bulletins.post(
                    session, "cookie", named := {"name": f"longtail_session_{secrets.token_hex(4)}"}
                )
        return cls(named["name"], public_url, not is_loopback(host))

    @property
    def needs_sign_in(self) -> bool:
        """Even while there are no accounts."""
        return self.is_exposed or bool(self.public_url)

    @property
    def public_name(self) -> str | None:
        return urlsplit(self.public_url).hostname


def publish(project: Project, url: str) -> None:
    """For sign-in links, and for workers that have only the database."""
    with project.database.writing() as session:
        bulletins.post(session, "address", {"url": url})
        bulletins.post(session, "speech", project.settings.model_dump(mode="json", include=_SPEECH_SETTINGS))


def is_loopback(host: str) -> bool:
    try:
        return host == "localhost" or ipaddress.ip_address(host).is_loopback
    except ValueError:
        return False


def _origin(url: str) -> str:
    """As a browser spells it."""
    origin = url.strip().lower().rstrip("/").removesuffix(":443")
    scheme, _, address = origin.partition("://")
    if origin and (scheme != "https" or not address or set(address) & set("/?#@ ")):
        raise LongtailError(
            f"The public URL {url!r} must be like https://annotate.example.org: with HTTPS, since browsers "
            "allow no microphone without it, and with no path."
        )
    return origin
