"""The types of event that have an on-handler."""

EVENT_HANDLERS = frozenset(
    """abort animationcancel animationend animationiteration animationstart auxclick beforeinput
    beforetoggle blur cancel canplay canplaythrough change click close contextmenu copy cuechange
    cut dblclick drag dragend dragenter dragleave dragover dragstart drop durationchange emptied
    ended error focus formdata gotpointercapture input invalid keydown keypress keyup load
    loadeddata loadedmetadata loadstart lostpointercapture mousedown mouseenter mouseleave mousemove
    mouseout mouseover mouseup paste pause play playing pointercancel pointerdown pointerenter
    pointerleave pointermove pointerout pointerover pointerup progress ratechange reset resize
    scroll securitypolicyviolation seeked seeking select selectionchange selectstart slotchange
    stalled submit suspend timeupdate toggle transitioncancel transitionend transitionrun
    transitionstart volumechange waiting wheel beforematch command contextlost contextrestored
    scrollend webkitanimationend webkitanimationiteration webkitanimationstart webkittransitionend
    """.split()
)
"""Those of every element, the document and the window."""
WINDOW_EVENT_HANDLERS = frozenset(
    """afterprint beforeprint beforeunload hashchange languagechange message messageerror offline
    online pagehide pageshow popstate rejectionhandled storage unhandledrejection unload""".split()
)


def is_a_handler(type_: str) -> bool:
    is_the_documents = type_ in ("readystatechange", "visibilitychange")
    return is_the_documents or type_ in EVENT_HANDLERS or type_ in WINDOW_EVENT_HANDLERS


def of_a_window() -> list[str]:
    """Without those of js/window-events.js, and those that some browser lacks."""
    common = {"error", "message", "messageerror", "rejectionhandled", "unhandledrejection"}
    common |= {"click", "load", "pageshow"}
    uncertain = {"command", "contextlost", "contextrestored", "copy", "cut", "paste", "scrollend"}
    return sorted((EVENT_HANDLERS | WINDOW_EVENT_HANDLERS) - common - uncertain)
