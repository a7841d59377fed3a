"""What the project holds now, where it differs from what the operator would take for granted."""

import re
from collections.abc import Sequence

from footnote.errors import Code, FootnoteError
from footnote_agents.deploy import images, marks, ownership
from footnote_agents.deploy.functions import Function
from footnote_agents.deploy.gcloud import GcloudFailed, gcloud, listed_rows
from footnote_agents.deploy.setup import WEB_ROLE, current_mark
from footnote_agents.deploy.steps import columns
from footnote_agents.deploy.target import CHECKER, LABEL, Target

# Cloud Build lets some projects build only in these.
_BUILD_REGIONS = (
    *("asia-east1", "australia-southeast1", "europe-west1"),
    *("southamerica-east1", "us-central1", "us-west2"),
)


def region_warning(target: Target) -> str:
    if target.region in _BUILD_REGIONS:
        return ""
    return (
        f"Some projects, new ones above all, may not build in {target.region}, and set-up fixes "
        "Firestore's location there for good. Look at Cloud Build's quota for that region first, "
        f"or choose from: {', '.join(_BUILD_REGIONS)}."
    )


def has_database(target: Target) -> bool:
    return "(default)" in listed_rows(target.project, ownership.DATABASE.listing)


def require_set_up(target: Target) -> None:
    """Else a new agent has no topic and a new collection no expiry, and the build would pass."""
    try:
        found = gcloud(target.project, images.mark_query(target))
    except GcloudFailed as failure:
        if not re.search("NOT_FOUND|SERVICE_DISABLED", failure.stderr):
            raise
        found = ""
    if found != current_mark(target):
        why = "is older than deploy.toml or the code" if found else "has not finished there"
        raise FootnoteError(
            Code.INVALID_REQUEST,
            f"Set-up {why}. Run `footnote deploy setup {target.place} --apply` first.",
        )


def release_notes(target: Target, chosen: Sequence[Function]) -> list[str]:
    """What a release will delete or leave. It is refused if it would replace another service."""
    owners = _service_owners(target)
    notes = []
    for function in target.functions:
        service, other = target.service(function), target.other_service(function)
        if function in chosen and owners.get(service, function.name) != function.name:
            raise FootnoteError(
                Code.CONFLICT,
                f"The project has a service {service} that Footnote did not make, and a release "
                "would replace it. Use another region or project, or leave it out with --only.",
            )
        if owners.get(other) == function.name:
            state = "private" if target.is_public(function) else "PUBLIC"
            fate = "will be deleted" if function in chosen else f"stays {state} until its release"
            notes.append(f"The service {other} {fate}: deploy.toml now asks for {service}.")
    if len(chosen) < len(target.functions):
        notes.append(
            "The others keep their code, limits and callers. So do the agents that run inside "
            "them: web and the pipelines hold their own copies."
        )
    return notes + dropped_notes(target)


def dropped_notes(target: Target) -> list[str]:
    """What is left of functions that deploy.toml no longer lists, or that have no agent now."""
    left: dict[str, list[str]] = {}
    for service, owner in _service_owners(target).items():
        state = "is still PUBLIC" if service.endswith("-public") else "still runs"
        left.setdefault(owner, []).append(f"the service {service} {state}")
    topics = ("pubsub", "topics", "list", columns(marks.NAME, f"labels.{LABEL}"))
    for topic, _, owner in (row.partition(" ") for row in listed_rows(target.project, topics)):
        left.setdefault(owner, []).append(f"the topic {topic} remains")
    declared = {one.name for one in target.declared}
    return [
        f"{name} {'is not in `functions`' if name in declared else 'has no agent now'}, but "
        f"{' and '.join(things)}. To remove it: "
        f"footnote deploy teardown --only {name} {target.place} --apply"
        for name, things in left.items()
        if name and not target.has(name)
    ]


def unlisted_web_users(target: Target) -> list[str]:
    """Set-up takes no role away, so someone dropped from `web_users` can still get in."""
    operator = gcloud(target.project, ("config", "get-value", "account"))
    expected = (
        *(f"user:{operator}", f"serviceAccount:{operator}", target.member(CHECKER)),
        *target.options.web_users,
    )
    return [one for one in web_users(target) if one.lower() not in map(str.lower, expected)]


def web_users(target: Target) -> list[str]:
    rows = listed_rows(target.project, ownership.grants(target, marks.ANY).listing)
    return sorted({row.split()[0] for row in rows if row.endswith(f" roles/{WEB_ROLE}")})


def is_noted(target: Target, what: str) -> bool:
    listing = ("secrets", "list", columns(marks.NAME, f"labels.{what}"))
    return f"{marks.RECORD} made" in listed_rows(target.project, listing)


def _service_owners(target: Target) -> dict[str, str]:
    """Each service's function, which is empty for one that Footnote did not make."""
    fields = columns("metadata.name", f"metadata.labels.{LABEL}")
    listing = ("run", "services", "list", f"--region={target.region}", fields)
    return dict(row.partition(" ")[::2] for row in listed_rows(target.project, listing))
