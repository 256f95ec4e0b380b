"""The built-in targets that run JavaScript in a child process: see docs/libraries.md."""

from collections.abc import Callable, Sequence
from functools import partial
from pathlib import Path

from conformance.targets.base import Target
from conformance.targets.runtimes.target import Recipe, RuntimeTarget

_FAKE_TIMERS = ("@sinonjs/fake-timers",)
_BABEL = (
    "@babel/core",
    "@babel/plugin-transform-async-to-generator",
    "@babel/plugin-transform-async-generator-functions",
)

_on_a_page = partial(Recipe, has_timers=False)


def _in_a_test(description: str, package: str) -> Recipe:
    return Recipe(description, "test-runner", (package,), entry=f"runners/{package}.cjs")


_RECIPES = {
    "node": Recipe("Node.js, from PATH", "runtime"),
    "deno": Recipe("Deno", "runtime", runtime="deno"),
    "bun": Recipe("Bun", "runtime", runtime="bun"),
    "fake-timers": Recipe("@sinonjs/fake-timers, run by runAll", "fake-timers", _FAKE_TIMERS),
    "fake-timers-async": Recipe(
        "@sinonjs/fake-timers, run by runAllAsync", "fake-timers-async", _FAKE_TIMERS
    ),
    "node-mock-timers": Recipe("mock.timers of node:test, run by tick", "mock-timers"),
    "jest": _in_a_test("Jest's fake timers, run by runAllTimersAsync in a test", "jest"),
    "vitest": _in_a_test("Vitest's fake timers, run by runAllTimersAsync in a test", "vitest"),
    "jsdom": Recipe("A jsdom window", "jsdom", ("jsdom",)),
    "happy-dom": Recipe("A happy-dom window", "happy-dom", ("happy-dom",)),
    "zone.js": _on_a_page("The promises and patched timers of zone.js", "zone", ("zone.js",)),
    "core-js": _on_a_page("The Promise polyfill of core-js, forced on", "core-js", ("core-js",)),
    "bluebird": _on_a_page(
        "Bluebird's browser build as the global Promise", "bluebird", ("bluebird",)
    ),
    "babel": _on_a_page("Async code as Babel lowers it to generators", "babel", _BABEL),
    "esbuild": _on_a_page("Async code as esbuild lowers it to generators", "esbuild", ("esbuild",)),
}

ALIASES = {
    "nodejs": "node",
    "@sinonjs/fake-timers": "fake-timers",
    "mock-timers": "node-mock-timers",
    "happydom": "happy-dom",
    "zone": "zone.js",
    "zonejs": "zone.js",
    "zone-js": "zone.js",
    "corejs": "core-js",
}


def with_preload(name: str, files: Sequence[Path]) -> Target:
    """The built-in target `name`, which runs `files` in each fresh global before the program."""
    return RuntimeTarget(name, _RECIPES[name], files)


BUILT_IN: dict[str, Callable[[], Target]] = {
    name: partial(with_preload, name, ()) for name in _RECIPES
}
