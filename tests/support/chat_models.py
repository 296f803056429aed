"""Scripts that give one reply in each provider's protocol."""

import json

from scripted import Reply, says

REPLY = "Noted, thank you."


def _stream(*events):
    body = "".join(f"event: {event['type']}\ndata: {json.dumps(event)}\n\n" for event in events)
    return Reply(body.encode(), headers={"Content-Type": "text/event-stream"})


def anthropic(request):
    message = {"id": "msg_1", "type": "message", "role": "assistant", "model": request["model"]}
    message["usage"] = {"input_tokens": 1, "output_tokens": 1}
    if not request.get("stream"):
        return Reply(message | {"content": [{"type": "text", "text": REPLY}], "stop_reason": "end_turn"})
    return _stream(
        {"type": "message_start", "message": message | {"content": []}},
        {"type": "content_block_start", "index": 0, "content_block": {"type": "text", "text": ""}},
        {"type": "content_block_delta", "index": 0, "delta": {"type": "text_delta", "text": REPLY}},
        {"type": "content_block_stop", "index": 0},
        {"type": "message_delta", "delta": {"stop_reason": "end_turn"}, "usage": {"output_tokens": 1}},
        {"type": "message_stop"},
    )


def openai(request):
    if "messages" in request:
        return says(REPLY)
    content = [{"type": "output_text", "text": REPLY, "annotations": []}]
    item = {"type": "message", "id": "msg_1", "role": "assistant", "status": "completed", "content": content}
    response = {"id": "resp_1", "object": "response", "status": "completed", "output": [item]}
    if not request.get("stream"):
        return Reply(response)
    return _stream(
        {"type": "response.created", "response": {"id": "resp_1"}},
        {"type": "response.output_item.done", "item": item},
        {"type": "response.completed", "response": response},
    )


def gemini(request):
    content = {"role": "model", "parts": [{"text": REPLY}]}
    return Reply({"candidates": [{"content": content, "finishReason": "STOP"}]})
