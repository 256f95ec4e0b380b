"""The figures in docs/limits.md. Run with `nox -s bench`, on a machine that is otherwise idle."""
