"""Checks on the kernels that hold through all the tests."""

import os

import pytest

# `Direct` then checks the arguments of every call, also in the processes that tests start.
os.environ["SUREFOOT_CHECK_KERNELS"] = "1"


def compiled():
    from surefoot._kernels import KERNELS

    return {(kernel.__name__, signature) for kernel in KERNELS for signature in kernel.signatures}


@pytest.fixture(scope="session")
def warmed_up():
    import surefoot

    surefoot.warm_up()
    return compiled()


@pytest.fixture(autouse=True)
def nothing_is_compiled_after_the_warm_up(warmed_up):
    yield
    late = compiled() - warmed_up
    warmed_up |= late
    assert not late, "surefoot.warm_up() must compile these too"
