"""Calling the Cortex tools, and conversations to try them on."""

ENGLISH_SESSION = [
    ("user", "The nightly deploy failed with a database timeout."),
    ("assistant", "The pool is exhausted. Raise the connection pool size to 50."),
    ("user", "That fixed it, thanks."),
]
CHINESE_SESSION = [
    ("user", "昨晚部署失败了，数据库一直超时。"),
    ("assistant", "连接数不够，把连接池调到50。"),
    ("user", "改完就好了，问题解决。"),
]


def call(memory, name, /, **arguments):
    response = memory.service.http.post(
        f"/v1/tools/{name}", params={"namespace": memory.namespace}, json=arguments
    )
    assert response.status_code == 200, response.text
    return response.json()


def data(memory, name, /, **arguments):
    reply = call(memory, name, **arguments)
    assert reply["success"], reply
    return reply["data"]


def talk(memory, session, turns):
    return memory.add(*({"content": text, "speaker": speaker, "session": session} for speaker, text in turns))


def layer(memory, name, **filters):
    return memory.get("/v1/notes", layer=name, **filters)["notes"]
