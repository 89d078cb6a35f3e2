"""This module recognises a Tacview file, plain or zipped, and reads its text in chunks."""

import io
import zipfile
import zlib
from collections.abc import Iterator
from pathlib import Path
from typing import IO

from ....arguments.recordings import HEAD_BYTES, is_acmi_text
from ....core.errors import InputError
from ....core.toml_files import NOT_UTF_8_MESSAGE

MAX_TEXT_BYTES = 500_000_000
SAVE_AGAIN = "Open it in Tacview and save it again as .zip.acmi or .txt.acmi."
SAVE_SHORTER = "Save a shorter part of it from Tacview."
_CHUNK_CHARS = 32_768  # A chunk of this size takes about 2 ms to parse.
_MAX_ZIP_ENTRIES = 100  # Only this many entries of a zip are searched.
_ERROR_BY_MAGIC_BYTES = {
    (b"7z\xbc\xaf",): "is a 7z archive, which Tally cannot unpack. Unpack it with 7-Zip, and open the file inside.",
    (b"Rar!", b"\x1f\x8b"): "is a RAR or gzip archive. Unpack it, and open the file inside.",
    (b"PK",): "is a zip that was never finished, as after a crash or a broken download. Fetch it again, or unpack "
    "what there is with 7-Zip and open that.",
    (b"\xff\xfe", b"\xfe\xff"): NOT_UTF_8_MESSAGE,
}


def read_chunks(source: Path | bytes, entry_names: list[str] | None = None) -> Iterator[tuple[str, float]]:
    """Yield each chunk of a recording's text, with the fraction of the whole that has been read so far.

    For a zip, `entry_names` is set to the names of the recordings in it. Only the first is read.
    """
    try:
        if isinstance(source, Path) and not source.is_file():
            raise InputError("there is no such file. Check the path.")
        with source.open("rb") if isinstance(source, Path) else io.BytesIO(source) as file:
            stream, size, names = _open_text_stream(file)
            if entry_names is not None:
                entry_names[:] = names
            if size > MAX_TEXT_BYTES:
                raise InputError(
                    f"holds {-(-size // 10**6):,} MB of text, over the limit of {MAX_TEXT_BYTES // 10**6} MB. "
                    f"{SAVE_SHORTER}"
                )
            stream.seek(0)
            with io.TextIOWrapper(stream, "utf-8-sig", "replace") as text:
                while chunk := text.read(_CHUNK_CHARS):
                    yield chunk, min(stream.tell() / size, 1)
    except InputError:
        raise
    except (zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError, ValueError, OverflowError):
        raise InputError("is a damaged zip. Fetch it again, or unpack what there is with 7-Zip.") from None
    except OSError as error:
        raise InputError(f"cannot be read: {error.strerror}.") from None


def _open_text_stream(file: IO[bytes]) -> tuple[IO[bytes], int, list[str]]:
    """Return the stream that holds the ACMI text, its length in bytes, and the names of a zip's recordings."""
    head = file.read(HEAD_BYTES)
    if is_acmi_text(head):
        return file, file.seek(0, io.SEEK_END), []
    if not zipfile.is_zipfile(file):
        raise InputError(_wrong_format_message(head))
    archive = zipfile.ZipFile(file)
    entries = archive.infolist()[:_MAX_ZIP_ENTRIES]
    # Python unpacks the other methods with no bound on memory.
    methods = zipfile.ZIP_STORED, zipfile.ZIP_DEFLATED
    readable = [entry for entry in entries if not entry.flag_bits & 1 and entry.compress_type in methods]
    if recordings := [entry for entry in readable if is_acmi_text(archive.open(entry).read(HEAD_BYTES))]:
        names = [each.filename for each in entries if each in recordings[1:] or _is_packed_recording(each, recordings)]
        return archive.open(recordings[0]), recordings[0].file_size, [recordings[0].filename, *names]
    if len(readable) < len(entries):
        raise InputError("is a zip with a password or an unusual compression. Unpack it, and open the file inside.")
    raise InputError("is a zip with no Tacview text in it. If it holds .acmi files, unpack it and open one of them.")


def _is_packed_recording(entry: zipfile.ZipInfo, recordings: list[zipfile.ZipInfo]) -> bool:
    """Return whether a zip's entry is named like a recording although it is not one of the plain `recordings`."""
    name = entry.filename.lower()
    return entry not in recordings and name.endswith(".acmi") and not name.startswith("__macosx/")


def _wrong_format_message(head: bytes) -> str:
    """Return the error message for a file that is not a recording, from its first bytes."""
    if not head.strip():
        return "is empty. Check that the simulator has finished writing it."
    causes = (cause for starts, cause in _ERROR_BY_MAGIC_BYTES.items() if head.startswith(starts))
    return next(causes, f"line 1: a Tacview recording starts with FileType=text/acmi/tacview. {SAVE_AGAIN}")
