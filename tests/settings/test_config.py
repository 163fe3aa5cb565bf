from mwe_components.settings import gather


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
    assert gather({"config": path}, "run") == {
        "config": path,
        "min_count": 3,
        "by_line": True,
        "seed": 4,
        "sheet": "a # b",
    }


def test_a_cluster_is_told_where_a_models_folder_is(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "mine").mkdir()
    options = {"model": "mine", "encoder": "owner/name", "scheduler": "tcp://127.0.0.1:1"}
    assert gather(options, "run") == options | {"model": tmp_path / "mine"}
