"""What Word shows of a document. Templates and old drafts leave grants in the parts that it does not."""

from pathlib import PurePosixPath

from grantline.readers.xml.parse import Element, local_name

_DEEPEST_STYLE = 32  # which also ends a loop of styles


def attribute(element: Element | None, name: str) -> str | None:
    """In whichever namespace, since the standard has two editions."""
    items = () if element is None else element.items()
    return next((str(value) for key, value in items if local_name(str(key)) == name), None)


def switch(parent: Element | None, path: str) -> bool | None:
    """An on-off property. None if it is not set here."""
    element = None if parent is None else parent.find(path)
    return None if element is None else attribute(element, "val") not in ("0", "false", "off")


def is_removed(properties: Element | None) -> bool:
    """For the properties of a paragraph's mark, of a row or of a cell."""
    if properties is None:
        return False
    is_deleted = next(properties.iterchildren("{*}del", "{*}moveFrom", "{*}cellDel"), None) is not None
    return is_deleted or bool(switch(properties, "{*}hidden"))


class HiddenText:
    """Tells the runs that are hidden, by their own setting or by their styles'."""

    def __init__(self, styles: Element | None) -> None:
        by_id = {} if styles is None else {attribute(each, "styleId"): each for each in styles.iterchildren("{*}style")}
        self._styles = {name for name in by_id if name and _hides(name, by_id)}

    def includes(self, properties: Element | None, paragraph_style: str | None) -> bool:
        if (own := switch(properties, "{*}vanish")) is not None:
            return own
        if not self._styles:
            return False
        style = None if properties is None else attribute(properties.find("{*}rStyle"), "val")
        return (style in self._styles) != (paragraph_style in self._styles)  # Each style toggles it.


def _hides(name: str | None, styles: dict[str | None, Element]) -> bool:
    for _ in range(_DEEPEST_STYLE):
        if name is None or (style := styles.get(name)) is None:
            break
        if (hides := switch(style, "{*}rPr/{*}vanish")) is not None:
            return hides
        name = attribute(style.find("{*}basedOn"), "val")
    return False


def shown_margins(parts: dict[str, Element]) -> list[Element]:
    """The headers and footers, less those for first or even pages where that option has been turned off again."""
    links = parts.get("_rels", ())
    part_names = {link.get("Id"): PurePosixPath(link.get("Target", "")).stem for link in links}
    sections = list(parts["document"].iter("{*}sectPr"))
    is_on = {
        "first": any(switch(section, "{*}titlePg") for section in sections),
        "even": bool(switch(parts.get("settings"), "{*}evenAndOddHeaders")),
    }
    is_shown: dict[str | None, bool] = {}
    for section in sections:
        for reference in section.iterchildren("{*}headerReference", "{*}footerReference"):
            name = part_names.get(attribute(reference, "id"))
            is_shown[name] = is_shown.get(name) or is_on.get(attribute(reference, "type") or "", True)
    return [root for name, root in parts.items() if name.startswith(("header", "footer")) and is_shown.get(name, True)]
