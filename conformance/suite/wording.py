"""The oracle's sentences, as results and commands show them. Importing this loads nothing heavy."""

from spec_model.answers import Judgement


def reason_alone(judgement: Judgement) -> str:
    """The reason without its rule and link, for where those have a place of their own."""
    rule = judgement.rule
    return judgement.reason.removesuffix(f" Rule: {rule.text} {rule.url}" if rule else "")
