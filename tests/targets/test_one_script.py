"""A page or a program with files, on a target that runs one script."""

import pytest

from conformance.files.inputs import BadInput
from conformance.suite.judge import Settings, judge
from conformance.suite.observe import observe
from conformance.targets import description
from conformance.targets.base import Target
from spec_model.folder import Folder
from spec_model.program import Program


class OneScript(Target):
    name = "one-script"
    features = Target.features | {"fetch"}

    def start(self):
        pass

    def run(self, job):
        raise AssertionError("it was sent the program")

    def stop(self):
        pass


@pytest.mark.parametrize(
    ("program", "words"),
    [
        (Program("<!-- no script -->", page=True), "is a whole page"),
        (Program("new Worker('a.js')"), "loads more"),
        (Program("fetch('a.js')", files={"a.js": ""}), "loads more"),
    ],
)
def test_it_is_unsupported_and_is_not_sent(program, words):
    for result in judge(OneScript(), program), observe(OneScript(), program, "a", Settings(), 1):
        assert (result.verdict, words in result.reason) == ("unsupported", True)


def test_a_folder_that_is_not_read_from_is_no_obstacle(tmp_path):
    (tmp_path / "a.js").write_text("")
    program = Program("", files=Folder(tmp_path))
    assert not OneScript().cannot_load(program, frozenset())


@pytest.mark.parametrize(
    ("keys", "may"),
    [
        ('command = ["x"]', False),
        ('command = ["x"]\nprotocol = "loop"', False),
        ('base = "jsdom"', False),
        ('command = ["x"]\nprotocol = "script"', True),
        ('base = "firefox"', True),
    ],
)
def test_only_a_target_that_takes_files_may_declare_them(tmp_path, keys, may):
    file = tmp_path / "target.toml"
    file.write_text(f'{keys}\nfeatures = ["workers"]')
    if may:
        assert description.load(file).features == {"workers"}
    else:
        with pytest.raises(BadInput, match="'workers' needs files"):
            description.load(file)
