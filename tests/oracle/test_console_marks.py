"""What is left of each line of a copy, once the console's marks are off."""

import pytest

from spec_model.oracle.logs.console_marks import Marks, Style

RED = "\x1b[31mred\x1b[0m"
TIME = "10:00:00.000"
FRAME = "f @ x.js:2"
LONG = "VM1:1 " + "a" * 2000
SOURCE = "f(\n1\n);\n\ng();\nb"


def readings(printed, copy):
    """Each line as its number, `@` if it had a position, its text, its count and any doubt."""
    return [
        "|".join(
            f"{x.number}{'@' if x.placed else ':'}{x.text}"
            + f"*{x.count}" * (x.count > 1)
            + "?" * bool(x.doubt)
            for x in lines
        )
        for _, lines, _ in Marks(printed.split("|"), SOURCE).readings(copy.split("|"))
    ]


@pytest.mark.parametrize(
    ("printed", "copy", "read"),
    [
        (RED, "VM1:1 red", f"1@{RED}"),
        ("a", "  VM1:1 a", "1@a"),
        ("a", LONG, f"1:{LONG}"),
        ("|a", "|a", "1:|2:a"),
        ("|a", "<empty string> x.js:1:9", "1@"),
        # The program's own text looks like a mark.
        (f"{TIME} a", f"\x1b[1m{TIME} a\x1b[0m", f"1:{TIME} a"),
        (f"{TIME} a", f"{TIME} a x.js:1:9", f"1@{TIME} a"),
        ("> a", "> a x.js:1:9", "1@> a"),
        ("x.js:1", "> x.js:1", "1:x.js:1"),
        ("g();", f"{TIME} g();", "1:g();"),
        (FRAME, FRAME, f"1:{FRAME}"),
        # The echo of the input.
        ("|a", "> |a", "2:a"),
        ("a", "> b", ""),
        ("a", "b", "1:b"),
        ("b", "> g();|b|VM1:2 b", "3@b"),
        ("b", "Console was cleared|b", "2:b"),
        ("b", "a|b", "1:a|2:b"),
        # Stacks.
        ("a", f"a x.js:1:9|{FRAME}", "1@a"),
        ("a", "a x.js:1:9|Uncaught 1|    at x.js:2:1", "1@a|2:Uncaught 1|3:    at x.js:2:1"),
        ("a", f" Uncaught 1|{FRAME}", f"1: Uncaught 1|2:{FRAME}"),
        ("a", f"{FRAME}|setTimeout|{FRAME}|a", "4:a"),
        ("a", f"{FRAME}|other|{FRAME}", "2:other"),
        ("a", f"{FRAME}|VM1:1 setTimeout|{FRAME}", "2@setTimeout"),
        ("a", f"a|setTimeout|{FRAME}", "1:a|2:setTimeout"),
        ("a", f"{FRAME}|setTimeout|a", "2:setTimeout|3:a"),
        ("a", f"{FRAME}|setTimeout", "2:setTimeout"),
        ("a", f"setTimeout|{FRAME}", "1:setTimeout"),
        # A position on a line of its own.
        ("a", "VM1:1|a|VM1:2|c", "2@a|4@c"),
        ("a", "a|VM1:1|c|VM1:2", "1@a|3@c"),
        ("a", "VM1:1", ""),
        ("a", "VM1:1|c|VM1:2 a", "2:c|3@a"),
        ("|a", "VM1:1|VM1:2|a", "1@|3@a"),
        ("|a", "VM1:1 a|VM1:2", "1@a|2@"),
        ("|a", "VM1:1 a|c|VM1:2 ", "1@a|2:c|3@"),
        ("|a", "VM1:1 a|c|VM1:2", "1@a|2@c"),
        ("a", "VM1:1 a|c|VM1:2 ", "1@a|2@c"),
        ("|a", "a|VM1:1 ", "1@a"),
        # One message on several lines.
        ("a", "a|c|Promise { |  1|} |d", "1:a|2:c|3:Promise {  1 }|6:d"),
        ("a", "Promise {|  1", "1:Promise {|2:  1"),
        ("a", "Object { }| c x.js:1:9", "1@Object { } c"),
        ("a", "a |c x.js:1:9", "1:a |2@c"),
        ("a", "n: |Array [ 1 ]|VM1:1 a", "1:n: |2:Array [ 1 ]|3@a"),
    ],
)
def test_the_likeliest_reading(printed, copy, read):
    assert readings(printed, copy)[0] == read


@pytest.mark.parametrize(
    ("printed", "read"),
    [
        ("a", ["1@a*3", "1@a*3"]),
        ("a 3", ["1@a 3", "1@a 3"]),
        ("a|a 3", ["1@a 3", "1@a*3?"]),
        ("c", ["1@a 3", "1@a*3"]),
    ],
)
def test_a_number_before_a_position_is_a_count_or_text(printed, read):
    assert readings(printed, "a 3 x.js:1:9") == read


@pytest.mark.parametrize(
    ("copy", "sides"),
    [
        ("c", ["before"]),
        ("VM1:1 a", ["before"] * 2),
        ("x.js:1 x.js:2", ["before"] * 2 + ["after"] * 2),
    ],
)
def test_a_side_is_tried_if_a_line_has_a_position_there(copy, sides):
    assert [style.side for style, _, _ in Marks(["a"], "").readings([copy])] == sides


def test_times_are_kept_if_taking_them_off_leads_nowhere():
    assert readings("a", f"{TIME} a") == ["1:a"]
    assert readings("a", f"{TIME} c") == ["1:c", f"1:{TIME} c"]


@pytest.mark.parametrize(
    ("copy", "inputs"),
    [
        (["> f(", "... 1", "| );", "> g();"], 2),
        (["f(", "1", ");"], 1),
        (["> f(", "> 1"], 2),
        (["> "], 0),
    ],
)
def test_the_inputs_are_counted(copy, inputs):
    assert [*Marks(["a"], SOURCE).readings(copy)] == [(Style("before"), [], inputs)]
