"""What a page holds is taken if it has no bearing on order, and refused if it has."""

from base64 import b64encode
from hashlib import sha256

import pytest

from spec_model import Program, check, orders

TEMPLATE = """<!DOCTYPE html>
<html lang="en"><head>
<meta charset="UTF-8"><meta http-equiv="X-UA-Compatible" content="IE=edge">
<base href="./" target="_blank"><title>Puzzle</title>
<link rel="icon" href="icon.svg"><link rel="stylesheet" href="https://example.com/all.css">
<style>button { transition: color 1s }</style>
</head><body>
<svg viewBox="0 0 1 1"><title>Icon</title><use xlink:href="#icon"/></svg>
<video src="a.mp4" controls></video><dialog></dialog><p contenteditable popover></p>
<details open><summary>More</summary></details>
<form onsubmit="event.preventDefault(); bar.value = 1; start(how.value + who.value)">
<input name="who" value="Ann" autofocus required>
<select name="how"><option>Hi<option selected value="Hello">Hi</select>
<progress id="bar"></progress>
<button>Go</button></form>
<a href="#" onclick="start(document.title)">link</a>
<script>
function start(text) { setTimeout(() => console.log(text), 0); document.forms[0].who.focus(); }
</script></body></html>"""

MARKED = b64encode(sha256("\ufeff1".encode()).digest()).decode()


def page(markup, **options):
    return Program(markup, page=True, **options)


@pytest.mark.parametrize(
    ("selector", "line"), [("form > button:last-child", "HelloAnn"), ("a", "Puzzle")]
)
def test_a_page_as_people_write_it(selector, line):
    answer = orders(page(TEMPLATE.replace("\n", "\r\n"), clicks=(selector,)))
    assert (answer.orders, answer.complete) == ([[line]], True), answer.reason


@pytest.mark.parametrize(
    ("markup", "name"),
    [
        ("<input autofocus onfocus=''>", "focus events"),
        (
            "<input id=a><script>a.focus(); addEventListener('focusin', () => {})</script>",
            "focusin",
        ),
        ("<p ontransitionend=''></p><style></style>", "transitionend events"),
        ("<video oncanplay=''></video>", "canplay events"),
        ("<body onhashchange=''><a href=#a id=a></a><script>a.click()</script>", "hashchange"),
        ("<link rel=stylesheet onload=''>", "style sheets"),
        ("<link rel=modulepreload href=a.css as=style>", "modulepreload"),
        ("<script>f = () => import('./a.js')</script><base href=b/><script>f()</script>", "<base>"),
        ("<base href=b/><a href=#a id=a></a><script>a.click()</script>", "<a>"),
        ("<script src=data:,1 integrity=SHA256-a></script>", "hash"),
        (f"<script src=data:,1 integrity=sha256-{MARKED}></script>", "byte order mark"),
        ("<svg><script href='a.js'/></svg>", "end tag"),
        ("<svg><script defer href=a.js></script></svg>", "SVG"),
        ("<a href=next.html id=a></a><script>a.click()</script>", "<a>"),
        ("<form><button id=a></button></form><script>a.click()</script>", "navigation"),
        ("<form><input required><button id=a></button></form><script>a.click()</script>", "valid"),
        ("<input type=file id=a><script>a.click()</script>", "<input>"),
        ("<script>new Document().createElement('p')</script>", "XML"),
        ("<script>document.cloneNode().readyState</script>", "another document"),
        ("<script>document.cloneNode(true).head.innerHTML</script>", "another document"),
        (
            "<template id=t><p></template><script>p = t.content.firstChild;"
            "p.onclick = () => {}; p.click()</script>",
            "on-handlers",
        ),
        ("<script>new Range().createContextualFragment('<script>1')</script>", "end tag"),
        (
            "<script>new Range().createContextualFragment('<svg><script>1<\\/script>')</script>",
            "SVG",
        ),
        (
            "<input type=radio name=r id=a checked><input type=radio name=r id=b><script>"
            "b.click(); a.removeAttribute('checked'); a.setAttribute('checked', '')</script>",
            "radio",
        ),
        ("<details name=a open></details><details name=a open></details>", "<details>"),
        ("<p id=a></p><p id=a></p><script>a</script>", "several elements"),
        ("<video id=a></video><script>a.play()</script>", "HTMLMediaElement.play"),
        ("<script>new Blob(['a']).text()</script>", "Blob.text"),
    ],
)
def test_what_would_fire_other_events_is_refused_by_name(markup, name):
    judgement = check(page(markup), [])
    assert judgement.verdict == "unsupported"
    assert name in judgement.reason


def test_a_user_cannot_click_inside_a_closed_details_element():
    program = page("<details><summary></summary><b></b></details>", clicks=("b",))
    assert "not shown" in check(program, []).reason


