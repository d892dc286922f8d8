"""How much memory a workbook would take, found before the library asks for it all at once."""

import io
import zipfile

from regviz.data.tables.limits import check_bytes


def check_unpacked(data: bytes) -> None:
    if data.startswith(b"PK"):
        with zipfile.ZipFile(io.BytesIO(data)) as archive:
            check_bytes(sum(part.file_size for part in archive.infolist()), "The unpacked workbook")
