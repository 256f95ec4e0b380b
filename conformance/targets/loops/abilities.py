"""What a loop can do beyond its four required methods, and what that lets it be given."""

import inspect
from dataclasses import dataclass

from conformance.targets.base import Clock, TargetError
from spec_model.features import FEATURES, WITH_FILES

REQUIRED = {
    "queue_task": ("source", "callback"),
    "queue_microtask": ("callback",),
    "set_timer": ("delay_ms", "callback"),
    "run": (),
}
OPTIONAL = {
    "cancel_timer": ("handle",),
    "now": (),
    "checkpoint": (),
    "request_frame": ("callback",),
}
RUNNABLE = "runnable"
"""The optional parameter of `queue_task`. It is listed among the methods."""

_BEYOND_ANY_LOOP = {
    "idle-callbacks",
    "scheduler",
    "clock-creep",
    "node",
    "port-transfer",
    *WITH_FILES,
}
_UNLOCKED_BY = {"clock": "now", "runnable": RUNNABLE, "animation-frames": "request_frame"}

_RULES_OF_EVERY_LOOP = {
    "run-to-completion",
    "microtasks-before-tasks",
    "microtask-order",
    "source-order",
    "cause-before-effect",
    "every-task-runs",
    "no-extra-lines",
    "timer-order",
    "timer-delay",
}
_RULES_OF_METHODS = {
    "checkpoint-flag": "checkpoint",
    "checkpoint-after-callback": "checkpoint",
    "first-runnable": RUNNABLE,
    "timer-cancellation": "cancel_timer",
    "animation-frames": "request_frame",
}


@dataclass(frozen=True)
class Abilities:
    methods: frozenset[str] = frozenset()
    """Keys of `OPTIONAL`, and `RUNNABLE`."""
    clamps: bool = False
    """Whether the loop applies the nesting clamp itself."""
    clock: Clock = "virtual"

    @property
    def features(self) -> frozenset[str]:
        locked = {name for name, method in _UNLOCKED_BY.items() if method not in self.methods}
        # A loop that clamps would take the wait of AbortSignal.timeout for a nested timer.
        locked |= {"abort"} if self.clamps else set()
        creep = {"clock-creep"} if self.clock == "real" else set()
        return frozenset(FEATURES.keys() - _BEYOND_ANY_LOOP - locked | creep)

    @property
    def rules(self) -> frozenset[str]:
        """The rules that are the loop's to keep. The harness keeps the others."""
        earned = {rule for rule, method in _RULES_OF_METHODS.items() if method in self.methods}
        return frozenset(
            _RULES_OF_EVERY_LOOP | earned | ({"timer-clamp"} if self.clamps else set())
        )


def abilities_of(loop: object) -> Abilities:
    """Look an instance over. Raises `TargetError` if it cannot be called as the contract says."""
    kind = type(loop).__name__
    if missing := [name for name in REQUIRED if not callable(getattr(loop, name, None))]:
        calls = ", ".join(f"{name}({', '.join(REQUIRED[name])})" for name in missing)
        raise TargetError(f"{kind} lacks {calls}")
    methods = {name for name in OPTIONAL if callable(getattr(loop, name, None))}
    for name in [*REQUIRED, *methods]:
        method, parameters = getattr(loop, name), (REQUIRED | OPTIONAL)[name]
        if inspect.iscoroutinefunction(method):
            raise TargetError(f"{kind}.{name} is async; loopspec calls it as a plain function")
        try:
            signature = inspect.signature(method)
        except ValueError:  # A method of an extension module.
            continue
        keywords = {RUNNABLE: None} if RUNNABLE in signature.parameters else {}
        try:
            signature.bind(*parameters, **keywords if name == "queue_task" else {})
        except TypeError:
            call = f"{name}({', '.join(parameters)})"
            raise TargetError(f"{kind}.{name}{signature} cannot be called as {call}") from None
        if name == "queue_task":
            methods |= keywords.keys()
    clock = getattr(
        loop, "clock", None
    )  # Often the loop's own time, which is none of our business.
    real = isinstance(clock, str) and clock == "real"
    clamps = getattr(loop, "clamps", False) is True
    return Abilities(frozenset(methods), clamps, "real" if real else "virtual")
