"""A page saved again in the forms that people have."""

import io
import struct
import subprocess
from collections.abc import Callable
from pathlib import Path

from PIL import Image, ImageOps
from PIL.Image import Image as Page

TURN_LEFT = Image.Transpose.ROTATE_90


def encoded(page: Page, kind: str, **options: object) -> bytes:
    out = io.BytesIO()
    page.save(out, kind, **options)
    return out.getvalue()


def at_dpi(page: Page, dpi: int) -> Page:
    return page.resize((page.width * dpi // 300, page.height * dpi // 300), Image.Resampling.BICUBIC)


def bilevel(page: Page) -> Page:
    return page.point(lambda grey: 255 * (grey >= 128)).convert("1")


def pdf_of(images: list[tuple[Page, str, bytes]], turn: int = 0, dpi: int = 300) -> bytes:
    """A page for each image, which comes with its filter and its data."""
    kids = " ".join(f"{3 + 3 * i} 0 R" for i in range(len(images)))
    objects = [b"<</Type/Catalog/Pages 2 0 R>>", f"<</Type/Pages/Kids[{kids}]/Count {len(images)}>>".encode()]
    for page, kind, data in images:
        width, height, at = page.width * 72 / dpi, page.height * 72 / dpi, len(objects) + 1
        draw = f"{width} 0 0 {height} 0 0 cm /I Do"
        image = f"/Width {page.width}/Height {page.height}/BitsPerComponent {1 if page.mode == '1' else 8}"
        objects += [
            f"<</Type/Page/Parent 2 0 R/MediaBox[0 0 {width} {height}]/Rotate {turn}/Contents {at + 1} 0 R"
            f"/Resources<</XObject<</I {at + 2} 0 R>>>>>>".encode(),
            f"<</Length {len(draw)}>>stream\n{draw}\nendstream".encode(),
            f"<</Subtype/Image{image}/ColorSpace/DeviceGray/Filter/{kind}/Length {len(data)}>>stream\n".encode()
            + data
            + b"\nendstream",
        ]
    pdf, table = bytearray(b"%PDF-1.5\n"), f"xref\n0 {len(objects) + 1}\n0000000000 65535 f \n"
    for number, body in enumerate(objects, 1):
        table += f"{len(pdf):010} 00000 n \n"
        pdf += b"%d 0 obj\n%s\nendobj\n" % (number, body)
    return bytes(pdf) + f"{table}trailer<</Size {len(objects) + 1}/Root 1 0 R>>\nstartxref\n{len(pdf)}\n%%EOF".encode()


def jbig2(page: Page) -> tuple[Page, str, bytes]:
    """One generic region, coded as a G4 fax."""
    tiff = encoded(bilevel(ImageOps.invert(page)), "TIFF", compression="group4", strip_size=1 << 30)
    tags = Image.open(io.BytesIO(tiff)).getexif()
    fax = tiff[tags[273] : tags[273] + tags[279]]
    size = struct.pack(">IIII", page.width, page.height, 0, 0)
    segments = ((48, size + bytes(3)), (38, size + b"\0\1" + fax))
    data = b"".join(struct.pack(">IBBBI", i, kind, 0, 1, len(body)) + body for i, (kind, body) in enumerate(segments))
    return bilevel(page), "JBIG2Decode", data


def jpeg(page: Page) -> tuple[Page, str, bytes]:
    return page, "DCTDecode", encoded(page, "JPEG", quality=80)


def jpeg2000(page: Page) -> tuple[Page, str, bytes]:
    return page, "JPXDecode", encoded(page, "JPEG2000", irreversible=True, quality_layers=[20])


def through_vips(page: Page, target: str) -> bytes:
    command = ["vips", "copy", "stdin", target]
    return subprocess.run(command, input=encoded(page, "PPM"), capture_output=True, check=True).stdout


def with_orientation(page: Page) -> bytes:
    tags = Image.Exif()
    tags[274] = 6
    return encoded(page.transpose(TURN_LEFT), "JPEG", quality=85, exif=tags)


def png(page: Page) -> bytes:
    return encoded(page, "PNG", compress_level=1)


def fax_after_cover(page: Page) -> bytes:
    cover = Image.new("1", page.size, 1)
    return encoded(cover, "TIFF", compression="group4", save_all=True, append_images=[bilevel(page)])


def spread(page: Page) -> bytes:
    """The page twice, a little askew, with the shadow of a fold between."""
    fold = page.width // 40
    both = Image.new("L", (2 * page.width + fold, page.height), 70)
    both.paste(page)
    both.paste(page.rotate(0.4, Image.Resampling.BILINEAR, fillcolor=255), (page.width + fold, 0))
    return png(both)


FORMS: dict[str, Callable[[Page], bytes]] = {
    "JPEG": lambda page: encoded(page, "JPEG", quality=75),
    "JPEG, turned by EXIF": with_orientation,
    "JPEG, CMYK": lambda page: encoded(page.convert("CMYK"), "JPEG", quality=85),
    "TIFF, G4, after a blank page": fax_after_cover,
    "WebP": lambda page: encoded(page, "WEBP", quality=75, method=0),
    "HEIC": lambda page: through_vips(page, ".heic[Q=50,effort=0,bitdepth=8]"),
    "PNG, 16 bits": lambda page: png(page.convert("I").point(lambda grey: grey * 257).convert("I;16")),
    "PNG, transparent": lambda page: png(Image.merge("LA", (Image.new("L", page.size), ImageOps.invert(page)))),
    "PDF, JBIG2": lambda page: pdf_of([jbig2(page)]),
    "PDF, JPEG 2000": lambda page: pdf_of([jpeg2000(page)]),
    "PDF, rotated": lambda page: pdf_of([jpeg(page.transpose(TURN_LEFT))], turn=90),
    "PDF, said to be 72 dpi": lambda page: pdf_of([jpeg(page)], dpi=72),
    "Upside down": lambda page: png(page.transpose(Image.Transpose.ROTATE_180)),
    "On its side": lambda page: png(page.transpose(TURN_LEFT)),
    "Negative": lambda page: png(ImageOps.invert(page)),
    "Two-page spread": spread,
    "100 dpi": lambda page: png(at_dpi(page, 100)),
    "150 dpi": lambda page: png(at_dpi(page, 150)),
    "200 dpi": lambda page: png(at_dpi(page, 200)),
    "600 dpi": lambda page: encoded(at_dpi(page, 600), "JPEG"),
    "1200 dpi": lambda page: encoded(at_dpi(page, 1200), "JPEG"),
}


def load(path: Path) -> Page:
    return Image.open(path).convert("L")
