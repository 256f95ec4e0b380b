"""Scenarios: one program in one TOML file, with the orders that its author expects."""

import posixpath
import re
from dataclasses import asdict
from pathlib import Path
from typing import Annotated, Any, Literal, Self

import tomli_w
from pydantic import BeforeValidator, ConfigDict, Field, field_validator, model_validator

from conformance.files import toml_files
from conformance.files.inputs import BadInput, bad_file, read_text
from conformance.files.toml_files import Table
from spec_model.errors import BadProgram
from spec_model.program import HostName, Program, Response

SHIPPED = Path(__file__).resolve().parent / "scenarios"


class ResponseTable(Table):
    """What the network answers to one request."""

    status: int = Field(default=200, ge=200, le=599)
    body: str = ""
    network_error: bool = False


def _body_alone(value: object) -> object:
    return {"body": value} if isinstance(value, str) else value


Answer = Annotated[
    ResponseTable, BeforeValidator(_body_alone, json_schema_input_type=str | ResponseTable)
]


class ScenarioFile(Table):
    """A loopspec scenario."""

    model_config = ConfigDict(
        json_schema_extra={"anyOf": [{"required": ["script"]}, {"required": ["page"]}]}
    )

    format: Literal[1] = 1
    title: str = Field(default="", description="The behaviour, in one line.")
    why: str = Field(default="", description="Why the standard gives these orders.")
    claim: str = Field(default="", description="What tutorials say about it, in one sentence.")
    spec: list[str] = Field(default=[], description="Links to the algorithms that decide it.")
    host: HostName = Field(default="html", description="Whose event loop runs the script.")
    module: bool = Field(
        default=False, description="Under the Node host: the script is an ES module."
    )
    html: str = Field(default="", description="The markup of the body, before the script.")
    clicks: list[str] = Field(
        default=[], description="Selectors that a user clicks, in this order."
    )
    script: str = Field(default="", description="The JavaScript.")
    page: str = Field(default="", description="A whole page, in place of `script` and `html`.")
    permitted: list[list[str]] = Field(default=[], description="Every order without timer padding.")
    late: list[list[str]] = Field(default=[], description="Orders that only padding permits.")
    forbidden: list[list[str]] = Field(default=[], description="Orders that fail at any slack.")
    responses: dict[str, Answer] = Field(
        default={}, description="The network's answers, by URL path."
    )
    files: dict[str, str] = Field(
        default={}, description="The scripts and other texts that it can load, by name."
    )

    @field_validator("files", mode="before")
    @classmethod
    def _keys_are_names(cls, files: object) -> object:
        if not isinstance(files, dict):
            return files
        for key, text in files.items():
            if key in cls.model_fields:
                raise ValueError(f"{key!r} is inside this table; move it above [files]")
            if isinstance(text, dict) and text:
                raise ValueError(f'put a name with a dot in quotes, as "{key}.{next(iter(text))}"')
        return {posixpath.normpath(f"/{key}").lstrip("/"): text for key, text in files.items()}

    @field_validator("responses", mode="before")
    @classmethod
    def _keys_are_paths(cls, responses: object) -> object:
        for key in responses if isinstance(responses, dict) else ():
            if key in cls.model_fields:
                raise ValueError(f"{key!r} is inside this table; move it above [responses]")
            if not key.startswith("/"):
                raise ValueError(f"{key!r} is not a URL path; start it with a slash")
        return responses

    @model_validator(mode="after")
    def _keys_suit_the_host(self) -> Self:
        if self.module and self.host != "node":
            raise ValueError('module = true needs host = "node"')
        if self.host == "node" and (self.html or self.clicks or self.responses):
            raise ValueError('host = "node" has no page, so no html, clicks or responses')
        if self.host == "node" and (self.page or self.files):
            raise ValueError('host = "node" runs one script, so it takes no page and no files')
        if self.page and (self.script or self.html):
            raise ValueError("a page holds its own scripts and markup, so drop script and html")
        if not self.page and "script" not in self.model_fields_set:
            raise ValueError("the key 'script' or 'page' is missing")
        return self

    @property
    def source(self) -> str:
        return self.page or self.script


