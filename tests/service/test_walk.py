from walk import Walk


def test_a_mixed_sequence_agrees_with_a_plain_model(memory):
    taken = Walk(memory, seed=1).run(steps=80, audit_every=40)
    assert len(+taken) >= 10
