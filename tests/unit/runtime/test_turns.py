import asyncio

from hypothesis import given
from hypothesis import strategies as st

from notegrove.runtime import turns
from notegrove.runtime.turns import LEAST_AT_ONCE, Turns


class Callers:
    """Each takes a turn and holds it until it is let go. A capital letter reads."""

    def __init__(self, groups, saturated=True):
        self.turns, self.begun = Turns(lambda: saturated), []
        self.tasks = [asyncio.create_task(self.call(*each)) for each in enumerate(groups)]

    async def call(self, number, group):
        async with self.turns.taking(group.lower(), reads=group.isupper()):
            self.begun.append(number)
            await asyncio.Event().wait()

    async def let_go(self, *numbers):
        for number in numbers:
            self.tasks[number].cancel()
        for _ in range(3):
            await asyncio.sleep(0)


def test_nobody_waits_while_the_processor_has_time():
    async def scenario():
        await (callers := Callers("a" * 10, saturated=False)).let_go()
        assert callers.begun == list(range(10)) and not callers.turns.is_crowded

    asyncio.run(scenario())


def test_one_caller_does_not_wait_behind_all_of_a_flood():
    async def scenario():
        await (callers := Callers("a" * 10 + "b")).let_go()
        assert callers.begun == [0, 1, 2] and callers.turns.is_crowded
        await callers.let_go(0, 1)
        assert callers.begun == [0, 1, 2, 3, 10]

    asyncio.run(scenario())


def test_a_read_passes_all_but_one_of_a_run_of_writes_and_no_write_passes_a_read():
    async def scenario():
        await (callers := Callers("aaa" + "aaaaAAAAAa")).let_go()
        for at in range(10):
            await callers.let_go(callers.begun[at])
        assert callers.begun[3:] == [3, 7, 4, 8, 5, 9, 6, 10, 11, 12]

    asyncio.run(scenario())


def test_a_slow_request_holds_up_the_next_only_for_a_while(monkeypatch):
    async def scenario():
        callers = Callers("a" * 10)
        while len(callers.begun) < 10:
            await asyncio.sleep(0.01)
        assert not any(task.done() for task in callers.tasks)

    monkeypatch.setattr(turns, "LONGEST_TURN_SECONDS", 0.01)
    asyncio.run(asyncio.wait_for(scenario(), 30))


def test_a_call_from_inside_a_request_shares_its_turn():
    async def scenario():
        await (callers := Callers("a" * (LEAST_AT_ONCE - 1))).let_go()
        async with callers.turns.taking("a"), callers.turns.taking("a"):
            assert not callers.turns.is_crowded

    asyncio.run(scenario())


@given(st.data(), st.text("abc", min_size=1, max_size=12))
def test_whoever_leaves_no_turn_is_lost_and_each_group_keeps_its_order(data, groups):
    async def scenario():
        await (callers := Callers(groups)).let_go()
        left = set(range(len(groups)))
        for number in data.draw(st.permutations(sorted(left))):
            assert len(left.intersection(callers.begun)) == min(len(left), LEAST_AT_ONCE)
            left.remove(number)
            await callers.let_go(number)
        for group in groups:
            own = [number for number in callers.begun if groups[number] == group]
            assert own == sorted(own)

    asyncio.run(scenario())
