from concurrent.futures import ThreadPoolExecutor

import pytest
from sqlmodel import select

from annotator.work import accounts, answers
from annotator.work.asking import Slot
from store import tokens
from store.errors import LongtailError
from store.tables import Token
from store.vocabulary import Role
from tests.support.samples import import_rows, row
from tests.support.takes import card_of
from tests.support.team import EN, add_team, secret_of


def session_of(project, name):
    return accounts.sign_in(project, secret_of(accounts.link(project, name)))


def who(project, secret, is_local=True):
    return accounts.identify(project, secret, is_local=is_local)


def test_the_first_account_is_an_admin_keeps_its_work_and_turns_sign_in_on(either_project):
    import_rows(either_project, row("1", 1))
    answers.save(either_project, slot := Slot("first", "1", EN, 1), "before accounts")
    assert (who(either_project, ""), who(either_project, "", is_local=False)) == (accounts.OWNER, None)
    for name in (" first ", "second"):
        accounts.add(either_project, name, [Role.EXPERT])
    assert [person["roles"] for person in accounts.listing(either_project)] == [
        ["expert", "admin"],
        ["expert"],
    ]
    assert card_of(either_project, slot)["answer"]["text"] == "before accounts"
    assert who(either_project, "") is None


def test_a_link_signs_in_one_browser_and_is_no_session(either_project):
    add_team(either_project)
    secret = secret_of(accounts.link(either_project, "expert"))
    assert who(either_project, secret) is None
    with ThreadPoolExecutor(4) as pool:
        (session,) = filter(None, pool.map(lambda _: accounts.sign_in(either_project, secret), range(4)))
    assert who(either_project, session).name == "expert"
    assert accounts.sign_in(either_project, session) is None


def test_links_and_sessions_expire(either_project):
    add_team(either_project)
    session, link = session_of(either_project, "expert"), accounts.link(either_project, "expert")
    with either_project.database.writing() as writer:
        for token in writer.exec(select(Token)):
            token.expires_at -= tokens.LIFETIMES[token.kind]
    assert (who(either_project, session), accounts.sign_in(either_project, secret_of(link))) == (None, None)


def test_no_secret_is_stored(project):
    add_team(project)
    secrets = [session_of(project, "expert"), secret_of(accounts.link(project, "expert"))]
    stored = b"".join(path.read_bytes() for path in project.folder.glob("longtail.db*"))
    assert not any(secret.encode() in stored for secret in secrets)


def test_one_token_or_all_are_revoked_and_closing_ends_them_too(either_project):
    add_team(either_project)
    sessions = [session_of(either_project, name) for name in ("expert", "expert", "other", "reviewer")]
    first, _ = next(one["tokens"] for one in accounts.listing(either_project) if one["name"] == "expert")
    with pytest.raises(LongtailError, match="no link or session"):
        accounts.revoke(either_project, "other", first["id"])
    accounts.revoke(either_project, "expert", first["id"])
    accounts.revoke(either_project, "other")
    accounts.edit(either_project, "reviewer", [], None)
    assert [bool(who(either_project, session)) for session in sessions] == [False, True, False, False]


@pytest.mark.parametrize(
    ("verb", "cause"),
    [
        (lambda project: accounts.add(project, "expert", [Role.ADMIN]), "has an account already"),
        (lambda project: accounts.add(project, "new", []), "at least one role"),
        (lambda project: accounts.link(project, "Expert"), "knows nobody called 'Expert'"),
        (lambda project: accounts.edit(project, "admin", [Role.EXPERT], None), "last admin"),
    ],
)
def test_a_mistake_changes_nothing(project, verb, cause):
    add_team(project)
    before = accounts.listing(project)
    with pytest.raises(LongtailError, match=cause):
        verb(project)
    assert accounts.listing(project) == before
