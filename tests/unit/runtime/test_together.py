import asyncio

from hypothesis import given
from hypothesis import strategies as st

from notegrove.runtime.together import Together


@given(st.lists(st.tuples(st.sampled_from("ab"), st.sampled_from([0.125, 0.25, 0.5]), st.integers(0, 3))))
def test_each_piece_runs_once_in_order_among_its_own_kind_and_gets_its_own_result(arrivals):
    together, runs = Together(), []

    async def work(pieces):
        runs.append(pieces)
        await asyncio.sleep(0)
        return [-piece for piece in pieces]

    async def scenario():
        waiting = []
        for piece, (key, weight, pause) in enumerate(arrivals):
            waiting.append(asyncio.create_task(together.run(key, piece, weight, work)))
            for _ in range(pause):
                await asyncio.sleep(0)
        return await asyncio.gather(*waiting)

    assert asyncio.run(scenario()) == [-piece for piece in range(len(arrivals))]
    for key in "ab":
        own = [piece for run in runs if arrivals[run[0]][0] == key for piece in run]
        assert own == [piece for piece, arrival in enumerate(arrivals) if arrival[0] == key]
    assert all(sum(arrivals[piece][1] for piece in run) <= 1 for run in runs)


def test_a_run_that_hangs_holds_up_no_later_one():
    async def scenario():
        together, never = Together(), asyncio.Event()
        hanging = asyncio.create_task(together.run("a", 1, 1, lambda pieces: never.wait()))
        await asyncio.sleep(0)
        assert await together.run("a", 2, 1, lambda pieces: asyncio.sleep(0, pieces)) == 2
        assert not hanging.done()

    asyncio.run(scenario())
