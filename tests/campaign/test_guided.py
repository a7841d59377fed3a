"""The campaign on a model that code has to lead. Everything here is invented."""

from unittest.mock import AsyncMock, Mock

import pytest

from footnote.errors import FootnoteError
from footnote.evidence.sources import Source
from footnote.settings.model_profile import EMBEDDED
from footnote_agents.campaign.guided.facts import best_facts
from footnote_agents.campaign.guided.people import office_holders
from footnote_agents.campaign.message import generate_message
from footnote_agents.campaign.pipeline import campaign
from footnote_agents.campaign.subject import generate_subject
from tests.campaign.builders import ISSUE, REPORT
from tests.support.paths import ROOT

EXAMPLE = ROOT / "examples" / "night-bus"
COMPLAINT = {
    "wrong": "The night bus was cut,",
    "who": "Elmford Transit",
    "they_are": "public transport",
    "wish": "restore the night bus",
}
ENDING = {"ask": "Please restore the night bus."}


@pytest.fixture(autouse=True)
def _guided(model):
    model.profile = EMBEDDED


async def test_the_example_takes_three_short_calls_and_quotes_its_facts_whole(runner, model):
    people = [
        {"name": "Dana Ortiz", "title": "Chair of the Board", "organization": "Board"},
        {"name": "Tom Avery", "title": "Porter", "organization": "Elmford General Hospital"},
    ]
    model.script(COMPLAINT, {"people": people}, ENDING)
    texts = [path.read_text() for path in sorted((EXAMPLE / "sources").iterdir())]
    issue = (EXAMPLE / "issue.txt").read_text()
    done = await runner.run(campaign, {"message": issue, "sources": [{"text": t} for t in texts]})

    assert (done.subject.domain, done.subject.core_issue) == (
        "government",
        "The night bus was cut.",
    )
    (person,) = done.decision_makers.decision_makers
    assert (person.name, person.title) == ("Dana Ortiz", "Chair")
    message = done.message.message
    assert message.startswith(" ".join(issue.split()))
    assert message.endswith("Please restore the night bus.\n\nSincerely,")
    assert "an average of $18 a night on taxis [1]." in message
    cited = [claim for claim in done.message.claims if claim.citations]
    assert 2 <= len(cited) <= 4
    assert all(claim.text.partition(" [")[0] in claim.quote for claim in cited)


@pytest.mark.parametrize(
    "wish",
    [
        "restore the night bus and add 40 new trips",
        "restore the night bus so that every single late worker in the town can get home safely",
    ],
)
async def test_code_shortens_a_subject_with_no_second_call(runner, model, wish):
    model.script({**COMPLAINT, "wish": wish, "wrong": "Some 900 people walk."})
    subject = await runner.run(generate_subject, {"message": "My night bus is gone. Help Elmford."})
    assert subject.subject_line == "Elmford Transit: restore the night bus"
    assert subject.core_issue == "My night bus is gone."


@pytest.mark.parametrize("wrong", ["The bus is gone due to late nights.", "Greed took the bus."])
async def test_a_summary_in_other_words_gives_way_to_the_users(runner, model, wrong):
    model.script({**COMPLAINT, "wrong": wrong})
    subject = await runner.run(generate_subject, {"message": "My night bus is gone. Help Elmford."})
    assert subject.core_issue == "My night bus is gone."


async def test_a_wish_that_is_off_the_topic_gives_way_to_the_users(runner, model):
    model.script({**COMPLAINT, "who": "", "wish": "to correct and rectify"})
    said = "Our lift is broken. Greyfield Estates must repair it."
    subject = await runner.run(generate_subject, {"message": said})
    assert subject.subject_line == "Greyfield Estates must repair it"


@pytest.mark.parametrize(
    "ask",
    [
        "Please give the 977 stranded workers a bus.",
        "Could you confirm your statement?",
        "Please restore [my name]'s bus.",
    ],
)
async def test_an_inventing_or_stray_request_gives_way_to_the_subject(runner, model, ask):
    model.script({**ENDING, "ask": ask})
    response = await runner.run(generate_message, {**ISSUE, "sources": [REPORT]})
    assert ask not in response.message
    assert f"{ISSUE['subject_line']}." in response.message


async def test_with_nothing_on_the_issue_no_message_is_written(runner):
    with pytest.raises(FootnoteError, match="bears on the issue"):
        await runner.run(
            generate_message, {**ISSUE, "sources": [{"text": "Owls eat 3 mice daily."}]}
        )


def test_facts_are_whole_on_topic_and_not_in_the_sources_voice():
    text = """# Heating at Harbor Court
The heating at Harbor Court failed on 14 November 2026.[3] It has stayed off for 40 days.
We will mend the heating at Harbor Court in 2 weeks. The Marlins won 3 games last week.

| Heating | 12 |

Why is the heating at Harbor Court off for 84 homes?"""
    points = best_facts([Source(text, "Courier")], "No heating at Harbor Court for weeks")
    assert [point.sentence for point in points] == [
        "The heating at Harbor Court failed on 14 November 2026.",
        "It has stayed off for 40 days.",
        "“We will mend the heating at Harbor Court in 2 weeks.”",
    ]


@pytest.mark.parametrize(
    "text",
    [
        "Myth: The Mill Street library spent $2 million on a party.",
        "The Mill Street library lost 90% of its books. None of this is true.",
        "## Myths\n\nThe Mill Street library lost 90% of its books.",
        "The Mill Street library cut cost 40 jobs.\n\nCorrection: we said 40 jobs. It was 4.",
        "The council spent $18,000 on dog park fencing.",
    ],
)
def test_what_the_source_disowns_or_says_of_other_things_is_no_fact(text):
    assert best_facts([Source(text, "Courier")], "The council shut the Mill Street library") == []


@pytest.mark.parametrize(
    "listing",
    [
        "Mayor: Priya Nair",
        "Priya Nair - Library Director",
        "Councillor Priya Nair (Mill Ward)",
        "| Priya Nair | Mayor | mayor@brookvale.example |",
        "Priya Nair\n\nDirector of Library Services\n\npnair@brookvale.example",
        "## City Council\n\n- Ann Lee, Ward 1\n- Priya Nair, Ward 2",
        "The budget was set by\nMayor Priya Nair in May.",
    ],
)
async def test_an_office_holder_reaches_the_model_however_they_are_listed(listing):
    structured = AsyncMock(return_value=Mock(people=[]))
    model = Mock(**{"instructed.return_value.structured": structured})
    await office_holders(model, [Source(f"{listing}\n\nTom Avery walks home.", "Staff")], "library")
    shown = structured.call_args.args[1][-1].text
    assert ("Priya Nair" in shown, "Tom Avery" in shown) == (True, False)


async def test_a_german_description_is_shown_german_examples_and_gets_a_german_closing(
    runner, model
):
    model.script({"ask": "Bitte führen Sie den Nachtbus wieder ein."})
    described = "Der Nachtbus der Route 9 fährt nicht mehr, und ich will ihn zurück."
    request = {**ISSUE, "description": described, "sources": [REPORT]}
    response = await runner.run(generate_message, request)
    assert response.message.endswith("wieder ein.\n\nMit freundlichen Grüßen,")
    assert "Please" not in str(model.requests[0].messages)
