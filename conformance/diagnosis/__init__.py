"""Which departures explain what a target printed. The entry is `diagnoser.diagnose`.

`browser_model` asks the reverse: what each browser's departures would make a program print.
"""
