"""An agent that remembers. Run it twice: python examples/openai_agents_sdk.py MODEL "what you say"."""

import sys
from uuid import uuid4

from agents import Agent, Runner

from notegrove import Client
from notegrove.integrations.openai_agents import NotegroveSession

agent = Agent(name="Assistant", model=sys.argv[1])
session = NotegroveSession(uuid4().hex, Client())
print(Runner.run_sync(agent, sys.argv[2], session=session, run_config=session.run_config()).final_output)
