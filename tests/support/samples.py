"""Files as other programs write them. Documents come from each format's usual library."""

import json
from zipfile import ZIP_DEFLATED, ZipFile

import docx
from reportlab.pdfgen.canvas import Canvas

MAY = 1_714_550_400  # 1 May 2024, at eight


def save(path, held):
    path.parent.mkdir(parents=True, exist_ok=True)
    text = held if isinstance(held, bytes | str) else json.dumps(held, indent=1)
    path.write_bytes(text if isinstance(text, bytes) else text.encode())
    return path


def as_lines(*rows):
    return "".join(json.dumps(row, ensure_ascii=False) + "\n" for row in rows)


def zipped(path, members):
    with ZipFile(path, "w", ZIP_DEFLATED) as archive:
        for name, held in members.items():
            archive.writestr(name, held if isinstance(held, bytes | str) else json.dumps(held))
    return path


def pdf(path, pages, title=None, password=None, bookmarks=None):
    """A page is a list of lines. `bookmarks` has titles by page number."""
    canvas = Canvas(str(path), encrypt=password)
    if title:
        canvas.setTitle(title)
    for number, lines in enumerate(pages, 1):
        canvas.rect(20, 20, 550, 800)
        for at, line in enumerate(lines):
            canvas.drawString(40, 800 - 14 * at, line)
        if heading := (bookmarks or {}).get(number):
            canvas.bookmarkPage(heading)
            canvas.addOutlineEntry(heading, heading)
        canvas.showPage()
    canvas.save()
    return path


def kiln_manual(path, peak=1240):
    bodies = [
        ["Stand the kiln on a concrete floor, well away from anything that", "can burn."],
        ["Firing", f"Stoneware matures at {peak} degrees."],
        ["Replace the thermocouple every two years."],
    ]
    pages = [["Ember Kilns Ltd", *body, f"Page {at} of 3"] for at, body in enumerate(bodies, 1)]
    return pdf(path, pages, "Kiln manual", bookmarks={2: "Firing", 3: "Care"})


def lease(path):
    document = docx.Document()
    document.core_properties.title = "Studio lease"
    document.add_heading("Notice", 1)
    paragraph = document.add_paragraph("Either side may end the ten")
    paragraph.add_run("ancy").bold = True
    paragraph.add_run(" with three months' notice.")
    document.add_heading("Charges", 1)
    rows = [("Item", "Amount", "Due"), ("Water", "18", "monthly"), ("Insurance", "240", "yearly")]
    for row, cells in zip(document.add_table(3, 3).rows, rows, strict=True):
        for cell, text in zip(row.cells, cells, strict=True):
            cell.text = text
    document.save(path)
    return path


FERRY_PAGE = """<!DOCTYPE html><html><head><title>Island ferries</title><style>p {color: red}</style></head>
<body><nav><a href="/">Home</a></nav><script>track()</script><h2>Bicycles</h2>
<p>Bi<b>cycles</b> travel free,
except on Saturdays.<div>Tandems count as two.</div><h2>Fares</h2>
<table><tr><th>Route<th>Class<th>Fare<tr><td rowspan=2>Skerry<td>Adult<td>9<tr><td>Child<td>4</table>
<footer>All rights reserved</footer></body></html>"""
PLOTS = 'Plot,Holder,Rent\n1,Odile Marsh,35\n2,"Reed, Tomas",40\n3,Ines Varga,45\n'


def chatgpt(name="c1", further=()):
    def node(parent, role, *parts, kind="text", at=0, **more):
        content = {"content_type": kind, "parts": list(parts)}
        message = {"author": {"role": role}, "create_time": at and MAY + at + 0.5, "content": content, **more}
        return {"parent": parent, "message": message}

    nodes = {
        "root": {"parent": None, "message": None},
        "custom": node("root", "user", "Be brief", kind="user_editable_context"),
        "hidden": node("custom", "user", "unseen", metadata={"is_visually_hidden_from_conversation": True}),
        "abandoned": node("hidden", "user", "My starter is called Herman", at=5),
        "asked": node(
            "hidden",
            "user",
            {"content_type": "image_asset_pointer"},
            "My sourdough starter is called Bubbles \udc00",
            kind="multimodal_text",
            at=9,
        ),
        "call": node("asked", "assistant", "search(starter)", recipient="web", at=10),
        "result": node("call", "tool", "results", at=11),
        "answer": node(
            "result",
            "assistant",
            'Feed it \ue200entity\ue202["food","rye flour"]\ue201 daily.\ue200cite\ue202turn0\ue201',
            at=12,
        ),
    }
    last = "answer"
    for at, text in enumerate(further):
        nodes[f"further{at}"], last = node(last, "user", text, at=100 + at), f"further{at}"
    return {"id": name, "title": "Sourdough help", "create_time": MAY, "current_node": last, "mapping": nodes}


