package io.fabtest.suites.benchmark;

import io.fabtest.harness.worker.Lane;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Pattern;
import io.fabtest.harness.worker.Session;
import io.fabtest.harness.worker.Window;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.Call;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.RemoteBuffer;

/** A stream of RMA writes, each announced to the server by its own value of CQ data. */
final class WritesWithData extends Stream {
  private final RemoteBuffer target;
  private final CqDataLedger ledger;
  private final boolean consumesReceives;

  WritesWithData(Session session, Link link, Shape shape) {
    super(session, link, shape);
    target = session.peer().exchange(ring.area.remote(), RemoteBuffer.class);
    long ours = session.info().get(Attr.CQ_DATA_SIZE);
    ledger =
        new CqDataLedger(Math.min(ours, session.peer().exchange(ours, Long.class)), shape.window());
    consumesReceives = link.cqDataNeedsReceive();
  }

  @Override
  public void resize(int size) {
    super.resize(size);
    ring.resize(size, false);
    ring.aimAt(target);
  }

  @Override
  void label(Window window, long first, int count) {
    for (int n = 0; n < count; n++) {
      window.get(n).data(ledger.valueOf(first + n));
    }
  }

  @Override
  void send(Window window, int count) {
    if (window.canInject()) {
      // fi_inject_writedata has seven arguments, which makes it slow to call from Java.
      window.inject(Call.WRITEMSG, count, Fi.REMOTE_CQ_DATA);
    } else {
      window.post(Call.WRITEMSG, count, Fi.REMOTE_CQ_DATA);
    }
  }

  @Override
  void expect(Window window, int count) {
    if (consumesReceives) {
      window.receive(count);
    } else {
      link.receives().expect(count);
    }
  }

  @Override
  void take(long first, int count) {
    for (int n = 0; n < count; n++) {
      Lane completion = link.receives().next();
      if ((completion.flags() & Fi.REMOTE_CQ_DATA) == 0) {
        throw Pattern.corrupt("a write with CQ data completed without FI_REMOTE_CQ_DATA");
      }
      ledger.tick(completion.data(), first, count);
    }
  }
}
