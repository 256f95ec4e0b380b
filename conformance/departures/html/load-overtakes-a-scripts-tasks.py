"""The load event can come before an unhandledrejection that an async script has queued.
url = "https://html.spec.whatwg.org/multipage/parsing.html#the-end"
step = "9"
rule = "source-order"
scripted = true
features = ["page-load", "script-elements"]
includes = ["shared/load-has-its-own-source"]
[seen."script-elements/async-scripts-rejection-precedes-load"]
firefox = { log = ["load", "unhandled"], times = 100 }
"""
