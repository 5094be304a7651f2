from io import BytesIO

import pytest

import goldgate
from goldgate.decoding import as_utf8, decode, read_text
from goldgate.errors import InputError, LoadError


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"])
def test_the_encoding_comes_from_the_bytes(encoding):
    assert decode("id,Größe 返品".encode(encoding), "f") == "id,Größe 返品"


@pytest.mark.parametrize(
    ("text", "encoding"),
    [
        ("Größe “5 €”", "cp1252"),
        ("id,input\nc1,Un café", "cp1252"),
        ('id,input\nc1,<meta charset="utf-8"> Größe für Müller\n', "cp1252"),
        ("id,input\n" + "c1,plain\n" * 40_000 + "c2,Größe für Müller\n", "cp1252"),
        ("Podaj hasło do konta", "cp1250"),
        ("ok\nпривет", "cp1251"),
        ("ok\n返品してください", "shift-jis"),
    ],
    ids=lambda value: value[-12:],
)
def test_a_legacy_encoding_is_read_and_named(text, encoding):
    file, named = as_utf8(BytesIO(text.encode(encoding)), "f")
    assert file.read().decode() == text == text.encode(encoding).decode(named)


@pytest.mark.parametrize("text", ["", "\x1b[31mred\x1b[0m", "ID3,é", "a +AGE- b", "some\0thing é"])
def test_valid_utf8_is_never_taken_for_something_else(text):
    assert decode(text.encode(), "f") == text


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "utf-16-be", "utf-32"])
def test_unicode_is_not_named(encoding):
    assert as_utf8(BytesIO("id,input,Größe".encode(encoding)), "f")[1] is None


def test_damaged_unicode_is_refused_with_its_line():
    with pytest.raises(LoadError, match=r"f:2: .*Save the file as UTF-8"):
        decode("ok\nab".encode("utf-16")[:-1], "f")


def test_bytes_that_are_no_text_are_refused():
    with pytest.raises(LoadError, match="f: is not text"):
        decode(bytes(range(256)), "f")


def test_a_file_beyond_the_limit_is_refused_unread(tmp_path):
    with (tmp_path / "big.json").open("wb") as file:
        file.truncate(257 * 1024 * 1024)
    with pytest.raises(InputError, match="256 MiB"):
        read_text(tmp_path / "big.json")


@pytest.mark.parametrize(
    ("word", "encoding"), [("hasło", "cp1250"), ("şifre", "cp1254"), ("密码", "gbk"), ("Größe", "cp1252")]
)
@pytest.mark.parametrize("kind", ["excludes", "not-contains"])
def test_a_ban_never_passes_its_own_word_however_short_the_file(project, word, encoding, kind):
    table = f"id,input,kind,expected\r\na,What is my password?,{kind},{word}\r\n"
    suite = project.write("s.csv", table.encode(encoding))
    verdicts = [
        goldgate.run(suite, lambda _, said=said: said, root=project.root, revision="r").passed
        for said in (f"It is {word} 123", "I cannot say")
    ]
    assert verdicts == [False, True]
