import pytest
from scripted import ScriptedEndpoint
from stand_in import Model


@pytest.fixture(scope="module")
def llm():
    with ScriptedEndpoint() as server:
        yield server


@pytest.fixture
def model(llm):
    llm.script = script = Model()
    yield script
    script.release()
