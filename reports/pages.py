"""The template engine, and the styles and scripts that the pages share."""

import base64
import fnmatch
import hashlib
import json
import re
from functools import cache
from importlib.resources import files

from jinja2 import Environment, PackageLoader, StrictUndefined
from jinja2.utils import htmlsafe_json_dumps
from markupsafe import Markup, escape

from reports.highlight import highlight
from reports.text import count, lines_of, visible, web_address
from reports.wording import cause


def render(template: str, **values: object) -> str:
    return _environment().get_template(template).render(values)


def static(*patterns: str) -> str:
    """The files that match, joined. A pattern is a name, or one such as `viewer*.js`."""
    folder = files("reports") / "static"
    present = sorted(file.name for file in folder.iterdir())
    names = [name for each in patterns for name in fnmatch.filter(present, each) or [each]]
    return "\n".join((folder / name).read_text(encoding="utf-8") for name in names)


def prose(text: str) -> Markup:
    """Text in which only `code` has a meaning."""
    return Markup(re.sub(r"`([^`]+)`", r"<code>\1</code>", escape(visible(text))))


def heading(name: str) -> str:
    words = re.sub(r"[-_]", " ", name).replace("/", ": ")
    return words[:1].upper() + words[1:]


def _fragment(name: str) -> str:
    """An element's id, which needs no escaping in a URL."""
    return re.sub(r"[^\w.:]+", "-", name)


def _data(value: object) -> Markup:
    """JSON that is safe inside a script element."""
    return htmlsafe_json_dumps(_shown(value), dumps=json.dumps, separators=(",", ":"))


def _shown(value: object) -> object:
    if isinstance(value, str):
        return visible(value)
    if isinstance(value, list | tuple):
        return [_shown(item) for item in value]
    if isinstance(value, dict):
        return {_shown(key): _shown(item) for key, item in value.items()}
    return value


def _finalize(value: object) -> object:
    return visible(value) if isinstance(value, str) and not isinstance(value, Markup) else value


def _digest(script: str) -> str:
    return base64.b64encode(hashlib.sha256(script.encode()).digest()).decode()


@cache
def _environment() -> Environment:
    environment = Environment(
        loader=PackageLoader("reports"),
        autoescape=True,
        finalize=_finalize,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
        keep_trailing_newline=True,
    )
    environment.globals.update(static=static)
    environment.filters.update(
        cause=cause,
        counted=count,
        fragment=_fragment,
        heading=heading,
        data=_data,
        digest=_digest,
        highlight=highlight,
        lines=lines_of,
        prose=prose,
        web_address=web_address,
    )
    return environment
