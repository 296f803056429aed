"""A Google ADK agent that remembers. Run it twice: python examples/google_adk_agent.py MODEL "what you say"."""

import asyncio
import sys

from google.adk import Agent, Runner
from google.adk.sessions import InMemorySessionService
from google.adk.tools import preload_memory

from notegrove.integrations.google_adk import NotegroveMemoryService


async def remember(callback_context):
    await callback_context.add_session_to_memory()


agent = Agent(name="assistant", model=sys.argv[1], tools=[preload_memory], after_agent_callback=remember)
services = {"session_service": InMemorySessionService(), "memory_service": NotegroveMemoryService()}
runner = Runner(app_name="chat", agent=agent, **services)
asyncio.run(runner.run_debug(sys.argv[2], user_id="ana"))
