"""The libraries and data that a compiled program names, found by reading it."""

import mmap
import os
import re
from functools import lru_cache

_ENDING = re.compile(rb"\.(?:so[.\d]*|dll|dylib|nnue|nn|onnx|bin|dat|db|ini|cfg|conf|json|txt)\0")
_PATH = re.compile(rb"[\w.+/\\-]+\Z")
_OWN_FOLDER = re.compile(rb"\$\{?ORIGIN\}?/([\w.+/-]+)")
_LONGEST_PATH, _MOST_NAMES = 250, 500


def is_compiled(head: bytes) -> bool:
    return head.startswith((b"\x7fELF", b"MZ", b"\xcf\xfa\xed\xfe", b"\xca\xfe\xba\xbe"))


def named_files(path: str) -> list[str]:
    """Most are relative. Each is also given under the folders where its libraries are sought."""
    status = os.stat(path)
    return _named_files(path, status.st_size, status.st_mtime_ns, status.st_ctime_ns)


@lru_cache(256)
def _named_files(path: str, *stamp: int) -> list[str]:
    with open(path, "rb") as file, mmap.mmap(file.fileno(), 0, access=mmap.ACCESS_READ) as content:
        ends = [found.end() - 1 for found in _ENDING.finditer(content)][:_MOST_NAMES]
        texts = (_PATH.search(content[max(0, end - _LONGEST_PATH) : end]) for end in ends)
        names = dict.fromkeys(text[0].decode() for text in texts if text)
        folders = ["", *(folder.decode() for folder in _OWN_FOLDER.findall(content))]
    return [os.path.join(folder, name) for folder in folders for name in names]
