"""Node's event loop, after the source of Node 20.19 and 24.19 and of their libuv, 1.46 and 1.52.

The transcription is loop, task_queues, timers, immediates, rejections, process and entry. Node has
no standard, so the step numbers are ours. Whatever depends on real time is asked of the `Machine`.
"""
