"""A simulator that reads only basic syntax, or has only some of the timers, can take part."""

import json
import shutil
import subprocess
import sys
from pathlib import Path

import pytest
from command_line import ROOT, loopspec, results, runs, verdicts, write, write_scenarios
from needs import require

from conformance.scenario import load_all
from conformance.targets.syntax import beyond_basic
from spec_model.program import Program

READER = ROOT / "tests" / "targets" / "line_reader.py"
BASIC = 'syntax = "basic"\n'
FEATURES = 'features = ["setTimeout", "queueMicrotask", "promises"]\n'


def reader(*flags, keys=BASIC + FEATURES):
    command = json.dumps([sys.executable, "-S", "-X", "utf8", str(READER), *flags])
    return write("reader.toml", f'command = {command}\nclock = "virtual"\n{keys}')


def seen():
    file = Path("seen.jsonl")
    return [json.loads(line) for line in file.read_text().splitlines()] if file.exists() else []


def saw_only_basic_syntax():
    return bool(seen()) and not any(beyond_basic(Program(script)) for script in seen())


@pytest.mark.parametrize(
    ("script", "part"),
    [
        ('\tconsole.log("}); it\'s é");\n', None),
        ("setTimeout(() => {\n}, 60000);", None),
        ("Promise.resolve().then(() => {\n}).then(() => {\n}).then(() => {\n});\n", None),
        ("requestAnimationFrame(() => {\n  queueMicrotask(() => {\n  });\n});\n", None),
        ('console.log("a"); console.log("b");', "line 1"),
        ('console.log("a");\n\nconsole.log("b");', "line 2"),
        ('console.log("a\\n");', "line 1"),
        ('console.log("a", "b");', "line 1"),
        ('console.log("a"); ', "line 1"),
        ("console.log('a');", "line 1"),
        ("Promise.resolve().then((value) => {\n});", "line 1"),
        ("setTimeout(() => {\n}, 60001);", "line 2"),
        ("setTimeout(() => {\n}, 010);", "line 2"),
        ("setTimeout(() => {\n});", "line 2"),
        ("queueMicrotask(() => {\n}, 0);", "line 2"),
        ("queueMicrotask(() => {\n}).then(() => {\n});", "line 2"),
        ("});", "line 1"),
        ("", "line 1"),
    ],
)
def test_what_is_basic(script, part):
    assert beyond_basic(Program(script)) == (part and f"{part} of the script")


def test_a_page_is_not_basic():
    assert beyond_basic(Program('console.log("a");', html="<p>")) == "a page"


def test_a_basic_target_gets_the_basic_scenarios_and_no_others():
    assert loopspec("test", reader()).exit_code == 0
    assert saw_only_basic_syntax()
    basics = [each for each in load_all() if each.name.startswith("basics/")]
    for each in basics:
        expected = "unsupported" if "requestAnimationFrame" in each.script else "pass"
        assert verdicts()[each.name] == expected
    assert len(seen()) >= 40
    assert "timers/cleared-timer-does-not-fire" in runs()[0]["left_out"]


def test_a_users_program_that_it_cannot_read_is_not_sent():
    write_scenarios(loose='console.log("a");\nfor (;;) break;')
    loopspec("test", reader(), "--scenarios", "suite")
    assert "line 2 of the script is beyond it" in results()["loose"]["reason"]
    done = loopspec("run", write("a.js", "console.log(1)"), "reader.toml")
    assert "reads only basic syntax" in " ".join(done.stdout.split())
    assert seen() == []


def test_fuzz_shrinks_a_hasty_chain_within_basic_syntax():
    assert loopspec("fuzz", reader(), "--seed", 1, "--programs", 25).exit_code == 0
    assert set(verdicts().values()) == {"pass"}
    assert loopspec("fuzz", reader("--hasty"), "--seed", 1, "--programs", 8).exit_code == 1
    smallest = min((each.script for each in load_all("loopspec-out/found")), key=len)
    assert "}).then(() => {" in smallest and smallest.count("\n") <= 6
    assert saw_only_basic_syntax()


def test_the_pytest_plugin_stays_within_basic_syntax():
    write(
        "test_it.py",
        "from conformance.pytest_plugin import conformance_tests\n"
        f"TestIt = conformance_tests('{reader()}', programs=15)",
    )
    done = subprocess.run([sys.executable, "-m", "pytest", "-q"], capture_output=True, text=True)
    assert done.returncode == 0, done.stdout
    assert saw_only_basic_syntax() and len(seen()) >= 55
    assert "beyond it" not in done.stdout