def claude():
    def message(uuid, parent, sender, text, minute):
        content = [{"type": "thinking", "thinking": "hm"}, {"type": "text", "text": text}]
        return {
            "uuid": uuid,
            "parent_message_uuid": parent,
            "sender": sender,
            "text": f"hm {text}",
            "content": content,
            "created_at": f"2024-06-01T10:{minute:02}:00Z",
        }

    return {
        "uuid": "k1",
        "name": "Cello strings",
        "chat_messages": [
            message("a", "00000000", "human", "My cello has gut strings", 0),
            message("b", "a", "assistant", "An answer that was retried", 0),
            message("c", "a", "assistant", "Keep them away from damp.", 1),
        ],
    }


def claude_code():
    def line(uuid, kind, content, **more):
        message = {"role": kind, "content": content, "id": more.pop("reply", None)}
        common = {"sessionId": "s1", "parentUuid": None, "timestamp": "2024-07-01T10:00:00Z"}
        return {"type": kind, "uuid": uuid, "message": message, **common, **more}

    def text(words):
        return [{"type": "text", "text": words}]

    asked = line("1", "user", "<system-reminder>be nice</system-reminder>We deploy with Fabric on Tuesdays")
    return as_lines(
        {"type": "summary", "summary": "Deploy day"},
        line("0", "user", "<command-name>/clear</command-name>"),
        asked,
        asked,
        line("2", "assistant", text("Noted."), reply="m1"),
        line("3", "assistant", [{"type": "tool_use", "name": "Bash"}], reply="m1"),
        line("4", "user", [{"type": "tool_result", "content": "ok"}]),
        line("5", "assistant", text("I will wait."), reply="m1"),
        line("6", "user", "a subagent's task", isSidechain=True),
        line("7", "user", "the summary so far", isCompactSummary=True),
        line(
            "8",
            "attachment",
            None,
            attachment={"type": "queued_command", "commandMode": "prompt", "prompt": "And tag it"},
        ),
    )


def codex(name="x1", newer=False, forked_from=None, further=()):
    def line(kind, **payload):
        return {
            "timestamp": f"2024-08-0{2 if forked_from else 1}T10:00:00Z",
            "type": kind,
            "payload": payload,
        }

    def turn(role, text, **more):
        yield line("response_item", type="message", role=role, content=[{"type": "input_text", "text": text}])
        side = "user" if role == "user" else "agent"
        item = {"type": f"{side.title()}Message", "content": [{"type": "Text", "text": text}], **more}
        event = (
            {"type": "item_completed", "item": item}
            if newer
            else {"type": f"{side}_message", "message": text, **more}
        )
        yield line("event_msg", **event)

    return as_lines(
        line("session_meta", id=name, forked_from_id=forked_from),
        *([line("session_meta", id=forked_from)] if forked_from else []),
        *turn("user", "<environment_context>cwd</environment_context>"),
        *turn("user", "# Open tabs\n## My request for Codex:\nThe linter we use is Biome"),
        *turn("assistant", "Looking around", phase="commentary"),
        *turn("assistant", "Understood."),
        *(each for text in further for each in turn("user", text)),
    )


MESSAGES = [
    {"role": "system", "content": "You are helpful"},
    {
        "role": "user",
        "content": [{"type": "text", "text": "My tortoise hibernates in the fridge"}, {"type": "image_url"}],
    },
    {"role": "assistant", "content": None, "tool_calls": [{"id": "1"}]},
    {"role": "tool", "content": "42"},
    {"role": "user", "content": [{"type": "tool_result", "content": "42"}]},
    {"role": "assistant", "content": "Keep it at five degrees."},
]
MEM0 = {
    "results": [
        {
            "id": "1",
            "memory": "User collects fountain pens",
            "user_id": "ana",
            "created_at": "2024-09-01T10:00:00-07:00",
        },
        {"id": "2", "memory": "User collects fountain pens", "user_id": "ben", "metadata": {"app": "shop"}},
    ]
}
MCP_MEMORY = as_lines(
    {"type": "entity", "name": "Ines_Varga", "entityType": "person", "observations": ["Speaks Hungarian"]},
    {"type": "relation", "from": "Ines_Varga", "to": "Foxglove Press", "relationType": "works_at"},
    {"type": "relation", "from": "Ines_Varga", "to": "Tomas_Reed", "relationType": "plays chess with"},
)
