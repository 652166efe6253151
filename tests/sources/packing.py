"""Small articles, and ways to pack them."""

import io
import tarfile
import zipfile

FUNDED = b"This work was supported by NIH grant R01GM123456."
PNG = b"\x89PNG\r\n\x1a\n" + bytes(64)


def jats(**ids):
    tags = "".join(f'<article-id pub-id-type="{kind}">{value}</article-id>' for kind, value in ids.items())
    front = f"<front><article-meta>{tags}</article-meta></front>"
    return (
        f"<article>{front}<body><p>Text.</p></body><back><ack><p>{FUNDED.decode()}</p></ack></back></article>".encode()
    )


def zipped(members, method=zipfile.ZIP_DEFLATED):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", method) as package:
        for name, content in members.items():
            package.writestr(name, content)
    return packed.getvalue()


def tarred(members):
    packed = io.BytesIO()
    with tarfile.open(fileobj=packed, mode="w") as package:
        for name, content in members.items():
            header = tarfile.TarInfo(name)
            if isinstance(content, str):
                header.type, header.linkname = tarfile.SYMTYPE, content
                package.addfile(header)
            else:
                header.size = len(content)
                package.addfile(header, io.BytesIO(content))
    return packed.getvalue()


def write(folder, files):
    for name, content in files.items():
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        (folder / name).write_bytes(content)
    return [folder / name for name in files]
