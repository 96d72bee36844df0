import threading

import pytest

from midrib.models.segmentation.embedding_cache import EmbeddingCache


def test_the_least_recently_used_is_forgotten():
    computed = []
    embeddings = EmbeddingCache(computed.append, capacity=2)
    for picture in "abacab":
        embeddings.of(picture).result()
    assert computed == list("abcb")


def test_one_that_is_ready_does_not_wait_for_another():
    released = threading.Event()
    embeddings = EmbeddingCache(lambda picture: picture == "ready" or released.wait(30), capacity=2)
    embeddings.of("ready").result()
    slow = embeddings.of("slow")
    assert (embeddings.of("ready").done(), slow.done()) == (True, False)
    released.set()


def test_a_failure_is_not_remembered():
    divisors = [1, 0]
    embeddings = EmbeddingCache(lambda _: 1 / divisors.pop(), capacity=2)
    with pytest.raises(ZeroDivisionError):
        embeddings.of("a").result()
    assert embeddings.of("a").result() == 1
