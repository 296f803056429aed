"""Word's docx, by way of HTML."""

from zipfile import ZipFile

import mammoth
from lxml import etree

from notegrove.contract.errors import InvalidRequest
from notegrove.formats.documents.document import Document
from notegrove.formats.documents.html import html_document
from notegrove.formats.files import MEGABYTE, File

# Reading takes some fifty times this much memory. Pictures are not read.
XML_MEGABYTES = 16
_PROPERTIES = "docProps/core.xml"


def is_word(archive: ZipFile) -> bool:
    return any(name.startswith("word/document") for name in archive.namelist())


def read_word(file: File) -> Document:
    with ZipFile(file.path) as archive:
        size = sum(each.file_size for each in archive.infolist() if each.filename.endswith((".xml", ".rels")))
        if size > XML_MEGABYTES * MEGABYTE:
            raise InvalidRequest(
                f"its text and layout take over {XML_MEGABYTES} MB, the limit for docx; split it"
            )
        properties = archive.read(_PROPERTIES) if _PROPERTIES in archive.namelist() else b"<none/>"
    with file.path.open("rb") as opened:
        converted = mammoth.convert_to_html(
            opened, convert_image=lambda image: [], style_map="p[style-name='Title'] => h1.title:fresh"
        )
    document = html_document(converted.value)
    stated = etree.fromstring(properties, etree.XMLParser(resolve_entities=False)).findtext("{*}title")
    document.title = document.title or stated
    return document
