"""Shows the service's own checks. If it does not answer, checks what a start would need."""

from pathlib import Path

from notegrove.cli.terminal import plain, print_json
from notegrove.client import Client
from notegrove.config.schema_file import load_schema
from notegrove.config.settings import load_settings
from notegrove.contract.diagnostics import Check, Diagnostics
from notegrove.contract.errors import NotegroveError, StartupError


def run_doctor(namespace: str, config: Path | None, as_json: bool) -> bool:
    """Returns whether every check passed."""
    try:
        with Client(namespace=namespace, retries=0) as client:
            report = client.diagnostics()
    except NotegroveError as error:
        checks = [Check(name="Service", passed=False, message=str(error)), _settings(config)]
        advice = "Mend what failed above and start `notegrove serve`, which names any further cause."
        report = Diagnostics(status="failing", checks=checks, recommendations=[advice])
    if as_json:
        print_json(report.model_dump(mode="json"))
    else:
        for check in report.checks:
            print(f"{'ok    ' if check.passed else 'FAILED'}  {check.name:<9} {plain(check.message)}")
        for advice in report.recommendations:
            print(f"\n{plain(advice)}")
    return report.status == "ok"


def _settings(config: Path | None) -> Check:
    try:
        load_schema(load_settings(config).schema_file)
    except StartupError as error:
        return Check(name="Settings", passed=False, message=str(error))
    return Check(name="Settings", passed=True, message="the settings and the schema can be read")
