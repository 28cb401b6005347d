"""Small files of each binary format, written byte by byte."""

import struct
from io import BytesIO
from zipfile import ZIP_DEFLATED, ZipFile

from danseo.readers import read

WORD = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
PICTURE = b"q 595 0 0 842 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G ID \x80 EI Q"


def document(data, name="file.txt"):
    [only] = read(data.encode() if isinstance(data, str) else data, name).documents
    return only


def texts(data, name="file.txt"):
    """Each passage's text, by what follows the document's id."""
    only = document(data, name)
    return {passage.id.removeprefix(only.id)[bool(only.id) :]: passage.text for passage in only.passages}


def package(parts):
    packed = BytesIO()
    with ZipFile(packed, "w", ZIP_DEFLATED) as archive:
        for name, content in parts.items():
            archive.writestr(name, content)
    return packed.getvalue()


def docx(body, **parts):
    parts["document"] = f"<w:body>{body}</w:body>"
    return package({f"word/{name}.xml": f"<w:{name} {WORD}>{xml}</w:{name}>" for name, xml in parts.items()})


def hwpx(section, head=""):
    return package(
        {
            "Contents/header.xml": f'<head xmlns="urn:head">{head}</head>',
            "Contents/section0.xml": f'<sec xmlns="urn:paragraph">{section}</sec>',
        }
    )


def record(tag, level, data):
    return struct.pack("<I", tag | level << 10 | len(data) << 20) + data


def hwp_paragraph(text, shape=0, level=0):
    return record(66, level, struct.pack("<8xH12x", shape)) + record(67, level + 1, text.encode("utf-16-le"))


def typeset(*lines, font="K"):
    """A page's content. A line is a text, or (x, y, text)."""
    placed = [line if isinstance(line, tuple) else (60, 700 - 16 * n, line) for n, line in enumerate(lines)]
    return "".join(
        f"BT /{font} 10 Tf {x} {y} Td <{text.encode('utf-16-be').hex()}> Tj ET\n" for x, y, text in placed
    ).encode()


def pdf(*pages):
    """Font K says which letters it draws. Font G does not."""
    ranges = "".join(f"<{high:02x}00> <{high:02x}ff> <{high:02x}00>\n" for high in range(0xD8))
    font = (
        "<< /Type /Font /Subtype /Type0 /BaseFont /Plain /Encoding /Identity-H {} /DescendantFonts [<< "
        "/Type /Font /Subtype /CIDFontType2 /BaseFont /Plain /DW 1000 /W [0 127 500] /FontDescriptor << "
        "/Ascent 850 /Descent -150 /Flags 4 /FontBBox [0 -150 1000 850] >> >>] >>"
    )

    def stream(content):
        return b"<< /Length %d >>\nstream\n%b\nendstream" % (len(content), content)

    kids = " ".join(f"{6 + 2 * n} 0 R" for n in range(len(pages)))
    objects = [
        b"<< /Type /Catalog /Pages 2 0 R >>",
        f"<< /Type /Pages /Kids [{kids}] /Count {len(pages)} /MediaBox [0 0 595 842] >>".encode(),
        font.format("/ToUnicode 5 0 R").encode(),
        font.format("").encode(),
        stream(f"begincmap 216 beginbfrange\n{ranges}endbfrange endcmap".encode()),
    ]
    for n, content in enumerate(pages):
        resources = b"/Resources << /Font << /K 3 0 R /G 4 0 R >> >>"
        objects += [
            b"<< /Type /Page /Parent 2 0 R %b /Contents %d 0 R >>" % (resources, 7 + 2 * n),
            stream(content),
        ]
    body = b"".join(b"%d 0 obj\n%b\nendobj\n" % (n, content) for n, content in enumerate(objects, 1))
    return b"%PDF-1.4\n" + body + b"trailer\n<< /Root 1 0 R >>\n%%EOF"
