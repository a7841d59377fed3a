"""Whose is a thing that has one of set-up's names: ours, adopted, or the operator's.

Set-up makes only what is absent, and changes what it finds. So it looks first, and goes on only
once all that it will use has a mark. Teardown names what it leaves from the same listings.
"""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace

from footnote_agents.deploy import discovery, images, marks
from footnote_agents.deploy.functions import GEMINI_KEY, MAIL_KEY, OPTIONAL_SECRETS, secret_id
from footnote_agents.deploy.marks import ADOPTED, ANY, EARLIER, KEY, MARK, NAME
from footnote_agents.deploy.script import in_words
from footnote_agents.deploy.steps import FOUND, Arguments, Listed, Rows, Sections, Step, columns
from footnote_agents.deploy.target import (
    DEAD_LETTERS,
    HELPERS,
    LABEL,
    TICK_JOB,
    Target,
    topic,
)

_OURS, _USED = f"{KEY}={MARK}", f"{ADOPTED}={MARK}"
_LABELLED = (NAME, f"labels.{KEY}", f"labels.{ADOPTED}")
_INHERITED = "An earlier release set this region up, so what it made gets set-up's mark."
DATABASE = Rows(("firestore", "databases", "list", columns(NAME)), "[(]default[)]")


@dataclass(frozen=True)
class _Kind:
    noun: str
    group: Arguments
    names: tuple[str, ...]
    """All that set-up may use, whatever deploy.toml says."""
    change: str
    """What set-up would do to one."""
    flags: Arguments = ()
    fields: tuple[str, ...] = _LABELLED
    """The name, and then the marks."""

    def unmarked(self, names: Iterable[str]) -> Rows:
        listing = (*self.group, "list", *self.flags, columns(*self.fields))
        pattern = f"({'|'.join(names)})( .*)?"
        return Rows(listing, pattern, but=f"{ANY} ({_OURS}|{MARK}|.* {MARK}|.*{_USED})")

    def labelling(self, labels: str) -> Arguments:
        return (*self.group, "update", "${NAME}", *self.flags, f"--update-labels={labels}")

    def used_in(self, sections: Sections) -> list[str]:
        sought = (step.unless for steps in sections.values() for step in steps)
        listing = (*self.group, "list")
        return [
            one.name
            for one in sought
            if isinstance(one, Listed)
            and one.listing[: len(listing)] == listing
            and one.name in self.names
        ]


