import pytest

import semdec_tui
from tests.providers.embedded.tiny import ask

pytestmark = [pytest.mark.anyio, pytest.mark.real_model]


async def test_smollm2_makes_sense_and_its_samples_follow_the_seed(real_135m, servers):
    async def text(prompt, **options):
        async with servers.lease(real_135m) as endpoint:
            reply = await ask(endpoint, real_135m, prompt, max_tokens=16, **options)
        return reply.choices[0].message.content

    story = "Make up a strange story."
    first = await text(story, seed=1)
    assert len({first, await text(story, seed=2), await text(story, seed=3)}) > 1
    assert "Paris" in await text("What is the capital of France?", temperature=0)
    await servers.aclose()
    assert await text(story, seed=1) == first


async def test_smollm2_is_probed_on_every_word(real_135m):
    stimulus = semdec_tui.stimulus("who wrote Hamlet ?", lures="Shakespeare")
    [row] = await semdec_tui.probe("local/smollm2-135m", stimulus)
    assert [0 < word["p"] < 1 for word in row["words"]] == [True] * 4
    assert row["reading"] < -1 and row["pull"] is not None
