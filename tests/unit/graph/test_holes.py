import pytest
from pydantic import ValidationError

from notegrove.contract.curation import Entity
from notegrove.graph.holes import Vanished, built

ANA = {"id": "1", "name": "Ana", "type": None, "aliases": [], "mentions": 1}


@pytest.mark.parametrize("hole", [{"name": None}, {"aliases": [None]}])
def test_a_missing_value_is_read_again(hole):
    with pytest.raises(Vanished):
        built(Entity, ANA | hole)


def test_a_wrong_value_is_not_taken_for_an_erasure():
    with pytest.raises(ValidationError):
        built(Entity, ANA | {"mentions": "many"})
