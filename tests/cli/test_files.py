"""Scenario files and target files, as people write them."""

import pytest
from command_line import write
from hypothesis import given, settings
from hypothesis import strategies as st

from conformance import scenario
from conformance.files.inputs import BadInput
from conformance.scenario import Scenario
from conformance.targets import registry
from conformance.targets.base import TargetError
from spec_model import Program, Response

CLEAN = """title = "A title"
script = '''
console.log("é");
'''
permitted = [["é"]]
"""


@pytest.mark.parametrize(
    "saved",
    [
        "\ufeff" + CLEAN,
        CLEAN.replace("\n", "\r\n"),
        CLEAN.replace("\n", "\r"),
        CLEAN.replace(" = ", "\u00a0=\u00a0"),
        CLEAN.replace("permitted", "\u00a0\u00a0permitted"),
        CLEAN.rstrip(),
    ],
)
def test_the_way_a_file_is_saved_changes_nothing(saved):
    loaded = scenario.load(write("día uno.toml", saved))
    assert (loaded.name, loaded.title, loaded.script, loaded.permitted) == (
        "día uno",
        "A title",
        'console.log("é");\n',
        [["é"]],
    )


def test_a_no_break_space_in_a_string_is_kept():
    assert scenario.load(write("a.toml", 'script\u00a0= "a\u00a0b"')).script == "a\u00a0b"


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (
            "script = '''\ntitel = 1\n'''\ntitel = 'x'",
            "4: unknown key 'titel' (did you mean 'title'?)",
        ),
        ("Script = ''", "1: unknown key 'Script' (did you mean 'script'?)"),
        ("title = 'x'", " the key 'script' or 'page' is missing"),
        ("script = ''\npermitted = ['a']", "2: permitted[0] must be a list, not 'a'"),
        ("script = ''\npermitted = [[1]]", "2: permitted[0][0] must be a string, not 1"),
        ("\nscript = “a”", "2:10: not valid TOML: Invalid value (this is a curly quote"),
        ("script = ''\n[responses]\n'/a' = {statu = 1}", "3: unknown key 'responses./a.statu'"),
        ("script = ''\n[responses]\nlate = []", "2: responses: 'late' is inside this table"),
        ("script = ''\n[responses]\ndata = ''", "2: responses: 'data' is not a URL path"),
        ("script = ''\nmodule = true", ' module = true needs host = "node"'),
        ("script = ''\nformat = 2", "2: format: Input should be 1, not 2"),
        ("script = 'é'".encode("utf-16"), "1: this is not UTF-8 text"),
    ],
)
def test_a_bad_scenario_gets_its_place_and_cause(text, message):
    with pytest.raises(BadInput) as raised:
        scenario.load(write("a.toml", text))
    assert str(raised.value).startswith("a.toml:" + message)


def test_a_folder_names_scenarios_by_path_and_skips_hidden_files():
    for name in ("b.toml", "deep/er/a.1.toml"):
        write(f"suite/{name}", "script = ''")
    write("suite/._b.toml", b"\x00\x05\x16\x07")
    assert [each.name for each in scenario.load_all("suite")] == ["b", "deep/er/a.1"]


texts = st.text(st.sampled_from("'\"\\\n\r\t a\x00\x7fé") | st.characters(codec="utf-8"))


def test_what_is_written_is_read_back():
    @settings(max_examples=60, derandomize=True, deadline=None, database=None)
    @given(texts, texts, st.lists(st.lists(texts, max_size=2), max_size=3))
    def round_trip(script, other, orders):
        responses = {"/a": Response(404, other), "/b": Response()}
        program = Program(script, other, (other,), responses, network="fixed")
        written = Scenario.of(program, title=other, forbidden=orders)
        read = scenario.load(write("a.toml", scenario.dumps(written)))
        assert (read.program, read.title, read.forbidden) == (program, other, orders)

    round_trip()


def test_a_script_is_written_as_it_would_be_typed():
    written = Scenario(script='log("a\\n");\n', permitted=[["a", "b"], ["b", "a"]])
    assert scenario.dumps(written) == (
        'script = \'\'\'\nlog("a\\n");\n\'\'\'\npermitted = [\n  ["a", "b"],\n  ["b", "a"],\n]\n'
    )


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('command = "node {file}"', "1: command: no shell is used"),
        ('comand = ["node"]', "1: unknown key 'comand' (did you mean 'command'?)"),
        ('name = "x"', " a target has exactly one of the keys"),
        ('command = ["x"]\nfeatures = ["timer"]', "2: features: there is no feature 'timer' (did"),
        ('command = ["x"]\nclock = "fake"', "2: clock: Input should be 'real' or 'virtual'"),
        ('loop = "x.py:Loop"\npreload = ["a.js"]', " preload goes with base"),
        ('base = "node"\npreload = ["a.js"]', "2: there is no file"),
        ('base = "nod"', "1: base must be a built-in runtime, library or browser, not 'nod' (did"),
        ('loop = "sim.py"', "1: loop is file.py:Class"),
    ],
)
def test_a_bad_target_file_gets_its_place_and_cause(text, message):
    write("t.toml", text)
    with pytest.raises(BadInput) as raised:
        registry.resolve("t.toml")
    assert str(raised.value).startswith("t.toml:" + message)


def test_a_target_file_sets_what_it_names():
    write("sub/t.toml", 'command = ["x"]\nfeatures = ["timers"]\nclock = "virtual"\nversion = "3"')
    target = registry.resolve("sub/t.toml")
    assert (target.name, target.features, target.clock, target.version) == (
        "t",
        {"timers"},
        "virtual",
        "3",
    )


@pytest.mark.parametrize(
    ("text", "message"), [("chromeium", "did you mean 'chromium'"), ("sim.py", "sim.py:MyLoop")]
)
def test_a_mistyped_target_gets_a_hint(text, message):
    with pytest.raises(TargetError, match=message):
        registry.resolve(text)
