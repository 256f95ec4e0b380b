"""https://html.spec.whatwg.org/multipage/scripting.html#script-processing-model"""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Literal

from spec_model.ecma262.values import Steps
from spec_model.errors import Unsupported

from ..dom.events import Event, fire_an_event
from ..dom.nodes import Element
from .elements import HTMLElement
from .event_loop import DOM_MANIPULATION_TASK_SOURCE, queue_a_global_task
from .fetching_modules import (
    fetch_an_external_module_script_graph,
    fetch_an_inline_module_script_graph,
    queue_a_task_to_complete,
)
from .fetching_scripts import JAVASCRIPT_MIME_TYPES, fetch_a_classic_script
from .module_scripts import ModuleScript, run_a_module_script
from .module_specifiers import register_an_import_map
from .scripting import ClassicScript, create_a_classic_script, run_a_classic_script
from .urls import parse_a_url

_WHITESPACE = " \t\n\f\r"

Result = ClassicScript | ModuleScript | None


class HTMLScriptElement(HTMLElement):
    parser_inserted = False
    """Only the page's document has a parser, so this stands for its parser document."""
    force_async = True
    from_an_external_file = False
    ready_to_be_parser_executed = False
    already_started = False
    has_had_its_turn = False
    """Among the deferred scripts."""
    type: Literal["classic", "module"]
    result: Result | Literal["uninitialized"] = "uninitialized"
    steps_to_run_when_the_result_is_ready: Callable[[], None] | None = None
    first_line: int | None = None
    """Where its text starts in the page, if the parser gave it that."""

    def post_connection_steps(self) -> Steps[None]:
        return script_post_connection_steps(self)

    def children_changed_steps(self) -> Steps[None]:
        self.first_line = None
        return script_children_changed_steps(self)

    def attribute_change_steps(
        self, name: str, old_value: str | None, value: str | None
    ) -> Steps[None] | None:
        super().attribute_change_steps(name, old_value, value)
        if name == "async" and value is not None:
            self.force_async = False
        return script_attribute_change_steps(self, name, value)

    def copy(self) -> Element:
        copy = super().copy()
        assert isinstance(copy, HTMLScriptElement)
        copy.already_started = self.already_started
        return copy

    @property
    def script_attributes(self) -> dict[str, str]:
        """SVG's script element has other names for them."""
        return self.attributes

    def execute(self) -> Steps[None]:
        self.has_had_its_turn = True
        return execute_the_script_element(self)


def script_post_connection_steps(inserted_node: HTMLScriptElement) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/scripting.html#script-processing-model:html-element-post-connection-steps"""
    # 1. The parser prepares its own, at the end tag.
    if inserted_node.parser_inserted:
        return
    # 2. Any other may start now.
    yield from prepare_the_script_element(inserted_node)


def script_children_changed_steps(changed_node: HTMLScriptElement) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/scripting.html#script-processing-model:children-changed-steps"""
    # 1. It must be in the page.
    if not changed_node.is_connected:
        return
    # 2. It gets another chance, whether a child has come, has gone or has other data.
    yield from script_post_connection_steps(changed_node)


def script_attribute_change_steps(
    element: HTMLScriptElement, local_name: str, value: str | None
) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/scripting.html#script-processing-model:concept-element-attributes-change-ext"""
    # 1. Omitted: the caller passes over an attribute that has a namespace.
    # 2. Setting src gives it another chance. Removing src does not, and nor does a new type.
    if local_name == "src" and value is not None and element.is_connected:
        yield from script_post_connection_steps(element)


