"""Each frame callback is a task of its own, so other tasks come between them.
rule = "animation-frames"
features = ["animation-frames"]
"""

from conformance.departures.writing import as_written, step
from spec_model.html.animation_frames import run_the_animation_frame_callbacks


@step(run_the_animation_frame_callbacks, "3")
def _(callback_handles: list[int]) -> None:
    del callback_handles[1:]
    as_written()
