"""What must hold in any trace, checked against the program's text and against `check`."""

import re
from itertools import combinations, pairwise

import spec_model
from spec_model.ecma262.lowering import syntax
from spec_model.limits import Budget, Limits

TAKES_THE_OLDEST = {
    "perform_a_microtask_checkpoint:3.1": lambda step: step["microtasks"],
    "run_microtasks:1": lambda step: step["microtasks"],
    "process_ticks_and_rejections:1": lambda step: step["queues"]["process.nextTick"],
}


def faults(program):
    """A sentence for each thing in the program's trace that is false or missing."""
    try:
        trace = spec_model.trace(program)
    except (spec_model.Unsupported, spec_model.Undecided) as error:
        return [f"there is no trace: {error}"]
    found = [*_partings(trace), *_claim(program, trace)]
    for number, order in enumerate(trace["orders"], 1):
        for check in (_taking, _stack, _jobs, _ending, _errors):
            found += (f"order {number}: {fault}" for fault in check(order))
        found += (f"order {number}: {fault}" for fault in _lines(trace, order))
    return found


def labelled(step):
    """The step with labels in place of the entries of its queues and stack."""

    def labels(entries):
        return [entry["label"] for entry in entries]

    return step | {
        "running": step["running"] and step["running"]["label"],
        "queues": {source: labels(tasks) for source, tasks in step["queues"].items()},
        "microtasks": labels(step["microtasks"]),
        "stack": labels(step["stack"]),
    }


def ids(entries):
    return [entry["id"] for entry in entries if entry["id"] is not None]


def _lists(step):
    return [*step["queues"].values(), step["microtasks"], step["parallel"], step["stack"]]


def _taking(order):
    """What leaves a queue is what runs next, and no two entries look alike."""
    steps, queued = order["steps"], None
    for number, (before, step) in enumerate(pairwise(steps), 2):
        for entries in _lists(step):
            if len(set(ids(entries))) < len(ids(entries)):
                yield f"step {number} has one entry twice"
        if before["loop"] != step["loop"] or "fold" in (before["kind"], step["kind"]):
            queued = None
            continue
        if queue_of := TAKES_THE_OLDEST.get(step["id"]):
            oldest = ids(queue_of(before))[0]
            runs = ids(
                each["running"] for each in steps[number - 1 : number + 1] if each["running"]
            )
            # In Node, a job that calls none of the script's functions is over within the step.
            is_over = step["running"] is None and step["id"] == "run_microtasks:1"
            if oldest in ids(queue_of(step)) or not (oldest in runs or is_over):
                yield f"step {number} does not take the oldest"
        elif step["id"] == "event_loop_processing_model:2.3":
            queued = _queued(before)
        elif step["id"] == "event_loop_processing_model:2.5" and queued:
            taken = queued - _queued(step)
            if taken != {step["running"]["id"]}:
                yield f"step {number} runs another task than the one that was taken"


def _queued(step):
    return {each for queue in step["queues"].values() for each in ids(queue)}


def _stack(order):
    """When a callback has returned, the stack is as it was when the callback was put on it."""
    beneath = {}
    for number, step in enumerate(order["steps"], 1):
        saved = beneath.setdefault(step["loop"], [])
        stack = [frame["label"] for frame in step["stack"]]
        if stack and not step["contexts"]:
            yield f"step {number} shows a function with no context"
        if (
            step["text"].endswith((" runs.", " is called."))
            and step["kind"] == "script"
            and not stack
        ):
            yield f"step {number} runs a script with no stack"
        if step["kind"] == "fold":
            beneath.clear()
        elif step["id"] == "prepare_to_run_script:1":
            saved.append(stack)
        elif step["id"] == "clean_up_after_running_script:1-2" and saved:
            was = saved.pop()
            if stack != was:
                yield f"step {number} has the stack {stack}, and not {was}"


def _jobs(order):
    """A job that is said to resume a function does so."""
    for number, step in enumerate(order["steps"], 1):
        resumed = re.match(r"(.*) resumes, on ", step["text"]) if step["kind"] == "script" else None
        if (
            resumed
            and len(step["stack"]) == 1
            and "promise job" in (job := step["running"]["label"])
        ):
            is_named = f"resumes {resumed[1]}" in job or "resumes an async function" in job
            if not is_named:
                yield f"step {number} resumes {resumed[1]} in a {job}"


def _lines(trace, order):
    """The current line is inside a function if the stack says so, and in a file of the trace."""
    texts = {file["url"]: file["text"] for file in trace["files"]}
    texts |= {} if trace["page"] else {"": trace["source"]}
    functions = {url: _functions(text) for url, text in texts.items()}
    for number, step in enumerate(order["steps"], 1):
        if step["line"] and step["file"] and step["file"] not in texts:
            yield f"step {number} is in a file that the trace lacks"
        if not (step["line"] and step["stack"] and step["file"] in texts):
            continue
        label = step["stack"][-1]["label"]
        around = [name for name, lines in functions[step["file"]] if step["line"] in lines]
        if label != "(script)" and label not in around and None not in around:
            yield f"step {number} is in {label}, which is not on line {step['line']}"


def _functions(text):
    """Each one's lines, and its name if that is written in it."""
    _, root = syntax.parse(syntax.clean(text), "module", Budget(Limits()))
    kinds = [*syntax.FUNCTIONS, "class_body"]
    found = []
    for node in syntax.find(root, "".join(f"({kind})" for kind in kinds)):
        name = node.child_by_field_name("name") if node.type != "method_definition" else None
        lines = range(node.start_point.row + 1, node.end_point.row + 2)
        found.append((name and syntax.text_of(name), lines))
    return found


def _ending(order):
    steps = order["steps"]
    if steps[0]["kind"] != "start" or any(_lists(steps[0])):
        yield "it does not open on an empty loop"
    if order["log"] and not any(
        step["kind"] == "log" and step["printed"] >= len(order["log"]) for step in steps
    ):
        yield "it never reaches its last printed line"


def _errors(order):
    shown = {step["error"] for step in order["steps"] if step["kind"] == "error"}
    if shown != set(range(len(order["errors"]))):
        yield "an uncaught error has no step"


def _partings(trace):
    for (i, one), (j, other) in combinations(enumerate(trace["orders"]), 2):
        own, theirs = one["partings"][j], other["partings"][i]
        if (
            None in (own, theirs)
            or one["choices"][own]["taken"] == other["choices"][theirs]["taken"]
        ):
            yield f"nothing sets orders {i + 1} and {j + 1} apart"


def _claim(program, trace):
    """`check` passes each order. If the list claims to be whole, it passes no other."""
    shown = [order["log"] for order in trace["orders"] if not order["truncated"]]
    others = spec_model.orders(program, float("inf"), limit=24).orders if trace["complete"] else []
    for log in shown + [log for log in others if log not in shown]:
        is_literal = not any("<" in line for line in log)  # A placeholder is no real log.
        if is_literal and (spec_model.check(program, log).verdict == "pass") != (log in shown):
            yield f"check disagrees about {log}"
