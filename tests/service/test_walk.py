from walk import Walk


def test_a_mixed_sequence_agrees_with_a_plain_model(memory):
    taken = Walk(memory, seed=1).run(steps=60, audit_every=30)
    assert len(+taken) >= 10
