"""One Prometheus job for any number of tables. Each has its own token and its own certificate."""

from pathlib import Path
from typing import Any

import yaml

from tracker.errors import InputError
from tracker.support.files import read_text, within_reason
from tracker.support.places import NAME

Job = dict[str, Any]


def job_for(address: str, token: str | None = None, certificate: str | None = None) -> Job:
    """A job has one header for all its targets, so the token goes in the query."""
    if not token:
        return {"job_name": NAME, "static_configs": [{"targets": [address]}]}
    target = {"targets": [address], "labels": {"__param_token": token}}
    tls = {"server_name": NAME, "ca": certificate}
    return {"job_name": NAME, "scheme": "https", "static_configs": [target], "tls_config": tls}


def config_with(job: Job, path: Path | None = None) -> str:
    """Return the config in this file, if there is one, with this table in twintouch's job."""
    try:
        with within_reason(path or Path(), "Prometheus config"):
            config = (yaml.safe_load(read_text(path, "Prometheus config", 1_000_000)) if path else None) or {}
        jobs = config["scrape_configs"] = config.get("scrape_configs") or []
        if ours := next((each for each in jobs if each["job_name"] == NAME), None):
            _join(ours, job)
        else:
            jobs.append(job)
    except (yaml.YAMLError, AttributeError, KeyError, TypeError) as error:
        raise InputError(
            f"{path} is no config of Prometheus with a job that `link --monitor` printed."
        ) from error
    return yaml.safe_dump(config, sort_keys=False)


def _join(ours: Job, job: Job) -> None:
    if ours.get("scheme") != job.get("scheme"):
        raise InputError("One job cannot mix tables on loopback with tables on the network.")
    (new,) = job["static_configs"]
    ours["static_configs"] = [
        *(each for each in ours["static_configs"] if each["targets"] != new["targets"]),
        new,
    ]
    if "tls_config" in job and (certificate := job["tls_config"]["ca"]) not in ours["tls_config"]["ca"]:
        ours["tls_config"]["ca"] += certificate
