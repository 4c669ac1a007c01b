import pytest


@pytest.fixture(autouse=True)
def rust_loader(monkeypatch):
    """Messages speak first of this computer's loader, and snapshots must hold on any computer."""
    monkeypatch.setattr("tensorboard_data_server.server_binary", lambda: "server")
