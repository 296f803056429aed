"""An agent that remembers from one run to the next. Start `notegrove serve` and set OPENAI_API_KEY.

python examples/openai_agent.py "I am allergic to peanuts."
python examples/openai_agent.py "Suggest a snack. Am I allergic to anything?"
"""

import os
import sys
from uuid import uuid4

from openai import OpenAI

from notegrove import Client

message = " ".join(sys.argv[1:]) or input("You: ")
session = f"chat-{uuid4()}"

with Client() as memory, OpenAI() as llm:
    recalled = memory.context(message).text
    completion = llm.chat.completions.create(
        model=os.environ.get("OPENAI_MODEL", "gpt-4o-mini"),
        messages=[
            {"role": "system", "content": f"You are a helpful assistant.\n{recalled}"},
            {"role": "user", "content": message},
        ],
    )
    memory.add(message, speaker="user", session=session)
    if reply := completion.choices[0].message.content:
        memory.add(reply, speaker="assistant", session=session)
        print(reply)
