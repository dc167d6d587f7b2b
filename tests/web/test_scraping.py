"""One Prometheus job for all tables."""

import pytest
import yaml

from tracker import InputError
from tracker.support.scraping import config_with, job_for


def test_tables_join_one_job_and_a_new_token_replaces_the_old(tmp_path):
    (path := tmp_path / "prometheus.yml").write_text("scrape_configs:\n- job_name: node\n")
    for table in ("a:1", "old", "A\n"), ("b:1", "other", "B\n"), ("a:1", "new", "A\n"):
        path.write_text(config_with(job_for(*table), path))

    node, job = yaml.safe_load(path.read_text())["scrape_configs"]

    assert node == {"job_name": "node"} and job["tls_config"]["ca"] == "A\nB\n"
    assert [each["labels"]["__param_token"] for each in job["static_configs"]] == ["other", "new"]


@pytest.mark.parametrize("text", ["[1]", "a: [", "scrape_configs: [1]", "[" * 5000])
def test_what_is_no_such_config_is_refused(tmp_path, text):
    (path := tmp_path / "prometheus.yml").write_text(text)

    with pytest.raises(InputError, match=r"prometheus\.yml"):
        config_with(job_for("a:1"), path)
