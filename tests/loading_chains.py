"""Pages that load scripts and start workers, each with the lines that it must print.

Most go through steps that print nothing, so that only the harness can know that more is to come.
"""

from spec_model.program import Program


def page(script, files=None):
    files = {} if files is None else files
    return Program(f"<!doctype html><script>{script}</script>", page=True, files=files)


def after_load(script, files=None):
    return page(f"onload = () => setTimeout(() => {{ {script} }})", files)


INSERT = "document.head.append(Object.assign(document.createElement('script'), %s)) "
BUSY = "for (const end = Date.now() + 100; Date.now() < end; );"

CHAINS = {
    "inserted-scripts": (
        after_load(
            INSERT % "{ src: 'a.js' }",
            {
                "a.js": INSERT % "{ src: 'b.js', async: false }",
                "b.js": INSERT
                % "{ type: 'module', text: 'import `./c.js`'.replaceAll('`', '\"') }",
                "c.js": INSERT % "{ src: 'absent.js', onerror: () => console.log('end') }",
            },
        ),
        ["end"],
    ),
    "imports": (
        after_load(
            "import('./a.js')",
            {
                "a.js": "import './b.js'; await import('./d.js')",
                "b.js": "import './c.js'",
                "c.js": "".join(f"export const a{n} = [{n}];" for n in range(5000)),
                "d.js": "import('./absent.js').catch(() => console.log('end'))",
            },
        ),
        ["end"],
    ),
    "worker-timers": (
        after_load(
            "new Worker('a.js')",
            {
                "a.js": "setTimeout(() => import('./b.js'), 20)",
                "b.js": "fetch('b.js').then(() => setTimeout('console.log(`end`)', 5))",
            },
        ),
        ["end"],
    ),
    "nested-workers": (
        after_load(
            "const w = new Worker('a.js'); w.postMessage(4);"
            "w.onmessage = ({ data }) => w.postMessage(data - 1)",
            {
                "a.js": "const w = new Worker('b.js', { type: 'module' });"
                "onmessage = ({ data }) => w.postMessage(data);"
                "w.onmessage = ({ data }) => postMessage(data)",
                "b.js": "onmessage = ({ data }) => data ? postMessage(data) : console.log('end')",
            },
        ),
        ["end"],
    ),
    "ports-between-workers": (
        after_load(
            "const { port1, port2 } = new MessageChannel(); port1.postMessage(7);"
            "for (const port of [port1, port2]) new Worker('a.js').postMessage(0, [port])",
            {
                "a.js": "onmessage = ({ ports: [port] }) => port.onmessage = ({ data }) =>"
                "data ? port.postMessage(data - 1) : console.log('end')"
            },
        ),
        ["end"],
    ),
    "closing-worker": (
        after_load(
            "new Worker('a.js').postMessage(0)",
            {
                "a.js": "onmessage = async () => { console.log('before'); close();"
                "await 0; console.log('after') };"
                f"addEventListener('message', () => {{ {BUSY} console.log('end') }});"
                "setTimeout(() => console.log('dropped'), 1e6)"
            },
        ),
        ["before", "after", "end"],
    ),
    "worker-errors": (
        after_load(
            "new Worker('absent.js').onerror = () => new Worker('bad.js').onerror = (event) => {"
            "event.preventDefault(); new Worker('throws.js') }; onerror = () => console.log('end')",
            {"bad.js": "(", "throws.js": "setTimeout(() => { throw 1 }, 5)"},
        ),
        ["end"],
    ),
}
