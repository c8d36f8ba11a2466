"""Pictures, turned upright and scaled to what vision models take."""

from base64 import b64encode
from io import BytesIO

from cortex_core.files.contents import Contents
from cortex_core.files.errors import UnreadableFile

LONGEST_SIDE = 2_048
MOST_PIXELS = 120_000_000
# Providers cap a whole request at a few megabytes, and it may hold several pictures.
MOST_BYTES = 900_000


def is_image(data: bytes) -> bool:
    webp = data.startswith(b"RIFF") and data[8:12] == b"WEBP"
    return webp or data.startswith((b"\x89PNG\r\n\x1a\n", b"\xff\xd8\xff"))


def read_image(data: bytes) -> Contents:
    from PIL import Image, ImageOps

    Image.MAX_IMAGE_PIXELS = None  # Checked below, with a message for people.
    try:
        opened = Image.open(BytesIO(data), formats=["JPEG", "PNG", "WEBP"])
        if opened.width * opened.height > MOST_PIXELS:
            raise UnreadableFile(f"It has more than {MOST_PIXELS // 10**6} megapixels. Shrink it.")
        opened.load()
        # EXIF can turn a picture, and can say where it was taken.
        if len(data) <= MOST_BYTES and max(opened.size) <= LONGEST_SIDE and not opened.getexif():
            return _contents(data, "jpeg" if opened.format == "MPO" else str(opened.format).lower())
        upright = ImageOps.exif_transpose(opened)
        if upright.mode == "I;16":  # Converting would clip its 16 bits, and leave it white.
            upright = upright.point(lambda value: value / 257)
        upright = upright.convert("RGBA")
    except (OSError, ValueError, SyntaxError):
        raise UnreadableFile("The picture is damaged. Save or download it again.") from None
    picture = Image.alpha_composite(Image.new("RGBA", upright.size, "white"), upright)
    side = LONGEST_SIDE
    while True:
        picture.thumbnail((side, side))
        picture.convert("RGB").save(scaled := BytesIO(), "JPEG", quality=85)
        if scaled.tell() <= MOST_BYTES:
            return _contents(scaled.getvalue(), "jpeg")
        side = side * 3 // 4


def _contents(data: bytes, kind: str) -> Contents:
    return Contents(image_url=f"data:image/{kind};base64,{b64encode(data).decode()}")
