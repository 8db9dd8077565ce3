"""The works that this report cites, and no others."""

from pcarank.messages import say
from pcarank.report.document import Bibliography
from pcarank.report.draft import Draft


def add_references(draft: Draft) -> None:
    draft.heading("references")
    works = [say(f"report_works.{work}", draft.lang) for work in draft.writer.cited]
    draft.blocks.append(Bibliography(works))