def prepare_the_script_element(el: HTMLScriptElement) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/scripting.html#prepare-the-script-element"""
    settings_object, attributes = el.global_, el.script_attributes
    document = settings_object.associated_document
    # 1. An element starts once.
    if el.already_started:
        return
    # 2-3. If it does not start now, it no longer counts as the parser's.
    parser_inserted, el.parser_inserted = el.parser_inserted, False
    # 4. It will then be async, as one that a script made is.
    if parser_inserted and "async" not in attributes:
        el.force_async = True
    # 5. Its own text.
    source_text = el.child_text_content
    # 6. With nothing to run, it waits for a text or a src.
    if "src" not in attributes and not source_text:
        return
    # 7. It must be in the page.
    if not el.is_connected:
        return
    # 8. What kind does it say it is?
    type_string = _the_script_blocks_type_string(attributes).lower()
    if type_string in JAVASCRIPT_MIME_TYPES:
        # 9. A classic script.
        el.type = "classic"
    elif type_string == "module":
        # 10. A module.
        el.type = "module"
    elif type_string == "importmap":
        # 11. An import map. The steps below come to this: it takes effect at once.
        if "src" in attributes:
            raise Unsupported("The model lacks the error of an import map with a src.")
        el.already_started = True
        if not el.has_no_window:
            register_an_import_map(settings_object, source_text)
        return
    elif type_string == "speculationrules":
        # 12. Omitted: only some browsers know these, and report their errors.
        raise Unsupported("The model lacks speculation rules.")
    else:
        # 13. Anything else is data.
        return
    # 14. It starts, so it is the parser's after all.
    if parser_inserted:
        el.parser_inserted, el.force_async = True, False
    # 15. It has started.
    el.already_started = True
    settings_object.session.uses("script-elements")
    # 16-18. Scripting is enabled only in the page's own document.
    if el.has_no_window:
        return
    # 19. This one is for browsers without modules.
    if "nomodule" in attributes and el.type == "classic":
        return
    # 20-21. Omitted: there is no content security policy.
    # 22. An old way to name an event lets only the window's load through.
    if "event" in attributes and "for" in attributes and el.type == "classic":
        for_, event = (attributes[name].strip(_WHITESPACE).lower() for name in ("for", "event"))
        if for_ != "window" or event not in ("onload", "onload()"):
            return
    # 23-32. Files are UTF-8 and of the page's origin, so only one of the fetch options matters.
    integrity = attributes.get("integrity", "")
    on_complete = partial(mark_as_ready, el)
    fetching = partial(settings_object.event_loop.user_agent.fetching_for, el)
    if "src" not in attributes and "import" in source_text:
        document.base_urls_of_inline_scripts.add(document.base_url)
    # 33. Is it external?
    if "src" in attributes:
        # 33.1. Omitted: it is a classic script or a module.
        # 33.2-33.3. An empty URL is an error, which a task reports.
        if not (src := attributes["src"]):
            _queue_an_error_event(el)
            return
        # 33.4. It will get a load event.
        el.from_an_external_file = True
        # 33.5-33.6. A malformed URL is an error too. Any other is relative to the page.
        if (url := parse_a_url(src, settings_object.api_base_url)) is None:
            _queue_an_error_event(el)
            return
        # 33.7-33.9. Omitted: a browser may give up blocking frames at any time. As for delaying the
        # load event, step 35 puts it where the parser or "the end" waits for it.
        # 33.10-33.11. The fetch starts now.
        with fetching():
            if el.type == "classic":
                fetch_a_classic_script(url.href, settings_object, on_complete, integrity)
            else:
                yield from fetch_an_external_module_script_graph(
                    url.href, settings_object, on_complete, integrity
                )
    elif el.type == "classic":
        # 34.1-34.2. An inline classic script is ready at once.
        page_url = settings_object.url
        mark_as_ready(
            el, create_a_classic_script(source_text, settings_object, page_url, el.first_line)
        )
    else:

        def queue_a_task_to_mark_it(result: ModuleScript | None) -> None:
            with fetching():
                queue_a_task_to_complete(settings_object, on_complete, result)

        # 34.2. An inline module never is, even if it imports nothing.
        with fetching():
            yield from fetch_an_inline_module_script_graph(
                source_text, el.first_line, settings_object, queue_a_task_to_mark_it
            )
    # 35. All but an inline classic script run later. The first case that fits says when.
    if "src" in attributes or el.type == "module":
        # 35.1. Omitted: nothing is ready yet.
        if "async" in attributes or el.force_async:
            # 35.2. As soon as it is ready, in no order with others. So goes one that a script made.
            document.set_of_scripts_that_will_execute_as_soon_as_possible.add(el)
            el.steps_to_run_when_the_result_is_ready = partial(execute_as_soon_as_possible, el)
        elif not el.parser_inserted:
            # 35.3. With async set to false, in the order of insertion.
            document.list_of_scripts_that_will_execute_in_order_as_soon_as_possible.append(el)
            el.steps_to_run_when_the_result_is_ready = partial(execute_in_order, el)
        elif "defer" in attributes or el.type == "module":
            # 35.4. After the parser has finished.
            document.list_of_scripts_that_will_execute_when_the_document_has_finished_parsing.append(
                el
            )
            el.steps_to_run_when_the_result_is_ready = partial(_let_the_parser_execute, el)
        else:
            # 35.5. Before the parser goes on.
            document.pending_parsing_blocking_script = el
            el.steps_to_run_when_the_result_is_ready = partial(_let_the_parser_execute, el)
    else:
        # 36.1-36.2. Omitted: a style sheet makes the parser wait, as it may before any script.
        # 36.3. It runs now, even inside another script.
        yield from execute_the_script_element(el)


