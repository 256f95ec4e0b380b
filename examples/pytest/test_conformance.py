"""All that a simulator's repository needs. Try: pytest examples/pytest"""

from conformance.pytest_plugin import conformance_tests

TestConformance = conformance_tests("../loops/minimal.py:Loop")
