import socket

import pytest

from notegrove.contract.errors import StartupError
from notegrove.local.lock import lock_data_dir
from notegrove.local.ports import reserve_port

UNUSUAL_PORT = 21687


def test_a_data_directory_has_one_holder_at_a_time(tmp_path):
    data_dir = tmp_path / "new" / "记忆"
    with (
        lock_data_dir(data_dir),
        pytest.raises(StartupError, match="already in use"),
        lock_data_dir(data_dir),
    ):
        pass
    with lock_data_dir(data_dir):
        pass


def test_an_unusable_data_directory_is_explained(tmp_path):
    (tmp_path / "file").touch()
    with pytest.raises(StartupError, match="Cannot write"), lock_data_dir(tmp_path / "file"):
        pass


def test_a_reserved_port_is_not_given_out_again():
    with reserve_port(UNUSUAL_PORT) as first, reserve_port(UNUSUAL_PORT) as second:
        assert first != second


def test_a_port_in_use_is_passed_over():
    with socket.create_server(("127.0.0.1", 0)) as listener:
        taken = listener.getsockname()[1]
        with reserve_port(taken) as port:
            assert port != taken
