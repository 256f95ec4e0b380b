"""Results for the tests of reports, which need every verdict and must not need a target."""

from reports.results import NamedDeparture, NamedRule, Result, Results, Seen, TargetRun

CHECKPOINT = NamedRule(name="checkpoint", text="Microtasks go first.", url="https://example.org/#c")
CLAMP = NamedRule(name="clamp", text="Nested timers wait 4 ms.", url="https://example.org/#t")

HOSTILE = (
    '</script><img src=x onerror="window.broken=1"><!-- ]]> &amp; a|b \\| ```` [x](javascript:y) '
    "\x00\x1b[31m\u202e\ud800\uffff\n# heading\n</details>{{ 7 * 7 }}"
)


def result(name, verdict="pass", **keys):
    return Result(name=name, verdict=verdict, **keys)


def run(*results, target="sim", version="1.0", **keys):
    return TargetRun(target=target, version=version, results=list(results), **keys)


def file(*runs):
    return Results(runs=list(runs))


def wrong_order():
    return result(
        "microtasks/before-timers",
        "fail",
        script="setTimeout(() => console.log('timer'));\n"
        "queueMicrotask(() => console.log('micro'));",
        log=["start", "timer", "micro"],
        nearest=["start", "micro", "timer"],
        line=2,
        expected=["micro"],
        reason="Line 2 cannot be timer.",
        rule=CHECKPOINT,
        diagnosis=[NamedDeparture(name="no-checkpoint", text="It never drains the queue.")],
        rerun="loopspec test sim -k microtasks/before-timers",
    )


def every_standing():
    """On `sim`: 2 passes (1 unexpected), 4 failures (1 known), 2 not judged. `good` passes."""
    return file(
        run(
            wrong_order(),
            result("microtasks/chain", "late", known="listed"),
            result("timers/hang", "timeout"),
            result("timers/death", "crash", stderr="Segmentation fault"),
            result("timers/mended", known="listed", rules=["clamp"]),
            result("promises/then"),
            result("events/click", "unsupported", reason="The target lacks clicks."),
            result("events/endless", "undecided"),
            rules=[CHECKPOINT, CLAMP],
        ),
        run(
            result("microtasks/before-timers", rules=["checkpoint"]),
            target="good",
            rules=[CHECKPOINT, CLAMP],
        ),
    )


def hostile():
    """`HOSTILE` in every place that holds text."""
    text, url = HOSTILE, "javascript:window.broken=1"
    failure = result(
        f"{text}/{text}",
        "fail",
        **dict.fromkeys(["reason", "title", "script", "html", "stderr", "rerun"], text),
        **{key: [text] for key in ["log", "expected", "nearest", "rules"]},
        spec=[url, text],
        line=1,
        rule=NamedRule(name=text, text=text, url=url),
        diagnosis=[NamedDeparture(name=text, text=text, url=url, step=text, browsers=[text])],
        seen=[Seen(log=[text], count=1, verdict="fail")],
    )
    known = failure.model_copy(update={"name": text, "known": "listed"})
    rules = [NamedRule(name=f"idle {text}", text=text, url=url)]
    about = dict.fromkeys(["target", "version", "os", "loopspec"], text)
    return file(run(failure, known, **about, problems=[text], rules=rules))