def test_a_recorded_pass_is_lost_when_the_syntax_narrows():
    write("known.toml", 'passes = ["timers/cleared-timer-does-not-fire"]')
    chosen = ["-k", "cleared-timer-does-not", "-k", "basics/equal"]
    done = loopspec("test", reader(), *chosen, "--known-failures", "known.toml")
    assert done.exit_code == 1
    assert "no longer judged" in runs()[0]["problems"][0]


def test_check_asks_a_basic_target_only_what_it_can_read():
    done = loopspec("targets", "--check", reader())
    assert (done.exit_code, done.stdout.splitlines()[-1]) == (0, "The adapter works.")
    assert saw_only_basic_syntax()


@pytest.mark.parametrize(
    ("flags", "kind", "status"), [((), "syntax", 1), (["--polite"], "declined", 0)]
)
def test_check_shows_the_probe_and_suggests_basic_syntax(flags, kind, status):
    done = loopspec("targets", "--check", reader(*flags, keys=FEATURES), "--json")
    answer = json.loads(done.stdout)
    [check] = [each for each in answer["checks"] if each["kind"] == kind]
    assert 'syntax = "basic"' in answer["advice"][-1]
    assert "for (let n" in check["script"]
    assert {each["kind"] for each in answer["checks"]} == {"ok", kind}
    assert done.exit_code == status
    assert "for (let n" in loopspec("targets", "--check", "reader.toml").stdout


def test_check_does_not_blame_the_syntax_of_a_target_that_declines_everything():
    command = json.dumps([sys.executable, "-c", "raise SystemExit(77)"])
    done = loopspec("targets", "--check", write("t.toml", f"command = {command}"))
    assert (done.exit_code, 'syntax = "basic"' in done.stdout) == (1, False)


def test_check_finds_a_missing_feature_in_basic_syntax():
    done = loopspec(
        "targets", "--check", reader("--polite", keys=BASIC + 'features = ["animation-frames"]')
    )
    assert done.exit_code == 1
    assert "take 'animation-frames' out" in done.stdout
    assert 'syntax = "basic"' not in done.stdout


def test_check_names_the_parts_of_timers_that_are_there():
    require(shutil.which("node"), "install Node.js")
    write("less.js", "delete globalThis.setInterval;")
    target = write("t.toml", 'command = ["node", "{file}"]\npreload = "less.js"')
    done = loopspec("targets", "--check", target)
    assert "declare the parts that it has: clearTimeout, setTimeout." in done.stdout
    assert (done.exit_code, 'syntax = "basic"' in done.stdout) == (1, False)


def test_check_does_not_wait_for_a_command_that_claims_a_virtual_clock():
    require(shutil.which("node"), "install Node.js")
    target = write("t.toml", f'command = ["node", "{{file}}"]\nclock = "virtual"\n{BASIC}')
    done = loopspec("targets", "--check", target, "--timeout", 2)
    assert 'declare clock = "real"' in done.stdout


@pytest.mark.parametrize(
    ("features", "lacks"),
    [
        (["timers"], [[], [], []]),
        (["setTimeout", "clearTimeout", "setInterval"], [[], [], []]),
        (["setTimeout"], [[], ["clearTimeout"], ["setInterval"]]),
        (["setInterval"], [["setTimeout"], ["clearTimeout", "setTimeout"], []]),
        (["promises"], [["timers"]] * 3),
    ],
)
def test_a_target_may_have_some_of_the_timers(features, lacks):
    write_scenarios(
        a="setTimeout(() => console.log(1));",
        b="clearTimeout(setTimeout(() => console.log(1)));",
        c="const id = setInterval(() => clearInterval(id));",
    )
    loop = "conformance.targets.embedded.example:ExampleLoop"
    target = write("t.toml", f'loop = "{loop}"\nfeatures = {json.dumps(features)}')
    loopspec("test", target, "--scenarios", "suite")
    assert [each.get("lacks", []) for each in results().values()] == lacks
    assert list(verdicts().values()) == ["unsupported" if each else "pass" for each in lacks]


def test_a_commands_preload_is_not_basic():
    write("set-up.js", "")
    done = loopspec("test", reader(keys=BASIC + 'preload = "set-up.js"'))
    assert (done.exit_code, "basic syntax" in done.stderr) == (2, True)


@pytest.mark.parametrize("name", ["event-loop-explorer", "js-visualizer-9000"])
def test_a_visualizers_adapter_asks_for_its_checkout(name, monkeypatch):
    require(shutil.which("node"), "install Node.js")
    monkeypatch.setenv("CHECKOUT", str(Path.cwd()))
    done = loopspec("targets", "--check", ROOT / "examples" / "visualizers" / f"{name}.toml")
    assert (done.exit_code, "Set CHECKOUT" in done.stderr) == (2, True)
