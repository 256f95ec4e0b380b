"""The oracle: every order in which a program may run, and whether a log is one of them."""