def _the_script_blocks_type_string(attributes: dict[str, str]) -> str:
    if attributes.get("type"):
        return attributes["type"].strip(_WHITESPACE)
    if "type" not in attributes and attributes.get("language"):
        return f"text/{attributes['language']}"
    return "text/javascript"


def _queue_an_error_event(el: HTMLScriptElement) -> None:
    steps = partial(el.global_.realm.drive, fire_an_event(el, Event("error")))
    queue_a_global_task(DOM_MANIPULATION_TASK_SOURCE, el.global_, steps, kind="fire script error")


def execute_as_soon_as_possible(el: HTMLScriptElement) -> None:
    """https://html.spec.whatwg.org/multipage/scripting.html#script-processing-src"""
    # 35.2.3.1. It runs as it becomes ready.
    el.global_.realm.drive(execute_the_script_element(el))
    # 35.2.3.2. The window's load event no longer waits for it.
    el.global_.associated_document.set_of_scripts_that_will_execute_as_soon_as_possible.remove(el)


def execute_in_order(el: HTMLScriptElement) -> None:
    """https://html.spec.whatwg.org/multipage/scripting.html#script-processing-src-sync"""
    document = el.global_.associated_document
    scripts = document.list_of_scripts_that_will_execute_in_order_as_soon_as_possible
    # 35.3.3.1. It waits for those before it.
    if scripts[0] is not el:
        return
    # 35.3.3.2. Those behind it that are ready too run in the same task.
    while scripts and scripts[0].result != "uninitialized":
        # 35.3.3.2.1. The first runs.
        el.global_.realm.drive(execute_the_script_element(scripts[0]))
        # 35.3.3.2.2. On to the next.
        scripts.pop(0)


def _let_the_parser_execute(el: HTMLScriptElement) -> None:
    el.ready_to_be_parser_executed = True


def mark_as_ready(el: HTMLScriptElement, result: Result) -> None:
    """https://html.spec.whatwg.org/multipage/scripting.html#mark-as-ready"""
    # 1. Null if it could not be fetched.
    el.result = result
    # 2. What was planned for it happens now. An inline classic script has no plan.
    if steps := el.steps_to_run_when_the_result_is_ready:
        steps()
    # 3. It happens once.
    el.steps_to_run_when_the_result_is_ready = None
    # 4. It delays the load event no longer. The parser may have been waiting for it too.
    if steps:
        el.global_.associated_document.scripts_have_changed()


def execute_the_script_element(el: HTMLScriptElement) -> Steps[None]:
    """https://html.spec.whatwg.org/multipage/scripting.html#execute-the-script-element"""
    document, result = el.global_.associated_document, el.result
    assert result != "uninitialized"
    # 1-2. One that has moved to another document, or into a template, does not run.
    if el.has_no_window:
        return
    # 3. Omitted: rendering is never blocked.
    # 4. A failed fetch is reported only now, when the script's turn has come.
    if result is None:
        yield from fire_an_event(el, Event("error"))
        return
    # 5. Omitted: there is no document.write.
    # 6. Each type has substeps of its own. The numbers here are those for a classic script.
    old_current_script = document.current_script
    if isinstance(result, ModuleScript):
        # Ruling: the text asserts that no script is current. But a module that is in the map
        # already can start in a classic script's microtask, so that is made true here.
        document.current_script = None
        yield from run_a_module_script(result, el.global_)
    else:
        # 6.1-6.2. It is the current one.
        document.current_script = el
        # 6.3. It runs. On an empty stack so do its microtasks, which thus still see it.
        yield from run_a_classic_script(result, el.global_)
    # 6.4. The one around it, if any, is current again.
    document.current_script = old_current_script
    # 7. Omitted: there is no document.write.
    # 8. An external script's load event follows in the same task.
    if el.from_an_external_file:
        yield from fire_an_event(el, Event("load"))
