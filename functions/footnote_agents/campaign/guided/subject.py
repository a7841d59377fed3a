"""Asks who must act, what kind of body that is, and what they must do."""

import re
from collections.abc import Callable, Iterator, Sequence
from itertools import product
from typing import Literal, cast

from footnote.model.port import Message
from footnote.model.session import ModelSession
from footnote.schemas import Schema
from footnote.text.languages import language_of
from footnote.text.names import find_names
from footnote.text.proposals import is_request
from footnote.text.sentences import sentences
from footnote.text.words import terms
from footnote_agents.campaign.guided.phrases import phrases_for
from footnote_agents.campaign.problem import Domain, Wording

# A weak model knows a transit agency when it sees one, but not our word for its domain.
Kind = Literal[
    "government",
    "public transport",
    "company",
    "landlord",
    "school or university",
    "hospital",
    "employer",
    "nobody in particular",
]
_DOMAINS: dict[Kind, Domain] = {
    "government": "government",
    "public transport": "government",
    "company": "corporate",
    "landlord": "corporate",
    "school or university": "institutional",
    "hospital": "institutional",
    "employer": "labor",
    "nobody in particular": "advocacy",
}
_PROMPT = f"""\
Read the complaint. Answer in JSON, in its language: what is wrong, who can fix it, what they are, \
and the one thing that the writer wants them to do. They are one of: {", ".join(_DOMAINS)}."""
_CLAUSE = re.compile(r"[,;] | (?:and|so|or|because|for|to allow|until|while) ")
_WISH = re.compile(r"\b(?:wants?|needs?|should|must|ought|ask|demand|wish|would like|['’]d like)\b")
_TOO_FREE = "wish must have 3 to 8 words, and no number or name that the writer did not give"


class Complaint(Schema):
    wrong: str
    who: str
    they_are: Kind
    wish: str

    def wordings(self, said: Sequence[str]) -> Iterator[Wording]:
        """As it was written, and then with less, since a weak model cannot shorten on request."""
        given, parts = set(terms(" ".join(said))), sentences(said[0])
        wish = self.wish.strip(" .")
        wishes = [wish, *(wish[: gap.start()] for gap in reversed([*_CLAUSE.finditer(wish)]))]
        subjects = [
            ": ".join(filter(None, (who, wanted)))
            for who, wanted in product((self.who.strip(), ""), wishes)
            if " " in wanted
        ]
        if given.isdisjoint(terms(wish)):  # The model has lost the topic.
            subjects = [*(part.rstrip(".") for part in parts if _is_wish(part)), *subjects]
        issues = [*sentences(self.wrong)[:1], *parts[:1]]
        # It may open the letter, and a word of the model's own is often an invented cause.
        issues.sort(key=lambda issue: not given.issuperset(terms(issue)))
        for subject, issue in product(subjects, issues):
            yield Wording(
                subject_line=subject[:1].upper() + subject[1:],
                core_issue=re.sub(r"(?<=\w)[,;: ]*$", ".", issue),
                domain=_DOMAINS[self.they_are],
            )

    def questions(self, said: str) -> list[str]:
        """The model always fills its answer in. What it did not take from `said`, it guessed."""
        if language_of(said) not in ("en", "short"):
            return []
        given, parts = set(terms(said)), sentences(said)
        is_named = any(find_names(part) for part in parts)
        has_actor = self.they_are != "nobody in particular" and given & set(terms(self.who))
        lacks = {
            "Where is this happening?": not is_named,
            "Who is responsible for it?": not (is_named or has_actor),
            "What do you want them to do?": not any(map(_is_wish, parts)),
        }
        return [question for question, is_missing in lacks.items() if is_missing]


def _is_wish(sentence: str) -> bool:
    return bool(_WISH.search(sentence)) or is_request(sentence)


async def word_subject(
    model: ModelSession, said: Sequence[str], faults: Callable[[Wording], Sequence[str]]
) -> Wording:
    """`said` is the description, and then each piece of feedback."""

    def sound(complaint: Complaint) -> Wording | None:
        return next((one for one in complaint.wordings(said) if not faults(one)), None)

    messages = [
        message
        for example in phrases_for(said[0]).examples
        for message in (
            Message.user(example.complaint),
            Message.model(example.model_dump_json(include=set(Complaint.model_fields))),
        )
    ]
    answer = await model.instructed(_PROMPT).structured(
        Complaint,
        [*messages, Message.user("\n".join(said))],
        check=lambda complaint: [] if sound(complaint) else [_TOO_FREE],
    )
    questions = answer.questions("\n".join(said))
    return cast(Wording, sound(answer)).model_copy(update={"questions": questions})
