"""The search that tries one schedule for each way in which the tasks can affect each other.

`recording` runs the program and notes what each task touches. `execution` works out from that which
tasks had to be in their order. `variations` lists how to put one of them earlier, `steering` finds
a schedule that does so, and `search` runs each that no earlier run has covered. For a page,
`logs` puts the tasks that only print in their other orders.
"""
