"""Every shipped scenario has what its page in the book needs."""

import re
from collections import Counter
from urllib.parse import urlsplit

import pytest

from conformance.scenario import load_all
from conformance.targets.syntax import beyond_basic

SCENARIOS = load_all()


def names(is_faulty):
    return [scenario.name for scenario in SCENARIOS if is_faulty(scenario)]


@pytest.mark.parametrize("key", ["title", "why", "spec", "permitted"])
def test_key_is_filled_in(key):
    assert names(lambda scenario: not getattr(scenario, key)) == []


@pytest.mark.parametrize("key", ["title", "why", "claim"])
def test_text_is_unique(key):
    uses = Counter(getattr(scenario, key) for scenario in SCENARIOS)
    assert [text for text, count in uses.items() if text and count > 1] == []


def test_name_is_a_section_and_lowercase_words():
    words = r"[a-z0-9]+(-[a-z0-9]+)*"
    assert names(lambda scenario: not re.fullmatch(f"{words}(/{words})+", scenario.name)) == []


def test_links_to_standards_name_an_anchor():
    def is_vague(scenario):
        links = map(urlsplit, scenario.spec)
        return not all(link.scheme == "https" and link.fragment for link in links)

    assert names(lambda scenario: scenario.host == "html" and is_vague(scenario)) == []


def test_the_basics_are_in_basic_syntax():
    assert names(lambda each: each.name.startswith("basics/") and beyond_basic(each.program)) == []


def test_no_order_is_listed_twice():
    def repeats(scenario):
        logs = [*scenario.permitted, *scenario.late, *scenario.forbidden]
        return len(set(map(tuple, logs))) < len(logs)

    assert names(repeats) == []
