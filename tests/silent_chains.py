"""Programs that print one line, after steps of one kind that print nothing."""

PORTS = "const { port1, port2 } = new MessageChannel();"

# For each way of getting a later task: the feature that it needs, and code that calls `next` so.
ROUTES = {
    "timers": ("timers", "setTimeout(next, 5)"),
    "strings": ("string-handlers", "window.next = next; setTimeout('next()', 5)"),
    "frames": ("animation-frames", "requestAnimationFrame(next)"),
    "idle-periods": ("idle-callbacks", "requestIdleCallback(next)"),
    "posted-tasks": ("scheduler", "scheduler.postTask(next, { delay: 5, priority: 'background' })"),
    "yields": ("scheduler", "scheduler.yield().then(next)"),
    "signals": ("abort", "AbortSignal.timeout(5).onabort = next"),
    "messages": ("window-messages", "onmessage = next; postMessage(0)"),
    "ports": ("message-channel", PORTS + "port1.onmessage = next; port2.postMessage(0)"),
    "shipped-ports": (
        "message-channel",
        PORTS + "onmessage = (event) => { event.ports[0].onmessage = next };"
        "postMessage(0, '*', [port1]); port2.postMessage(0)",
    ),
    "broadcasts": (
        "broadcast-channel",
        "new BroadcastChannel(left).onmessage = next; new BroadcastChannel(left).postMessage(0)",
    ),
    "rejections": ("rejection-events", "onunhandledrejection = next; Promise.reject()"),
    "fetches": ("fetch", "fetch('/').then((response) => response.text()).then(next)"),
    "requests": (
        "xhr",
        "const x = new XMLHttpRequest(); x.open('GET', '/'); x.onloadend = next; x.send()",
    ),
}


def chain(route, length):
    _, step = ROUTES[route]
    return (
        f"let left = {length};"
        f"(function next() {{ if (left-- === 0) console.log('end'); else {{ {step} }} }})()"
    )
