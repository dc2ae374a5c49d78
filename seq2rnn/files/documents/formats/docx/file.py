"""The archive, and which of its parts hold text. All other parts are copied."""

import io
import re
import zipfile
import zlib
from collections.abc import Iterator

from seq2rnn.errors import UserError
from seq2rnn.files.archives import check_members
from seq2rnn.files.documents.formats import xml
from seq2rnn.files.documents.formats.docx.story import Story, find_hiding_styles
from seq2rnn.files.documents.languages import is_right_to_left
from seq2rnn.files.documents.units import Document, Languages, render, units_in
from seq2rnn.files.encodings import XML_DECLARATION
from seq2rnn.files.loaded import LoadedFile, Text, check_tags

MAX_UNPACKED_BYTES = 500_000_000
MAX_XML_BYTES = 50_000_000
MAX_MEMBERS = 10_000

_CONTENT_TYPES = "[Content_Types].xml"
_STYLES = "word/styles.xml"
_STORY = re.compile(r"\.(?:main|header|footer|footnotes|endnotes)\+xml")
_DAMAGE = (
    zipfile.BadZipFile,
    zlib.error,
    EOFError,
    KeyError,
    NotImplementedError,
    OSError,
    ValueError,
)


def read(source: LoadedFile) -> Document:
    try:
        archive = zipfile.ZipFile(io.BytesIO(source.data))
        _check_sizes(source, archive)
        names = list(_stories(source.name, archive))
        files = dict(zip(names, _texts(source.name, archive, names), strict=True))
        styles = _texts(source.name, archive, [_STYLES] if _STYLES in archive.namelist() else [])
        if damaged := archive.testzip():
            raise zipfile.BadZipFile(f"{damaged} does not match its checksum")
    except UserError:
        raise
    except _DAMAGE as error:
        raise _not_word(source.name, str(error).strip('"')) from None
    hiding = find_hiding_styles(xml.parse(styles[0])) if styles else set()
    stories = {name: Story(xml.parse(file), hiding) for name, file in files.items()}
    units = [unit for x in stories.values() for unit in [*units_in(x.parts), *x.skipped]]

    def write(languages: Languages) -> bytes:
        if all(unit.translation is None for unit in units):
            return source.data
        changed = {}
        for name, story in stories.items():
            story.writer.was_right_to_left = is_right_to_left(languages.source)
            story.writer.is_right_to_left = is_right_to_left(languages.target)
            changed[name] = files[name].encode(render(story.parts))
        return _copy(archive, changed)

    return Document(units, write)


def _check_sizes(source: LoadedFile, archive: zipfile.ZipFile) -> None:
    members = archive.infolist()
    if len(members) > MAX_MEMBERS or sum(x.file_size for x in members) > MAX_UNPACKED_BYTES:
        raise UserError(
            f"{source.name} is over the limit of {MAX_MEMBERS:,} parts or "
            f"{MAX_UNPACKED_BYTES // 10**6} MB once unpacked. Split it."
        )
    check_members(source.name, members, len(source.data))


def _stories(name: str, archive: zipfile.ZipFile) -> Iterator[str]:
    """The body, the headers and footers, and the notes."""
    (types,) = _texts(name, archive, [_CONTENT_TYPES])
    members = {member.lower(): member for member in archive.namelist()}
    parts = {
        x.attributes.get("PartName", "").lstrip("/").lower(): x.attributes.get("ContentType", "")
        for x in xml.parse(types).elements("Override")
    }
    stories = {x: kind for x, kind in parts.items() if "word" in kind and _STORY.search(kind)}
    main = next((x for x, kind in stories.items() if ".main+" in kind), "word/document.xml")
    if main not in members:
        raise _not_word(name, "it has no body")
    return (members[part] for part in dict.fromkeys([main, *stories]) if part in members)


def _texts(name: str, archive: zipfile.ZipFile, members: list[str]) -> list[Text]:
    if sum(archive.getinfo(member).file_size for member in members) > MAX_XML_BYTES:
        raise UserError(
            f"The text of {name} is over the limit of {MAX_XML_BYTES // 10**6} MB of XML. Split it."
        )
    sources = (LoadedFile(f"{name}/{member}", _unpack(archive, member)) for member in members)
    files = [Text(source, XML_DECLARATION) for source in sources]
    check_tags(name, files, xml.MAX_TAGS)
    return files


def _unpack(archive: zipfile.ZipFile, member: str) -> bytes:
    """Asks for no more than the declared size, since the archive may hold far more."""
    with archive.open(member) as stream:
        return stream.read(archive.getinfo(member).file_size + 1)


def _copy(archive: zipfile.ZipFile, changed: dict[str, bytes]) -> bytes:
    data = io.BytesIO()
    with zipfile.ZipFile(data, "w") as copy:
        for name in dict.fromkeys(archive.namelist()):
            old = archive.getinfo(name)
            content = changed.get(name) or _unpack(archive, name)
            copy.writestr(zipfile.ZipInfo(name, old.date_time), content, old.compress_type)
    return data.getvalue()


def _not_word(name: str, reason: str) -> UserError:
    return UserError(
        f"{name} is not a Word document, or is cut off or damaged ({reason}). "
        "Save it again as .docx, without a password."
    )
