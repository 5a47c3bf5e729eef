import pytest

from gitproj import paths


@pytest.mark.parametrize(
    ("root", "path", "expected"),
    [
        (r"C:\Code\shop", r"c:/code/SHOP/a.py", True),
        (r"C:\Code\shop", r"\\?\C:\Code\shop\a.py", True),
        (r"\\server\share\shop", r"\\?\UNC\server\share\shop", True),
        ("C:\\", r"C:\a.py", True),
        (r"C:\Code\shop", r"C:\Code\shop2\a.py", False),
        (r"C:\Code\shop", r"C:\Code\shop\..\a.py", False),
        (r"C:\Code\shop", r"D:\Code\shop\a.py", False),
    ],
)
def test_windows_spellings(root, path, expected):
    assert paths.contains(root, path, windows=True) is expected


def test_inside_gives_slashes_and_nothing_for_elsewhere(work):
    root = str(work / "shop")
    assert paths.inside(root, str(work / "shop/src/a.py")) == "src/a.py"
    assert paths.inside(root, "../a.py", str(work / "shop/src")) == "a.py"
    assert paths.inside(root, "../shop2/a.py") is None
