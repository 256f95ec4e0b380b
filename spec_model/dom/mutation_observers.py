"""https://dom.spec.whatwg.org/#mutation-observers"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TYPE_CHECKING, Any

from ..html.event_loop import queue_a_microtask
from ..html.webidl import invoke_a_callback_function
from .bridge import Callback, PlatformObject, ScriptError
from .nodes import Node

if TYPE_CHECKING:
    from ..html.window import Window


class MutationObserver(PlatformObject):
    interface = "MutationObserver"

    def __init__(self, callback: Callback) -> None:
        self.callback = callback
        self.node_list: dict[Node, None] = {}
        self.record_queue: list[MutationRecord] = []


@dataclass(eq=False)
class RegisteredObserver:
    observer: MutationObserver
    options: dict[str, Any]
    source: RegisteredObserver | None = None
    """Only a transient registered observer has one."""


@dataclass(eq=False)
class MutationRecord(PlatformObject):
    interface = "MutationRecord"

    type: str
    target: Node
    attribute_name: str | None = None
    old_value: str | None = None
    added_nodes: Sequence[Node] = ()
    removed_nodes: Sequence[Node] = ()
    previous_sibling: Node | None = None
    next_sibling: Node | None = None
    attribute_namespace: str | None = None


def queue_a_mutation_record(mutation: MutationRecord) -> None:
    """https://dom.spec.whatwg.org/#queue-a-mutation-record"""
    type_, target, agent = mutation.type, mutation.target, mutation.target.global_
    # 1. Who wants to know, and the old value that each is told.
    interested_observers: dict[MutationObserver, str | None] = {}
    # 2-3. Look from the target upwards.
    for node in target.inclusive_ancestors():
        for registered in node.registered_observer_list:
            # 3.1-3.2. The options must ask for this kind of change, at this depth.
            options = registered.options
            if not options.get(type_) or (node is not target and not options.get("subtree")):
                continue
            if type_ == "attributes" and "attributeFilter" in options:
                is_listed = mutation.attribute_name in options["attributeFilter"]
                if not is_listed or mutation.attribute_namespace:
                    continue
            # 3.2.1-3.2.2. An observer is told once, however many nodes it watches.
            interested_observers.setdefault(registered.observer, None)
            # 3.2.3. The old value is there only on request.
            if options.get("attributeOldValue" if type_ == "attributes" else f"{type_}OldValue"):
                interested_observers[registered.observer] = mutation.old_value
    for observer, mapped_old_value in interested_observers.items():
        # 4.1-4.2. Each gets a record of its own.
        observer.record_queue.append(replace(mutation, old_value=mapped_old_value))
        # 4.3. Observers line up in the order in which they first have news.
        agent.pending_mutation_observers[observer] = None
    # 5. This happens even if nobody is interested.
    queue_a_mutation_observer_microtask(agent)


def queue_a_mutation_observer_microtask(agent: Window) -> None:
    """https://dom.spec.whatwg.org/#queue-a-mutation-observer-compound-microtask"""
    # 1. One microtask serves all mutations until it runs.
    if agent.mutation_observer_microtask_queued:
        return
    # 2. This is that one.
    agent.mutation_observer_microtask_queued = True
    # The Scheduling APIs patch "queue a microtask": this one inherits from the first mutation.
    state = agent.current_scheduling_state

    def mutation_observer_microtask() -> None:
        agent.current_scheduling_state = state
        notify_mutation_observers(agent)
        agent.current_scheduling_state = None

    # 3. It takes its place among the promise jobs.
    queue_a_microtask(
        mutation_observer_microtask, agent.event_loop, kind="mutation observer microtask"
    )


def notify_mutation_observers(agent: Window) -> None:
    """https://dom.spec.whatwg.org/#notify-mutation-observers"""
    # 1. A mutation from now on needs a new microtask.
    agent.mutation_observer_microtask_queued = False
    # 2-3. Take the observers that have news.
    notify_set = list(agent.pending_mutation_observers)
    agent.pending_mutation_observers.clear()
    # 4-5. Omitted: there are no slots.
    # 6. All of them are called within this one microtask.
    for mo in notify_set:
        # 6.1-6.2. Take its records.
        records = take_records(mo)
        # 6.3. It stops following nodes that were removed.
        for node in mo.node_list:
            node.registered_observer_list = [
                r for r in node.registered_observer_list if not (r.observer is mo and r.source)
            ]
        # 6.4. Call it. The stack is empty afterwards, but the flag holds other microtasks back.
        if records:
            agent.realm.drive(
                invoke_a_callback_function(agent, mo.callback, [records, mo], "report", mo)
            )
    # 7. Omitted: there are no slots.


def observe(this: MutationObserver, target: Node, options: dict[str, Any]) -> None:
    """https://dom.spec.whatwg.org/#dom-mutationobserver-observe"""
    # 1. An option about attributes implies `attributes`.
    if "attributeOldValue" in options or "attributeFilter" in options:
        options.setdefault("attributes", True)
    # 2. Likewise for character data.
    if "characterDataOldValue" in options:
        options.setdefault("characterData", True)
    # 3-6. The options must ask for something, and agree with each other.
    about_attributes = options.get("attributeOldValue") or "attributeFilter" in options
    if (
        not any(options.get(kind) for kind in ("childList", "attributes", "characterData"))
        or (about_attributes and not options["attributes"])
        or (options.get("characterDataOldValue") and not options["characterData"])
    ):
        raise ScriptError("TypeError")
    for registered in target.registered_observer_list:
        # Ruling: a transient registered observer does not count. The text would give it the new
        # options, and then drop it at the next notification, so the call would be lost.
        if registered.observer is this and not registered.source:
            # 7. Observing a node again replaces the options.
            for node in this.node_list:
                node.registered_observer_list = [
                    r for r in node.registered_observer_list if r.source is not registered
                ]
            registered.options = options
            return
    # 8. Otherwise it is a new registration.
    target.registered_observer_list.append(RegisteredObserver(this, options))
    this.node_list[target] = None


def disconnect(this: MutationObserver) -> None:
    """https://dom.spec.whatwg.org/#dom-mutationobserver-disconnect"""
    # 1. It watches nothing.
    for node in this.node_list:
        node.registered_observer_list = [
            r for r in node.registered_observer_list if r.observer is not this
        ]
    # 2. Records that it has not been told of are lost.
    this.record_queue = []


def take_records(this: MutationObserver) -> list[MutationRecord]:
    """https://dom.spec.whatwg.org/#dom-mutationobserver-takerecords"""
    # 1-3. Whoever takes the records is the only one to see them.
    records, this.record_queue = this.record_queue, []
    return records


def is_observed(node: Node | None) -> bool:
    """Whether any observer might hear of a change to the node."""
    while node and not node.registered_observer_list:
        node = node.parent
    return node is not None
