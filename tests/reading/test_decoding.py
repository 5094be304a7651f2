import pytest

from goldgate.decoding import decode, read_text
from goldgate.errors import InputError, LoadError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_the_encoding_comes_from_the_bytes(encoding):
    assert decode("id,Größe 返品".encode(encoding), "f") == "id,Größe 返品"


def test_windows_1252_is_read():
    assert decode("Größe “5 €”".encode("cp1252"), "f") == "Größe “5 €”"


@pytest.mark.parametrize(
    "data",
    [
        b"ok\nbad \x81",
        b"ok\nbad \xff\xfe",
        "Größe\n".encode() + "Größe".encode("cp1252"),
        "ok\nпривет".encode("cp1251"),
        "ok\n返品してください".encode("shift-jis"),
        "ok\nab".encode("utf-16")[:-1],
    ],
)
def test_bytes_that_would_be_garbled_are_refused_with_their_line(data):
    with pytest.raises(LoadError, match=r"f:2: .*Save the file as UTF-8"):
        decode(data, "f")


def test_a_file_beyond_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(257 * 1024 * 1024)
    with pytest.raises(InputError, match="256 MiB"):
        read_text(tmp_path / "big.json")