@pytest.mark.parametrize(
    ("statements", "read", "printed"),
    [
        ("s.width = 10", "s.width", ""),
        ("s.color = '#fff'", "s.color", "rgb(255, 255, 255)"),
        ("s.width = '1px'; s.width = 'wide'", "s.width", "1px"),
        ("s.marginTop = '1px'; s.margin = '2px'", "s.marginTop", "2px"),
        ("s.inset = '2px'", "s.top", "2px"),
        ("s.top = s.right = s.bottom = s.left = '1px'", "s.cssText", "inset: 1px;"),
        ("s.cssText = 'width: 1px !important; width: 2px'", "s.width", "1px"),
    ],
)
def test_a_style_that_browsers_drop_or_respell_is_open(statements, read, printed):
    script = f"const s = document.body.style; {statements}; console.log(`(${{{read}}})`)"
    assert check(script, [f"({printed})"]).verdict == "pass"


def test_a_plain_style_is_fixed_beside_an_open_one():
    script = (
        "const s = document.body.style; s.width = '10px'; s.color = '#fff'; console.log(s.width)"
    )
    answer = orders(script)
    assert (answer.orders, answer.complete) == ([["10px"]], True)


@pytest.mark.parametrize(
    "url",
    [
        "new URL('./w.js', import.meta.url)",
        "new URL('lib/w.js', location.href).href",
        "new URL('lib/w.js', document.baseURI).toString()",
        "URL.createObjectURL(new Blob(['postMessage(1)'], { type: 'text/javascript' }))",
    ],
)
def test_a_worker_is_found_wherever_the_page_is_served_from(url):
    files = {
        "lib/main.js": f"new Worker({url}).onmessage = (event) => console.log(event.data)",
        "lib/w.js": "postMessage(1)",
    }
    answer = orders(page("<script type=module src=lib/main.js></script>", files=files))
    assert (answer.orders, answer.complete) == ([["1"]], True), answer.reason


@pytest.mark.parametrize(
    "text",
    [
        "new URL('a.js', location.href).href",
        "`${new URL('a.js', location)}`",
        "(s.src = new URL('a.js', location), s.getAttribute('src'))",
    ],
)
def test_where_the_page_is_served_from_stays_open(text):
    script = f"const s = document.createElement('script'); console.log({text})"
    assert check(script, ["https://example.com/a.js"]).verdict in ("pass", "undecided")


def test_a_blob_that_one_loop_revokes_while_another_may_load_it():
    script = """const type = "text/javascript";
    const blob = (text) => URL.createObjectURL(new Blob([text], { type }));
    const url = blob("postMessage('loaded')");
    const worker = new Worker(blob("onmessage = (event) => importScripts(event.data)"));
    worker.onmessage = (event) => console.log(event.data);
    worker.postMessage(url);
    setTimeout(() => URL.revokeObjectURL(url), 0);"""
    assert check(script, ["loaded"]).verdict in ("pass", "undecided")
    assert not orders(script).complete


def test_a_script_whose_text_was_changed_has_no_line_in_the_page():
    markup = """<script>
    onerror = (message, file, line) => console.log(line);
    new MutationObserver(() => {
      if (!victim.text.includes("Error")) victim.text = "throw new Error()";
    }).observe(document, { childList: true, subtree: true });
    </script><script id=victim>0</script>"""
    assert check(page(markup), ["1"]).verdict == "pass"


@pytest.mark.parametrize(
    ("doctype", "found"),
    [
        ("", "2 0"),
        ("<!doctype html>", "0 0"),
        ('<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01 Transitional//EN">', "2 0"),
        ('<!DOCTYPE HTML PUBLIC "-//W3C//DTD HTML 4.01//EN">', "0 0"),
    ],
)
def test_in_quirks_mode_a_class_or_an_id_is_found_in_any_case(doctype, found):
    markup = """<p id=A></p><p class="B c&nbsp;d"></p><script>
    console.log(document.querySelectorAll("#a, .b").length, document.querySelectorAll(".c").length)
    </script>"""
    assert orders(page(doctype + markup)).orders == [[found]]


@pytest.mark.parametrize(
    "work",
    [
        "function work() {\n onmessage = (e) => postMessage(e.data);\n}",
        "const work = () => {\n onmessage = async (e) => postMessage(await e.data);\n};",
        "function work() {\r\n onmessage = (e) => postMessage(e.data);\r\n}",
    ],
)
def test_a_worker_from_a_functions_text(work):
    files = {
        "main.js": f"""{work}
        const worker = new Worker(URL.createObjectURL(new Blob([`(${{work}})()`])));
        worker.onmessage = (event) => console.log(event.data, work.toString().length);
        worker.postMessage("echo");"""
    }
    answer = orders(page("<script src=main.js></script>", files=files))
    length = len(work.removeprefix("const work = ").removesuffix(";"))
    assert (answer.orders, answer.complete) == ([[f"echo {length}"]], True), answer.reason


