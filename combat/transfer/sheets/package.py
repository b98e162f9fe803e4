"""The XML inside an xlsx file, read a piece at a time and within limits: a few kilobytes can hold millions of cells."""

import io
import posixpath
import zipfile
from collections.abc import Iterator
from typing import NamedTuple
from xml.etree.ElementTree import Element
from xml.sax.handler import ContentHandler
from xml.sax.xmlreader import AttributesImpl

from defusedxml.expatreader import create_parser  # type: ignore[import-untyped]

from combat.transfer.limits import MAX_UNPACKED_BYTES, UnusableError, size

# A filled cell takes two to four.
MAX_ELEMENTS = 1_200_000
# More than the widest row, or the longest list of styles, that a spreadsheet can write.
_MAX_IN_ONE = 150_000
_MAX_DEPTH = 50
_CHUNK = 64 * 1024

TOO_MANY_CELLS = "The workbook has too many cells, counting empty ones. Copy the filled cells into a new workbook."


class Link(NamedTuple):
    # Such as "worksheet".
    kind: str
    part: str


class _Gatherer(ContentHandler):
    """Builds the elements that are asked for, and passes over the rest. Names lose their prefixes."""

    def __init__(self, wanted: tuple[str, ...]) -> None:
        super().__init__()
        self.wanted = wanted
        self.finished: list[Element] = []
        self._open: list[Element] = []
        self._text: list[str] = []
        self._depth = self._count = 0

    def startElement(self, name: str, attrs: AttributesImpl) -> None:
        self._depth += 1
        if self._depth > _MAX_DEPTH:
            raise ValueError("nested too deeply")
        name = name.rpartition(":")[2]
        if self._open or name in self.wanted:
            element = Element(name, dict(attrs.items()))
            if self._open:
                self._open[-1].append(element)
            self._open.append(element)
            self._text = []
            self._count += 1
            if self._count > _MAX_IN_ONE:
                raise UnusableError(TOO_MANY_CELLS)

    def characters(self, content: str) -> None:
        if self._open:
            self._text.append(content)

    def endElement(self, name: str) -> None:
        self._depth -= 1
        if self._open:
            element = self._open.pop()
            element.text, self._text = "".join(self._text), []
            if not self._open:
                self.finished.append(element)
                self._count = 0


class Package:
    def __init__(self, data: bytes) -> None:
        self._zip = zipfile.ZipFile(io.BytesIO(data))
        self._names = {name.lower(): name for name in self._zip.namelist()}
        self._unpacked = self._elements = 0
        # zipfile never unpacks more than a part's stated size.
        self._check_size(sum(part.file_size for part in self._zip.infolist()))
        if "[content_types].xml" not in self._names:
            raise UnusableError("This is a zip, OpenDocument or Numbers file. Save the sheet as xlsx or CSV.")

    def has(self, part: str) -> bool:
        return part.lower() in self._names

    def each(self, part: str, *names: str) -> Iterator[Element]:
        """The part's elements with one of these names, in order."""
        xml = self._read(part)
        parser, gatherer = create_parser(forbid_dtd=True), _Gatherer(names)
        parser.setContentHandler(gatherer)
        for start in range(0, len(xml), _CHUNK):
            parser.feed(xml[start : start + _CHUNK])
            yield from gatherer.finished
            gatherer.finished.clear()
        parser.close()
        yield from gatherer.finished

    def links(self, part: str) -> dict[str, Link]:
        """What a part refers to, by id. The package itself is the part with no name."""
        folder, name = posixpath.split(part)
        found = {}
        for link in self.each(posixpath.join(folder, "_rels", f"{name}.rels"), "Relationship"):
            target = posixpath.normpath(posixpath.join(folder, link.attrib["Target"])).lstrip("/")
            found[link.attrib["Id"]] = Link(posixpath.basename(link.attrib["Type"]), target)
        return found

    def _read(self, part: str) -> bytes:
        """Every reading counts toward the limits, since many sheets may name one part."""
        entry = self._zip.getinfo(self._names[part.lower()])
        # The other methods, which no spreadsheet uses, unpack without regard to the stated size.
        if entry.compress_type not in (zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED):
            raise ValueError("an unusual compression")
        self._unpacked += entry.file_size
        self._check_size(self._unpacked)
        with self._zip.open(entry) as source:
            xml = source.read(entry.file_size)
        self._elements += xml.count(b"<") - xml.count(b"</")
        if self._elements > MAX_ELEMENTS:
            raise UnusableError(TOO_MANY_CELLS)
        return xml

    def _check_size(self, unpacked: int) -> None:
        if unpacked > MAX_UNPACKED_BYTES:
            raise UnusableError(f"The workbook unpacks to more than the limit of {size(MAX_UNPACKED_BYTES)}.")
