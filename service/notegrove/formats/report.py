"""Accounts for everything that an import meets."""

from collections.abc import Callable

from pydantic import Field

from notegrove.contract.notes import WriteResult
from notegrove.contract.sources import ImportedFile, ImportProblem, ImportReport
from notegrove.formats.decoding import printable
from notegrove.formats.jsonl import Skipped
from notegrove.formats.sources import LeftOut

# A report lists only the first problems, so that memory stays flat.
LISTED_PROBLEMS = 1_000


class Report(ImportReport):
    on_problem: Callable[[str], None] | None = Field(None, exclude=True)

    @property
    def failures(self) -> int:
        return self.refused + self.skipped

    def skip_file(self, file: Skipped) -> None:
        self.skip(file)
        status = "left out" if isinstance(file, LeftOut) else "skipped"
        self.files.append(
            ImportedFile(file=printable(file.where), status=status, reason=printable(file.reason))
        )

    def skip(self, line: Skipped) -> None:
        on_purpose = isinstance(line, LeftOut)
        self.left_out += on_purpose
        self.skipped += not on_purpose
        self._problem(line.where, "left out" if on_purpose else "skipped", line.reason)

    def count(self, namespace: str, where: str, result: WriteResult) -> None:
        if result.status == "stored":
            self.stored += 1
            self.stored_by_namespace[namespace] = self.stored_by_namespace.get(namespace, 0) + 1
        self.duplicate += result.status == "duplicate"
        self.refused += result.status == "refused"
        self.rejected_relations += len(result.rejected_relations)
        self.warnings += len(result.warnings)
        self.masked_secrets += result.masked_secrets
        if result.error:
            self._problem(where, "refused", result.error.message)
        for rejected in result.rejected_relations:
            fact = rejected.relation
            self._problem(
                where, "rejected relation", f"{fact.source} {fact.type} {fact.target}: {rejected.reason}"
            )
        for warning in result.warnings:
            self._problem(where, "warning", warning)

    def summary(self) -> str:
        counts = f"{self.stored} stored, {self.duplicate} duplicate, {self.refused} refused, {self.skipped} skipped"
        extras = {
            "updated": self.updated,
            "left out": self.left_out,
            "rejected relations": self.rejected_relations,
            "warnings": self.warnings,
            "masked secrets": self.masked_secrets,
            "unchanged sources": self.sources_unchanged,
        }
        return counts + "".join(f"; {name}: {count}" for name, count in extras.items() if count)

    def _problem(self, where: str, kind: str, reason: str) -> None:
        where, reason = printable(where), printable(reason)
        if self.on_problem:
            self.on_problem(f"{where}: {kind}: {reason}")
        if len(self.problems) < LISTED_PROBLEMS:
            self.problems.append(ImportProblem(where=where, kind=kind, reason=reason))