class Ownership:
    def __init__(self, target: Target) -> None:
        self._target, here = target, (f"--location={target.region}",)
        pushed = [one.name for one in target.declared if one.takes_pushes]
        self._labels = {topic(name): f"{_OURS},{LABEL}={name}" for name in pushed}
        self._labels[DEAD_LETTERS] = _OURS
        accounts = {*HELPERS, *(one.account for one in target.declared)}
        self._accounts = _Kind(
            "service account",
            ("iam", "service-accounts"),
            tuple(map(target.email, sorted(accounts))),
            "give it roles, which for footnote-deploy include administering Cloud Run",
            fields=("email", "description"),
        )
        self._secrets = _Kind(
            "secret",
            ("secrets",),
            tuple(map(secret_id, (GEMINI_KEY, MAIL_KEY, *OPTIONAL_SECRETS))),
            "let the functions read it, and give it a value if it has none",
        )
        self._topics = _Kind(
            "topic",
            ("pubsub", "topics"),
            tuple(self._labels),
            "have Footnote take its messages, or publish to it",
        )
        self._subscriptions = _Kind(
            "subscription",
            ("pubsub", "subscriptions"),
            tuple(self._labels),
            "have Footnote take its messages",
        )
        self._jobs = _Kind(
            "scheduler job",
            ("scheduler", "jobs"),
            (TICK_JOB,),
            "overwrite it, and teardown would delete it",
            here,
            (NAME, "description"),
        )
        self._repositories = _Kind(
            "image repository",
            images.GROUP,
            (images.REPOSITORY,),
            "have its images DELETED after 7 days, except the newest 5 of each",
            here,
        )
        self._kinds = (
            *(self._accounts, self._secrets, self._topics, self._subscriptions),
            *(self._jobs, self._repositories),
        )

    def survey_steps(self, sections: Sections, *, adopt: bool) -> Iterator[Step]:
        """Names what `sections` would change and has no mark, and stops unless told to adopt it."""
        yield Step(
            each=replace(self._secrets.unmarked([marks.RECORD]), strict=True),
            refusal="The project has a secret ${NAME} that set-up did not make, and set-up keeps "
            "its notes under that name. Move it, or use another project.",
        )
        yield Step(each=replace(self._evidence(), strict=True), sets=EARLIER)
        for kind in self._kinds:
            if names := kind.used_in(sections):
                says = f"The {kind.noun} ${{NAME}} is not set-up's. Set-up would {kind.change}."
                rows = replace(kind.unmarked(names), strict=True)
                yield Step(each=rows, says=says, barring=EARLIER)
        collections = ", ".join(one.name for one in discovery.collections())
        yield Step(
            each=replace(DATABASE, strict=True),
            unless=_database_note(),
            barring=EARLIER,
            says="The database ${NAME} is not set-up's. Set-up would let the functions use "
            "all of it, stop indexing `data` and `expire_at`, and have documents DELETED at their "
            f"`expire_at`, in collections with these names: {collections}.",
        )
        if not adopt:
            yield Step(
                given=FOUND,
                question="Let set-up use and change these?",
                refusal="Set-up has enabled APIs, and changed nothing else. Use another project, "
                "or add --adopt to let it use and change what is named above.",
            )

    def marking_steps(self, sections: Sections) -> Iterator[Step]:
        """What an earlier release made becomes ours, and whatever else was found is adopted."""
        yield Step(each=self._evidence(), given=EARLIER, says=_INHERITED)  # Sets `FOUND` too.
        yield from self._inheriting()
        note = marks.noting("adopted", "database")
        yield Step(note, unless=_database_note(), each=DATABASE, given=FOUND)
        for kind in self._kinds:
            if kind is self._repositories:  # Last, since its mark ends the evidence.
                others = images.packages(self._target, ".+", but=self._function_names())
                own = kind.labelling(_OURS)
                yield Step(own, unless=others, each=self._evidence(), given=EARLIER)
            if names := kind.used_in(sections):
                yield Step(self._adopting(kind), each=kind.unmarked(names), given=FOUND)

    def leftover_steps(self) -> Iterator[Step]:
        """After a teardown: what has one of set-up's names, and is still there."""
        for kind in self._kinds:
            rows = replace(kind.unmarked(kind.names), but=f"{ANY} ({_OURS}|{MARK})")
            says = f"The {kind.noun} ${{NAME}}, which has no mark of being made by set-up."
            yield Step(each=rows, says=says)
        target = self._target
        members = f"serviceAccount:({'|'.join(self._accounts.names)})"
        removal = in_words(target.project, role_removal(target))
        says = f"The role ${{DETAIL}} of ${{NAME}}. If set-up gave it, take it back:\n  {removal}"
        yield Step(each=grants(target, members), says=says)
        yield Step(
            each=DATABASE,
            says="The database, with any TTL policies and index exemptions that set-up gave it, so "
            "documents go on expiring. `gcloud firestore fields ttls list` shows where.",
        )
        yield Step(
            each=self._evidence(),
            says="An earlier release set this region up, and marked nothing. To remove what it "
            f"made, run `footnote deploy setup {target.place} --apply`, and then teardown again.",
        )

    def _evidence(self) -> Rows:
        """Every release's set-up ends by labelling the repository. Only a later one marks it."""
        fields = columns(*_LABELLED, "labels.setup")
        listing = (*images.GROUP, "list", *self._repositories.flags, fields)
        return Rows(listing, f"{images.REPOSITORY} +[0-9a-f]{{16}}")

    def _inheriting(self) -> Iterator[Step]:
        """That set-up gave no description or display name, so what has one is the operator's."""

        def marking(kind: _Kind, names: Iterable[str], command: Arguments) -> Step:
            bare = replace(kind.unmarked(names), pattern=f"({'|'.join(names)})")
            return Step(command, each=bare, given=EARLIER)

        accounts = replace(self._accounts, fields=(*self._accounts.fields, "displayName"))
        yield marking(accounts, accounts.names, self._describing(accounts, _OURS))
        yield marking(self._secrets, self._secrets.names, self._secrets.labelling(_OURS))
        for kind in (self._topics, self._subscriptions):
            for name, labels in self._labels.items():
                yield marking(kind, [name], kind.labelling(labels))
        yield marking(self._jobs, self._jobs.names, self._adopting(self._jobs))

    def _adopting(self, kind: _Kind) -> Arguments:
        if kind is self._jobs:  # Nothing of the operator's is left in it.
            return self._describing(kind, _OURS, "http")
        if kind is self._accounts:
            return self._describing(kind, f"${{DETAIL}} {_USED}")
        return kind.labelling(_USED)

    def _describing(self, kind: _Kind, text: str, *words: str) -> Arguments:
        return (*kind.group, "update", *words, "${NAME}", *kind.flags, f"--description={text}")

    def _function_names(self) -> str:
        return "|".join(one.name for one in self._target.declared)


def grants(target: Target, members: str) -> Rows:
    policy = ("projects", "get-iam-policy", target.project, "--flatten=bindings[].members")
    return Rows((*policy, columns("bindings.members", "bindings.role")), f"{members} {ANY}")


def role_removal(target: Target) -> Arguments:
    """For a row of `grants`."""
    removal = ("projects", "remove-iam-policy-binding", target.project)
    return (*removal, "--member=${NAME}", "--role=${DETAIL}", "--all")


def _database_note() -> Rows:
    fields = columns(NAME, "labels.database", "labels.adopted")
    return Rows(("secrets", "list", fields), f"{marks.RECORD} .+")
