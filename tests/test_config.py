from mwe_components.settings import GROUPS, gather


def test_a_config_as_people_type_it(tmp_path):
    path = tmp_path / "my.cfg"
    lines = [
        "MIN-COUNT = 3  # checked",
        "by_line = TRUE",
        'seed = "4"',
        "lang =",
        'sheet = "a # b"',
    ]
    path.write_text("\r\n".join(["[mwe]", *lines]), "utf-8-sig")
    assert gather({"config": path}, *GROUPS) == {
        "config": path,
        "min_count": 3,
        "by_line": True,
        "seed": 4,
        "sheet": "a # b",
    }
