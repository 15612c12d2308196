import pytest

import surefoot as sf


class Listener:
    def __init__(self):
        self.heard = []

    def hear(self, value):
        self.heard.append(value)


def test_handlers_run_in_order_once_each_with_the_arguments():
    delegate, calls = sf.Delegate(), []
    first = delegate.add(lambda a, b: calls.append(("first", a, b)))
    delegate.add(lambda a, b: calls.append(("second", a, b)))
    assert delegate.add(first) is first
    delegate.broadcast(1, b=2)
    assert calls == [("first", 1, 2), ("second", 1, 2)]


def test_remove_all_drops_one_owners_methods_or_everything():
    delegate, one, other = sf.Delegate(), Listener(), Listener()
    for handler in (one.hear, other.hear, print):
        delegate.add(handler)
    delegate.remove_all(one)
    delegate.remove(print)
    delegate.broadcast(1)
    delegate.remove_all()
    delegate.broadcast(2)
    assert (one.heard, other.heard, len(delegate)) == ([], [1], 0)


def test_during_a_broadcast_a_removed_handler_is_skipped_and_a_new_one_waits():
    delegate, removed, added = sf.Delegate(), Listener(), Listener()
    delegate.add(lambda _: (delegate.remove(removed.hear), delegate.add(added.hear)))
    delegate.add(removed.hear)
    delegate.broadcast(1)
    delegate.broadcast(2)
    assert (removed.heard, added.heard) == ([], [2])


def test_a_handler_that_raises_does_not_stop_the_others():
    delegate, listener = sf.Delegate(), Listener()
    for handler in (lambda _: 1 / 0, lambda _: {}["key"], listener.hear):
        delegate.add(handler)
    with pytest.raises(ZeroDivisionError) as caught:
        delegate.broadcast(1)
    assert listener.heard == [1]
    assert "KeyError" in caught.value.__notes__[0]
