import pytest

from urban_fabric.core.clustering import kernels


@pytest.fixture
def run_kernels(monkeypatch):
    """Gives a switch that makes kernels run compiled or plain, whatever the size of the work."""
    compiled = kernels.Kernel.compiled

    def switch(mode):
        if mode != "plain":
            pytest.importorskip("numba")

        def pick(kernel, signature, seconds, progress):
            if mode == "plain":
                return None
            version = compiled(kernel, signature, float("inf"), progress)
            assert version is not None
            return version

        monkeypatch.setattr(kernels.Kernel, "compiled", pick)

    return switch


@pytest.fixture(params=["plain", "compiled"])
def either_way(request, run_kernels):
    run_kernels(request.param)
