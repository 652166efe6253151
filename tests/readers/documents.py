"""Small documents of every format, built in memory."""

import io
import zipfile

from grantline.readers import limits, read_article

STATEMENT = "This work was supported by NIH grant R01GM123456."
FILLER = "The cells were washed twice and left to settle overnight before anything else was done to them. " * 3


def blocks(content, scanner=None):
    return [(block.zone.value, block.text) for block in read_article(content, scanner=scanner).blocks]


def jats(*, meta="", body="<p>Cells grew.</p>", back="", after=""):
    front = f"<front><article-meta>{meta}</article-meta></front>"
    return f"<article>{front}<body>{body}</body><back>{back}</back>{after}</article>"


def html(body, head=""):
    return f"<!DOCTYPE html><html><head>{head}</head><body>{body}</body></html>"


def pubmed(pmid, inside=""):
    citation = f"<PMID>{pmid}</PMID><Article><ArticleTitle>Cells</ArticleTitle>{inside}</Article>"
    return f"<PubmedArticle><MedlineCitation>{citation}</MedlineCitation></PubmedArticle>"


def word_paragraph(text, style=None):
    properties = f'<w:pPr><w:pStyle w:val="{style}"/></w:pPr>' if style else ""
    return f"<w:p>{properties}<w:r><w:t>{text}</w:t></w:r></w:p>"


def docx(body, footnotes=None, links=None, **others):
    namespace = 'xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"'
    insides = {"document": f"<w:body>{body}</w:body>", **others}
    if footnotes:
        insides["footnotes"] = f'<w:footnote w:id="2">{footnotes}</w:footnote>'
    parts = {f"word/{name}.xml": f"<w:{name} {namespace}>{inside}</w:{name}>" for name, inside in insides.items()}
    return zipped(parts | ({"word/_rels/document.xml.rels": links} if links else {}))


def zipped(parts):
    buffer = io.BytesIO()
    with zipfile.ZipFile(buffer, "w", zipfile.ZIP_DEFLATED) as package:
        for name, content in parts.items():
            package.writestr(name, content)
    return buffer.getvalue()


def column(lines, x=60, y=700, size=10, bold=False):
    """A PDF's drawing commands for lines under one another."""
    escaped = (line.replace("(", r"\(").replace(")", r"\)") for line in lines)
    font = "B" if bold else "R"
    return "".join(
        f"BT /{font} {size} Tf {x} {y - 1.2 * size * index} Td ({line}) Tj ET\n" for index, line in enumerate(escaped)
    )


PAGE_IMAGE = "q 612 0 0 792 0 0 cm BI /W 1 /H 1 /BPC 8 /CS /G /F /AHx ID 80> EI Q\n"


def pdf(*pages, trailer=""):
    """Each page is a string of drawing commands."""
    fonts = "".join(
        f"/{name} <</Type /Font /Subtype /Type1 /BaseFont /{face}>>"
        for name, face in (("R", "Helvetica"), ("B", "Helvetica-Bold"))
    )
    kids = " ".join(f"{3 + 2 * index} 0 R" for index in range(len(pages)))
    objects = ["<</Type /Catalog /Pages 2 0 R>>", f"<</Type /Pages /Kids [{kids}] /Count {len(pages)}>>"]
    for commands in pages:
        contents = f"/Contents {len(objects) + 2} 0 R /Resources <</Font <<{fonts}>>>>"
        objects.append(f"<</Type /Page /Parent 2 0 R /MediaBox [0 0 612 792] {contents}>>")
        objects.append(f"<</Length {len(commands)}>>\nstream\n{commands}\nendstream")
    parts, table, offset = ["%PDF-1.4\n"], ["0000000000 65535 f \n"], 9
    for number, content in enumerate(objects, 1):
        table.append(f"{offset:010} 00000 n \n")
        parts.append(f"{number} 0 obj\n{content}\nendobj\n")
        offset += len(parts[-1])
    end = f"trailer\n<</Size {len(table)} /Root 1 0 R {trailer}>>\nstartxref\n{offset}\n%%EOF\n"
    return "".join([*parts, f"xref\n0 {len(table)}\n", *table, end]).encode("latin-1")


def of_every_format(paragraphs=1):
    """The same article in each format: that many paragraphs, then STATEMENT."""
    texts = [f"Sample {number} was funded apart. {FILLER}" for number in range(paragraphs)]

    def each(template):
        return "".join(map(template.format, texts))

    pages = [column([text[:90], text[90:180] + "."]) for text in texts]
    abstract = each("<AbstractText>{}</AbstractText>") + f"<AbstractText Label='FUNDING'>{STATEMENT}</AbstractText>"
    documents = {
        "jats": jats(body=each("<p>{}</p>"), back=f"<sec><title>Funding</title><p>{STATEMENT}</p></sec>"),
        "html": html(each("<div><p>{}</p></div>") + f"<h2>Funding</h2><p>{STATEMENT}</p>"),
        "text": each("{}\n\n") + f"Funding\n{STATEMENT}\n",
        "pubmed": pubmed(1, f"<Abstract>{abstract}</Abstract>"),
        "elsevier": f"<article><item-info/><body>{each('<para>{}</para>')}<section role='funding'>"
        f"<para>{STATEMENT}</para></section></body></article>",
        "wiley": f"<component><header/><body>{each('<p>{}</p>')}<section><title>Funding</title>"
        f"<p>{STATEMENT}</p></section></body></component>",
        "tei": f"<TEI><text><body>{each('<p>{}</p>')}</body><back><div type='funding'>"
        f"<p>{STATEMENT}</p></div></back></text></TEI>",
    }
    return {name: content.encode() for name, content in documents.items()} | {
        "docx": docx("".join(map(word_paragraph, [*texts, "Funding", STATEMENT]))),
        "pdf": pdf(*pages, column(["Funding"], bold=True) + column([STATEMENT], y=680)),
    }


NESTED_ENTITIES = "".join(f'<!ENTITY e{level + 1} "{f"&e{level};" * 10}">' for level in range(9))

# By a part of the message that each is refused with.
OVER_LIMIT = {
    "bytes of text": lambda: "a" * (limits.MAX_TEXT_BYTES + 1),
    "tags": lambda: jats(body="<p/>" * limits.MAX_TAGS),
    "lines": lambda: "a\n" * (limits.MAX_LINES + 1),
    "levels of nesting": lambda: jats(body="<sec>" * 300 + "</sec>" * 300),
    "256 levels": lambda: html("<div>" * 300),
    "more than 256": lambda: html("<div>" * 100_000),
    "unclosed formatting": lambda: html("".join(f"<div><b id={n}></div>" for n in range(2000))),
    "attributes": lambda: html(f"<p {' '.join(f'a{n}' for n in range(limits.MAX_ATTRIBUTES + 1))}>"),
    "mending": lambda: jats(body="&" * limits.MAX_MARKS_TO_MEND),
    "entities": lambda: f'<!DOCTYPE article [<!ENTITY e0 "a">{NESTED_ENTITIES}]>' + jats(body="&e9;"),
    "entities within": lambda: '<!DOCTYPE article [<!ENTITY a "&a;">]>' + jats(body="&a;"),
    "unpacked": lambda: zipped({"word/document.xml": b" " * (limits.MAX_TEXT_BYTES + 1)}),
    "paragraphs": lambda: jats(body="<p>a</p>" * (limits.MAX_BLOCKS + 1)),
    "table rows": lambda: html("<table>" + "<tr><td>a" * (limits.MAX_BLOCKS + 1)),
    "10 MB": lambda: jats(body=f"<p>A grant {'a' * 11_000_000}</p>"),
}
