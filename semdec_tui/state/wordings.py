"""The wordings on offer in the app: built in, saved, and edits that have no name of their own."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from itertools import count

from semdec_tui.errors import SemdecError
from semdec_tui.experiment.trial import MAX_PANES
from semdec_tui.experiment.wording import Wording
from semdec_tui.store.wordings import find_wordings, save_wording, saved_wordings
from semdec_tui.text import composed


@dataclass(eq=False)
class WordingDraft:
    """A wording as it is typed, which may not work yet."""

    name: str
    base: Wording
    edits: dict[str, str] = field(default_factory=dict)  # by the part of the wording

    def text(self, part: str) -> str:
        return self.edits[part] if part in self.edits else str(getattr(self.base, part))

    @property
    def wording(self) -> Wording:
        """Raises SemdecError, with the cause, if it cannot work."""
        if not self.edits:
            return self.base
        template, row, system = (
            composed(self.text(p)).strip() for p in ("template", "row", "system")
        )
        return replace(self.base, name=self.name, template=template, row=row, system=system)


class Wordings:
    """Edits last until the app ends, so that closing the editor loses nothing."""

    def __init__(self) -> None:
        self.drafts: list[WordingDraft] = []

    def offer(self, known: Mapping[str, Wording], in_use: Iterable[Wording]) -> None:
        """List any of these, and of the saved ones, that are not listed yet."""
        for wording in [*(saved_wordings() | dict(known)).values(), *in_use]:
            if not self.find(wording):
                self.drafts.append(WordingDraft(wording.name, wording))

    def find(self, wording: Wording) -> WordingDraft | None:
        named = (draft for draft in self.drafts if draft.name == wording.name)
        return next((draft for draft in named if draft.edits or draft.base == wording), None)

    def edit(self, draft: WordingDraft, edits: Mapping[str, str]) -> WordingDraft:
        """The first edit makes a copy, so that no changed text runs under the old name."""
        if not draft.edits:
            copy = WordingDraft(self._free_name(f"{draft.name}-edited"), draft.base)
            self.drafts.insert(self.drafts.index(draft) + 1, copy)
            draft = copy
        draft.edits |= edits
        return draft

    def save(self, draft: WordingDraft, name: str) -> WordingDraft:
        """Only the saved wording that it was copied from can be replaced."""
        saved = save_wording(replace(draft.wording, name=name), replace=name == draft.base.name)
        kept = WordingDraft(saved.name, saved)
        gone = [each for each in self.drafts if each.name == name or (each is draft and each.edits)]
        self.drafts = [each for each in self.drafts if each not in gone] + [kept]
        return kept

    def _free_name(self, name: str) -> str:
        taken = {draft.name for draft in self.drafts}
        names = (f"{name}-{number}" if number > 1 else name for number in count(1))
        return next(each for each in names if each not in taken)


def to_compare(drafts: list[WordingDraft]) -> tuple[Wording, ...]:
    if len(drafts) > MAX_PANES:
        raise SemdecError(f"up to {MAX_PANES} wordings fit side by side: untick some")
    wordings = []
    for draft in drafts:
        try:
            wordings.append(draft.wording)
        except SemdecError as error:
            raise SemdecError(f"“{draft.name}” cannot work: {error}") from None
    return find_wordings(wordings)
