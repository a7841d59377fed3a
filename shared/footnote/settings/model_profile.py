"""What a model can read and be trusted with. Agents ask this, and never which model it is."""

from dataclasses import dataclass


@dataclass(frozen=True)
class Profile:
    """What a model can do, so that an agent can fit its work to it.

    The defaults describe a large hosted model.
    """

    provider: str = "gcp.gen_ai"
    """Its `gen_ai.provider.name` in traces."""
    prompt_chars: int | None = None
    """The most material that one prompt may hold. None leaves it to each agent's own limits."""
    reads_files: bool = True
    """Takes images and PDFs as they are, and not only text."""
    guided: bool = False
    """Too weak to steer tools, pick evidence or judge, so code leads it one question at a time."""
    can_judge: bool = True
    """May be asked for as the judge. A guided model is never the default one."""
    slow: bool = False
    """May run on a CPU, where a sound call takes minutes."""

    def room(self, usual: int, share: float = 1.0) -> int:
        """Characters for one part of a prompt: `usual`, or its `share` of a short prompt."""
        return usual if self.prompt_chars is None else min(usual, int(self.prompt_chars * share))


HOSTED = Profile()
# A guided model loses the thread of a longer text.
GUIDED_PROMPT_CHARS = 6000
# Low enough to copy quotes exactly, and above zero so that asking again gives a fresh draft.
GUIDED_TEMPERATURE = 0.15
EMBEDDED = Profile(
    "mistralrs",
    prompt_chars=GUIDED_PROMPT_CHARS,
    reads_files=False,
    guided=True,
    can_judge=False,
    slow=True,
)
