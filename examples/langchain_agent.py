"""A LangChain agent that remembers. Run it twice: python examples/langchain_agent.py MODEL "what you say"."""

import sys
from uuid import uuid4

from langchain.agents import create_agent

from notegrove import Client
from notegrove.integrations.langchain import NotegroveMiddleware
from notegrove.integrations.langgraph import NotegroveStore

memory = Client()
agent = create_agent(sys.argv[1], middleware=[NotegroveMiddleware(memory)], store=NotegroveStore(memory))
result = agent.invoke({"messages": [sys.argv[2]]}, {"configurable": {"thread_id": uuid4().hex}})
print(result["messages"][-1].text)
