"""What members.txt says of browsers' interfaces."""

from spec_model.overrides import ROOT

_, *_BLOCKS = (ROOT / "dom" / "members.txt").read_text(encoding="utf-8").split("\n\n")
_MEMBERS: dict[str, str] = {}
_INTERFACES: dict[str, str] = {}
for _block in _BLOCKS:
    _owners, _members = _block.split(":")
    for _owner in _owners.split():
        if _owner.startswith("<"):
            _INTERFACES[_owner[1:-1]] = _owners.split()[0]
        else:
            _MEMBERS[_owner] = f"{_MEMBERS.get(_owner, '')} {_members}"


def kinds_of_element() -> list[str]:
    """The interfaces that extend HTMLElement."""
    return [name for name in _MEMBERS if name.startswith("HTML") and "Element" in name[5:]]


def browsers_have(interface: str, member: str) -> bool:
    members = _MEMBERS.get(interface, "")
    return member in members and member in members.split()


def element_interface(local_name: str, namespace: str) -> str:
    if namespace != "html":
        return "SVGElement" if namespace == "svg" else "MathMLElement"
    return _INTERFACES.get(local_name, "HTMLElement" if "-" in local_name else "HTMLUnknownElement")
