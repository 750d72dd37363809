import threading

from toolmend.fronts.mcp.lane import Lane


def test_jobs_keep_their_order_and_one_that_fails_stops_no_other(caplog):
    lane, done = Lane("lane"), []
    for job in (lambda: done.append(1), lambda: {}["secret"], lambda: done.append(2)):
        lane.add(job)
    lane.finish()
    assert done == [1, 2]
    assert not lane.is_busy
    assert caplog.messages == ["lane failed with KeyError"]


def test_it_is_busy_until_a_job_has_ended_and_drops_the_rest_when_abandoned():
    lane, begun, may_end, done = Lane("lane"), threading.Event(), threading.Event(), []
    lane.add(lambda: (begun.set(), may_end.wait(), done.append(1)))
    begun.wait()
    assert lane.is_busy
    lane.add(lambda: done.append(2))
    lane.abandon()
    may_end.set()
    lane.finish()
    assert done == [1]