def test_a_module_from_a_blob():
    script = """const blob = new Blob(["export default 1"], { type: "text/javascript" });
    import(URL.createObjectURL(blob)).then((module) => console.log(module.default));"""
    answer = orders(script)
    assert (answer.orders, answer.complete) == ([["1"]], True), answer.reason


def test_a_worker_cannot_replace_self():
    script = """const worker = new Worker("data:,self = 1; postMessage(self === globalThis)");
    worker.onmessage = (event) => console.log(event.data);"""
    assert orders(script).orders == [["true"]]


def test_a_browser_may_throw_for_a_worker_of_another_scheme():
    script = "try { new Worker('file:///w.js') } catch (error) { console.log(error.name) }"
    assert check(script, ["SecurityError"]).verdict == "undecided"


@pytest.mark.parametrize(
    ("script", "log", "verdict"),
    [
        ("scrollBy(0, 10)", ["scroll"], "fail"),
        ("scrollBy(0, 10); onscroll = () => console.log('scroll')", ["scroll"], "undecided"),
        ("a.onchange = () => console.log('change'); a.click()", ["change"], "undecided"),
    ],
)
def test_an_event_that_is_up_to_the_browser_is_not_ruled_out(script, log, verdict):
    assert check(Program(script, html="<input type=radio checked id=a>"), log).verdict == verdict


def test_microtasks_run_between_a_users_click_on_a_label_and_that_on_its_control():
    script = """addEventListener("click", (event) => {
      console.log(event.target.id, event.isTrusted);
      queueMicrotask(() => console.log("microtask"));
    });"""
    html = "<label id=a for=b>Text</label><input type=checkbox id=b>"
    answer = orders(Program(script, html=html, clicks=("#a",)))
    assert answer.orders == [["a true", "microtask", "b true", "microtask"]]


@pytest.mark.parametrize(
    ("markup", "script", "name"),
    [
        ("<link rel=modulepreload href=a.js>", "", "whole page"),
        ("", "document.head.innerHTML = '<base href=b/>'; import('./a.js')", "<base>"),
    ],
)
def test_what_a_bare_script_would_get_wrong_is_refused(markup, script, name):
    assert name in check(Program(script, html=markup), []).reason


@pytest.mark.parametrize(
    ("script", "log"),
    [
        ("t.content.firstChild.click()", []),
        ("t.content.cloneNode(true).firstChild.click()", []),
        ("p = t.content.firstChild; p.remove(); p.click()", []),
        ("document.importNode(t.content, true).firstChild.click()", ["handler"]),
        ("p = t.content.firstChild.cloneNode(); t.after(p); p.remove(); p.click()", ["handler"]),
        ("s.src = 'data:,console.log(1)'; t.after(s); t.content.append(s)", []),
        (
            """s.type = "importmap"; s.text = '{"imports": {"a": "data:text/javascript,"}}';
            document.implementation.createHTMLDocument().body.append(s);
            import("a").catch((error) => console.log(error.name))""",
            ["TypeError"],
        ),
    ],
)
def test_scripting_is_disabled_where_there_is_no_window(script, log):
    markup = f"""<body><template id=t><p onclick="console.log('handler')"></template>
        <script>s = document.createElement("script"); {script}</script>"""
    answer = orders(page(markup))
    assert (answer.orders, answer.complete) == ([log], True), answer.reason


def test_a_request_keeps_the_base_that_it_was_opened_under():
    markup = """<base id=b href=old/><script>const request = new XMLHttpRequest();
        request.open("GET", "a.txt", false); b.href = "new/"; request.send();
        console.log(request.responseText)</script>"""
    program = page(markup, files={"old/a.txt": "old", "new/a.txt": "new"})
    assert orders(program).orders == [["old"]]


def test_what_the_parser_makes_of_a_fragment():
    markup = """<p id=p></p><script>p.innerHTML = "<?a b c?><?xml d?><script><\\/script>";
        const [instruction, xml, script] = p.childNodes;
        console.log(instruction.target, instruction.data, xml.nodeName, script.async)</script>"""
    assert orders(page(markup)).orders == [["a b c #comment false"]]


def test_browsers_may_trust_a_scripts_click_that_a_label_passes_on():
    markup = """<label id=a><input onclick="console.log(event.isTrusted)"></label>
        <script>a.click()</script>"""
    assert check(page(markup), ["true"]).verdict == "undecided"


def test_a_radio_that_gets_the_checked_attribute_unchecks_the_others():
    markup = """<input type=radio name=r id=a><input type=radio name=r id=b><script>
        a.checked = true; b.setAttribute("checked", ""); b.removeAttribute("checked");
        console.log(a.checked, b.checked)</script>"""
    assert orders(page(markup)).orders == [["false false"]]
