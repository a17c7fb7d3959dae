"""Accounts and work, as tests of a team make them."""

import httpx

from annotator.work import accounts, answers
from annotator.work.asking import Slot
from store.vocabulary import QUESTION_NUMBERS, Language, Role
from tests.support.takes import card_of

EN = Language.ENGLISH


def add_team(project):
    """An account named for each role, and a second expert."""
    for role in reversed(Role):
        accounts.add(project, role, [role])
    accounts.add(project, "other", [Role.EXPERT])


def secret_of(link):
    return link.rpartition("=")[2]


def signed_in(project, url, name, **options):
    response = httpx.post(
        f"{url}/sign-in", data={"token": secret_of(accounts.link(project, name))}, **options
    )
    assert response.status_code == 303
    return httpx.Client(base_url=url, cookies=response.cookies, **options)


def answer_all(project, author, scenario_id, language=EN, text="words"):
    for number in QUESTION_NUMBERS:
        answers.save(project, Slot(author, scenario_id, language, number), f"{text} {number}")


def answer_id(project, slot):
    return card_of(project, slot)["answer"]["id"]


def entry_id(project, slot):
    return f"answer-{answer_id(project, slot)}"