class Scenario(ScenarioFile):
    """A scenario and where it came from."""

    name: str = "program"
    """Its path in the suite, without the extension."""
    path: Path | None = None

    @classmethod
    def of(cls, program: Program, **keys: Any) -> Self:
        """A scenario around a program. `keys` are the others, such as `name` and `title`."""
        return cls(
            script="" if program.page else program.script,
            page=program.script if program.page else "",
            files=dict(program.files),
            html=program.html,
            clicks=list(program.clicks),
            responses={path: ResponseTable(**asdict(r)) for path, r in program.responses.items()},
            host=program.host,
            module=program.module,
            **keys,
        )

    @property
    def program(self) -> Program:
        responses = {path: Response(**dict(table)) for path, table in self.responses.items()}
        return Program(
            self.source,
            self.html,
            tuple(self.clicks),
            responses,
            self.host,
            self.module,
            "fixed",
            page=bool(self.page),
            files=self.files,
        )

    @property
    def shipped(self) -> bool:
        return self.path is not None and _is_shipped(self.path)

    def blame(self, error: BadProgram) -> BadInput:
        """The error for a fault in the program, with its line counted in the scenario's file."""
        if self.path is None:
            return BadInput(f"{self.name}: {error}")
        start = toml_files.line_of(self.path, ["script"])
        if error.line is None or start is None:
            return bad_file(self.path, error.cause)
        opening = read_text(self.path).split("\n")[start - 1]
        if re.search(r"""=\s*('''|\"\"\")$""", opening):
            return bad_file(self.path, error.cause, start + error.line, error.column)
        return bad_file(self.path, f"line {error.line} of the script: {error.cause}", start)


def _is_shipped(path: Path) -> bool:
    return path.resolve().is_relative_to(SHIPPED)


def _name(path: Path, folder: Path) -> str:
    if _is_shipped(path):
        path, folder = path.resolve(), SHIPPED
    return path.relative_to(folder).with_suffix("").as_posix()


def _files(folder: Path) -> list[Path]:
    """The scenario files below a folder, without the hidden ones that editors and macOS leave."""
    return sorted(
        path
        for path in folder.rglob("*")
        if path.suffix.lower() == ".toml"
        and not any(part.startswith(".") for part in path.relative_to(folder).parts)
    )


def shipped_names() -> set[str]:
    return {_name(path, SHIPPED) for path in _files(SHIPPED)}


def locate(path: Path) -> Path:
    """The path, unless nothing is there and it is the name of a shipped scenario."""
    if not path.exists() and not path.suffix and path.as_posix() in shipped_names():
        return SHIPPED / f"{path}.toml"
    return path


def load(path: Path | str, name: str | None = None) -> Scenario:
    """Read one scenario, or raise `BadInput`."""
    path = Path(path)
    if path.suffix.lower() in (".js", ".mjs", ".cjs"):
        raise bad_file(path, "a scenario is a .toml file; put this in one, as script = '''…'''")
    keys = toml_files.read(path, ScenarioFile)
    return Scenario(**dict(keys), name=name or _name(path, path.parent), path=path)


def load_all(path: Path | str | None = None) -> list[Scenario]:
    """Read a file, or every scenario below a folder. The default is the shipped suite."""
    path = SHIPPED if path is None else Path(path)
    if not path.is_dir():
        return [load(path)]
    scenarios = [load(file, _name(file, path)) for file in _files(path)]
    if not scenarios:
        raise bad_file(path, "there is no .toml scenario in this folder")
    return scenarios


def dumps(scenario: ScenarioFile) -> str:
    """The text of a scenario's file: the script as it would be typed, and an order to a line."""
    keys = scenario.model_dump(include=set(ScenarioFile.model_fields), exclude_defaults=True)
    if not scenario.source:
        keys = {"script": ""} | keys
    return "".join(_entry(key, value) for key, value in keys.items())


def _entry(key: str, value: Any) -> str:
    if key == "files":
        return "\n[files]\n" + "".join(_text(_inline(name), text) for name, text in value.items())
    if isinstance(value, dict):
        return "\n" + tomli_w.dumps({key: value})
    if isinstance(value, list):
        if len(value) > 1 and isinstance(value[0], list):
            return f"{key} = [\n" + "".join(f"  {_inline(row)},\n" for row in value) + "]\n"
        return f"{key} = {_inline(value)}\n"
    return _text(key, value) if key in ("script", "html", "page") else tomli_w.dumps({key: value})


def _text(key: str, text: str) -> str:
    if re.search(r"'''|[\x00-\x08\x0b-\x1f\x7f]", text):
        return f"{key} = {_inline(text)}\n"
    return f"{key} = '''\n{text}'''\n"


def _inline(value: Any) -> str:
    if isinstance(value, list):
        return "[" + ", ".join(map(_inline, value)) + "]"
    return tomli_w.dumps({"v": value}).removeprefix("v = ").removesuffix("\n")
