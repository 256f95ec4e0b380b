"""A program in a window: a whole page, or one script at the end of a body."""

from collections.abc import Sequence
from typing import TYPE_CHECKING

from spec_model.session import Session
from spec_model.user_agent import UserAgent

from .agent import Agent
from .event_loop import (
    NETWORKING_TASK_SOURCE,
    EventLoop,
    event_loop_processing_model,
    queue_a_global_task,
)
from .globals import GLOBALS, NAMED_ACCESS
from .named_access import is_taken, names_in
from .page_load import go_on, the_rest_of_the_parse
from .scripting import run_a_classic_script
from .window import Window

if TYPE_CHECKING:
    from .markup import Part


class Page(Agent):
    def __init__(self, session: Session, user_agent: UserAgent) -> None:
        self.window = Window(EventLoop(user_agent), session)
        super().__init__(self.window)

    def load(self) -> None:
        """Make the realm, and queue the parser's first task."""
        if self.session.program.page:
            self._load_the_page()
        else:
            self._load_the_script()

    def run(self) -> None:
        event_loop_processing_model(self.event_loop)

    def _load_the_page(self) -> None:
        from .markup import read_page
        from .parser import parse

        window, parts = self.window, read_page(self.session.program.script)
        self.session.uses("pages")
        self.session.uses("page-load")
        self._create_the_realm(parts)

        def start_parsing() -> None:
            go_on(window, parse(window, parts, at_the_end=self._let_the_user_click))

        queue_a_global_task(NETWORKING_TASK_SOURCE, window, start_parsing, kind="parse the page")

    def _load_the_script(self) -> None:
        window, program = self.window, self.session.program
        script = self.session.compile(program.script, "console")
        if program.html:
            from .markup import read_body
            from .parser import fill_the_body

            parts = read_body(program.html)
            self._create_the_realm(parts)
            fill_the_body(window, parts)
        else:
            self.create_a_new_realm(GLOBALS)

        def run_the_script() -> None:
            self.user_agent.in_parallel(the_rest_of_the_parse(window))
            self._let_the_user_click()
            document = window.associated_document
            document.base_urls_of_inline_scripts.add(document.base_url)
            window.realm.drive(run_a_classic_script(script, window))
            document.runs_the_bare_script = False

        queue_a_global_task(NETWORKING_TASK_SOURCE, window, run_the_script, kind="run the script")

    def _create_the_realm(self, parts: "Sequence[Part]") -> None:
        names = self.window.associated_document.names_in_the_markup = names_in(parts)
        globals_ = {name: NAMED_ACCESS for name, _ in names if not is_taken(name)}
        self.create_a_new_realm(globals_ | GLOBALS)

    def _let_the_user_click(self) -> None:
        if clicks := self.session.program.clicks:
            from .user_interaction import the_users_clicks

            self.session.uses("clicks")
            self.user_agent.in_parallel(the_users_clicks(self.window, clicks))
