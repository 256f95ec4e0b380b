"""A page's document: https://html.spec.whatwg.org/multipage/dom.html#documents"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import cached_property
from typing import TYPE_CHECKING

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported
from spec_model.user_agent import InParallel

from ..dom import nodes
from ..dom.nodes import Element
from .urls import parse_a_url

if TYPE_CHECKING:
    from .script_element import HTMLScriptElement
    from .window import Window


class Document(nodes.Document):
    interface = "HTMLDocument"

    fully_active = True
    current_document_readiness = "loading"
    current_script: HTMLScriptElement | None = None
    pending_parsing_blocking_script: HTMLScriptElement | None = None
    names_in_the_markup: Sequence[tuple[str, bool]] = ()
    has_skipped_a_pause = False
    """The parser has gone on where it might have paused, as nobody has looked at the tree."""
    loads_something = False
    """It has an image or a style sheet."""
    captures_loads = False
    has_a_base = False
    """A <base> element has been made, whether or not it is in the tree."""
    _awaited: tuple[Callable[[], bool], InParallel] | None = None

    def __init__(self, global_: Window) -> None:
        super().__init__(global_)
        self.causes: set[str] = set()
        """What the page has or does, for which a browser fires events and the model does not."""
        self.heard: set[str] = set()
        """The types of event that it listens for."""
        self.opened_details: dict[str, Element] = {}
        """By the name of its group."""
        self.base_urls_of_inline_scripts: set[str] = set()
        self.runs_the_bare_script = not global_.session.program.page
        if global_.session.program.page:
            self.skeleton = ()
        self.list_of_scripts_that_will_execute_when_the_document_has_finished_parsing: list[
            HTMLScriptElement
        ] = []
        self.list_of_scripts_that_will_execute_in_order_as_soon_as_possible: list[
            HTMLScriptElement
        ] = []
        self.set_of_scripts_that_will_execute_as_soon_as_possible: set[HTMLScriptElement] = set()

    @cached_property
    def skeleton(self) -> Sequence[Element]:
        """Around a bare script: the html, head and body elements, made when they are first needed.
        The script's own element is left out."""
        from .elements import create_element

        html, head, body = (create_element(self.global_, name) for name in ("html", "head", "body"))
        self.attach(html)
        html.attach(head)
        html.attach(body)
        return html, head, body

    @property
    def document_element(self) -> Element | None:
        return next(iter(self.skeleton or self.element_children), None)

    @property
    def title_element(self) -> Element | None:
        titles = (each for each in self.descendant_elements() if each.local_name == "title")
        return next((title for title in titles if title.namespace == "html"), None)

    @property
    def base_url(self) -> str:
        """The first <base> with an href decides, if that is a URL of a kind that it may have."""
        fallback = self.global_.url
        for each in self.descendant_elements() if self.has_a_base else ():
            if each.interface == "HTMLBaseElement" and "href" in each.attributes:
                url = parse_a_url(each.attributes["href"], fallback)
                is_allowed = url and url.protocol not in ("data:", "javascript:")
                return url.href if url and is_allowed else fallback
        return fallback

    @cached_property
    def is_in_quirks_mode(self) -> bool:
        if not (program := self.global_.session.program).page:
            return False
        from .markup import has_quirks

        return has_quirks(program.script)

    @property
    def visible_current_script(self) -> HTMLScriptElement | None:
        if self.runs_the_bare_script and not self.current_script:
            raise Unsupported("For document.currentScript, give a whole page.")
        return self.current_script

    def once(self, goal: Callable[[], bool], steps: InParallel) -> None:
        """Run `steps` in parallel as soon as the parser's goal is met."""
        if goal():
            self.global_.event_loop.user_agent.in_parallel(steps)
        else:
            self._awaited = goal, steps

    def scripts_have_changed(self) -> None:
        if self._awaited and self._awaited[0]():
            (_, steps), self._awaited = self._awaited, None
            self.global_.event_loop.user_agent.in_parallel(steps)


def has_a_skeleton(global_: Window) -> bool:
    return bool(global_.associated_document.skeleton)


def set_the_title(document: Document, text: str) -> Steps[None]:
    from ..dom.mutation import pre_insert, set_text_content
    from .elements import create_element

    title = document.title_element
    if not title and document.head:
        title = create_element(document.global_, "title")
        yield from pre_insert(title, document.head, None)
    if title:
        yield from set_text_content(title, text)
