"""Asks the questions in the terminal, and records the answers."""

import math
import time
import uuid
from contextlib import suppress
from typing import Any

from rich.console import Console
from rich.live import Live
from rich.text import Text

from annotator.cli import terminal
from annotator.project import Project
from annotator.speech.microphone import Microphone
from annotator.work import answers, sheets, skips, tasks
from annotator.work.asking import Slot
from annotator.work.recording import LIMIT_S, RunningTake
from annotator.work.sheets import State
from store.vocabulary import Language, SkipReason, Work, WorkerState

KEYS = "Enter starts and ends a take. Type r to redo the last one, s and a reason to skip, q to quit."
_METER_CELLS = 24
_METER_DECADES = 3  # from -60 dB to full scale
_POLL_S = 0.1
_REMARKS = {
    State.WAITING: "waiting for transcription",
    State.NOTHING_HEARD: "nothing heard",
    State.FAILED: "the take could not be transcribed",
    State.UNFINISHED: "the take was cut off",
    State.SENT_BACK: "sent back by a reviewer",
    State.STALE: "the question has changed",
    State.SKIPPED: "skipped",
    State.HELD: "its action waits for a reviewer",
    State.OPEN: "not answered",
}


class Interview:
    def __init__(self, project: Project, microphone: Microphone, author: str, language: Language) -> None:
        self._project, self._microphone, self._author, self._language = project, microphone, author, language
        self._tasks = tasks.Tasks(project, author, Work(language), desk=uuid.uuid4().hex)
        self._unshown_ids: list[str] = []  # scenarios whose trace is yet to be printed
        self._storing: list[RunningTake] = []
        self._last: tuple[Slot, str] | None = None  # what a redo would ask

    def conduct(self, only_id: str | None) -> None:
        try:
            with suppress(EOFError):
                scenario_id = only_id or self._tasks.next_after(None)
                while scenario_id:
                    self._ask_all(scenario_id)
                    following = None if only_id else self._tasks.next_after(scenario_id)
                    scenario_id = following or self._what_is_left(only_id)
                if only_id is None:
                    print("No scenario needs you in this language now.")
        finally:
            self._await_storing()
        self._show_traces(wait=True)

    def _what_is_left(self, only_id: str | None) -> str | None:
        """Known only when the last transcripts are in: one may be silent or doubtful."""
        self._show_traces(wait=True)
        if only_id is None:
            return self._tasks.next_after(None)
        return None if all(card["is_settled"] for card in self._sheet(only_id)["questions"]) else only_id

    def _sheet(self, scenario_id: str) -> dict[str, Any]:
        return sheets.sheet(self._project, self._author, scenario_id, self._language)

    def _ask_all(self, scenario_id: str) -> None:
        cards = self._sheet(scenario_id)["questions"]
        print(f"\nScenario {scenario_id}")
        try:
            # A scenario that was named although it is complete is asked again.
            for card in [card for card in cards if not card["is_settled"]] or cards:
                self._show_traces(wait=False)
                self._tasks.stay(scenario_id)
                as_shown = card["number"], card["action"], card["instruction"]
                self._ask(Slot(self._author, scenario_id, self._language, *as_shown), card)
        finally:
            self._unshown_ids.append(scenario_id)

    def _ask(self, slot: Slot, card: dict[str, Any]) -> None:
        question = f"{slot.number}. {card['before']}{card['subject']}{card['after']}"
        is_doubtful = card["state"] is State.DOUBTFUL
        while True:
            print(question, flush=True)
            if card["state"] is State.SENT_BACK:
                print(f"   {_line(card)} {card['answer']['note']}", flush=True)
            if is_doubtful:
                print(
                    f"   {_line(card)}\n   Type y if that is right, or press Enter to record again.",
                    flush=True,
                )
            key, _, note = input().strip().partition(" ")
            match key.lower():
                case "":
                    return self._record(slot, question)
                case "y" if is_doubtful:
                    return answers.confirm(self._project, self._author, card["answer"]["id"])
                case "s" if note:
                    return skips.skip(self._project, slot, SkipReason.OTHER, note)
                case "r" if self._last:
                    print(self._last[1], flush=True)
                    self._record(*self._last)
                case "q":
                    raise EOFError
                case _:
                    terminal.warn(KEYS)

    def _record(self, slot: Slot, question: str) -> None:
        take = RunningTake(self._project, self._microphone, slot, uuid.uuid4().hex)
        self._storing.append(take)
        self._last = slot, question
        console = Console(stderr=True)
        if not console.is_terminal:
            terminal.warn("Recording; Enter ends the take.")
        try:
            with Live(
                console=console,
                get_renderable=lambda: self._meter(take),
                refresh_per_second=12,
                transient=True,
            ):
                input()
        finally:
            take.stop()
        if not self._microphone.has_sounded:
            terminal.warn(
                f"No sound came from {self._microphone.device.name}. Is it muted? "
                "`longtail record --list-devices` shows the others."
            )

    def _meter(self, take: RunningTake) -> Text:
        if take.trouble:
            return Text(f"Not saved yet: {take.trouble}. It keeps trying.", "bold red")
        if take.stored.done():
            return Text(
                f"The take has ended, at {LIMIT_S // 60} minutes or with the microphone. Press Enter."
            )
        level = 1 + math.log10(max(self._microphone.peak, 10**-_METER_DECADES)) / _METER_DECADES
        bar = ("█" * round(level * _METER_CELLS)).ljust(_METER_CELLS, "·")
        minutes, seconds = divmod(int(take.seconds), 60)
        return Text.assemble(
            ("● ", "red"), f"{minutes}:{seconds:02} ", (bar, "green"), "  Enter ends the take"
        )

    def _await_storing(self) -> None:
        while self._storing:
            take = self._storing.pop()
            if take.trouble:
                terminal.warn(f"Not saved yet: {take.trouble}. It keeps trying; quitting now loses the take.")
            take.stored.result()

    def _show_traces(self, *, wait: bool) -> None:
        if wait:
            self._await_storing()
            if self._unshown_ids:
                terminal.warn(
                    "Waiting for the last transcripts. After Ctrl+C, the takes wait for the next start."
                )
        elif not all(take.stored.done() for take in self._storing):
            return
        while self._unshown_ids:
            sheet = self._sheet(self._unshown_ids[0])
            problem = sheet["worker"] and sheet["worker"]["state"] is WorkerState.NO_MODEL
            if problem or not any(card["state"] is State.WAITING for card in sheet["questions"]):
                lines = (f"  {card['number']}. {_line(card)}" for card in sheet["questions"])
                print(f"\nThe trace of {self._unshown_ids.pop(0)}:", *lines, "", sep="\n", flush=True)
            elif wait:
                time.sleep(_POLL_S)
            else:
                return


def _line(card: dict[str, Any]) -> str:
    """As in a trace, with what is amiss."""
    answer = card["answer"]
    remark = (
        terminal.DOUBTS[answer["doubt"]] if card["state"] is State.DOUBTFUL else _REMARKS.get(card["state"])
    )
    parts = [card["lead"].strip(), answer and answer["text"], remark and f"[{remark}]"]
    return " ".join(filter(None, parts))
