"""A page as FILE, and the folder that its files come from."""

import json
import os

import pytest
from command_line import loopspec, write

SAY = "console.log(%r);"


def orders(*arguments):
    result = loopspec("orders", *arguments, "--json")
    assert result.exit_code == 0, result.output
    return json.loads(result.stdout)["orders"]


def test_files_come_from_beside_the_page_whatever_their_query():
    write("site/my lib/é.js", SAY % "found")
    write("site/page.html", '<script src="my lib/é.js?v=2#top"></script>')
    assert orders("site/page.html") == [["found"]]


def test_root_is_what_a_slash_stands_for():
    write("site/top.js", SAY % "top")
    write("site/sub/near.js", SAY % "near")
    tags = "".join(f'<script src="{url}"></script>' for url in ("/top.js", "../top.js", "near.js"))
    write("site/sub/page.html", tags)
    assert orders("site/sub/page.html", "--root", "site") == [["top", "top", "near"]]
    without = loopspec("orders", "site/sub/page.html")
    assert "Not found" in without.stderr and "/top.js" in without.stderr


@pytest.mark.parametrize(
    "url",
    [
        "../secret.js",
        "%2e%2e/secret.js",
        "..%2fsecret.js",
        "..%5csecret.js",
        "link.js",
        "linked/secret.js",
        "loop.js",
        "/%2f{folder}/secret.js",
        "file://{folder}/secret.js",
        "%00",
        "pipe.js",
    ],
)
@pytest.mark.parametrize(
    "markup",
    [
        "<script src='%s'></script>",
        "<script>new Worker('%s')</script>",
        "<script>fetch('%s').then((r) => r.text()).then(console.log, () => {})</script>",
    ],
)
def test_nothing_outside_the_folder_is_read(url, markup):
    secret = write("secret.js", SAY % "SECRET").resolve()
    write("site/page.html", markup % url.format(folder=secret.parent))
    os.symlink(secret, "site/link.js")
    os.symlink(secret.parent, "site/linked")
    os.symlink("loop.js", "site/loop.js")
    os.mkfifo("site/pipe.js")
    result = loopspec("orders", "site/page.html", "--json")
    assert result.exit_code in (0, 3)
    assert "SECRET" not in result.output


def test_files_as_windows_saves_them_give_the_same_lines():
    page = "<!doctype html>\n<script>onerror = (m, f, l) => console.log(l)</script>\n"
    page += "<script>\nmissing();\n</script><script src=a.js></script>"
    for name, text in (("PAGE.HTM", page), ("a.js", "\n\nmissing();")):
        write(name, "\ufeff" + text.replace("\n", "\r\n"))
    assert orders("PAGE.HTM") == [["4", "3"]]


def test_a_file_that_is_not_utf_8_is_named():
    write("a.js", (SAY % "é").encode("utf-16"))
    write("page.html", "<script src=a.js></script>")
    result = loopspec("orders", "page.html")
    assert (result.exit_code, "a.js is not UTF-8" in result.output) == (3, True)


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (["page.html", "--root", "other"], "not inside --root"),
        (["page.html", "--root", "nowhere"], "does not exist"),
        (["page.html", "--host", "node"], "has no page"),
        (["page.html", "--html-body", "page.html"], "its own markup"),
        (["unquoted.toml"], 'in quotes, as "a.js"'),
        (["both.toml"], "drop script"),
    ],
)
def test_a_mistake_gets_its_cause(arguments, cause):
    write("page.html", "")
    write("other/a.js", "")
    write("unquoted.toml", "script = ''\n[files]\na.js = ''")
    write("both.toml", "script = '1'\npage = '<p>'")
    result = loopspec("orders", *arguments)
    assert (result.exit_code, cause in result.output) == (2, True), result.output
