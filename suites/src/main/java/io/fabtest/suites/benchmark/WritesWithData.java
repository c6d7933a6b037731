package io.fabtest.suites.benchmark;

import io.fabtest.harness.worker.Lane;
import io.fabtest.harness.worker.Link;
import io.fabtest.harness.worker.Pattern;
import io.fabtest.harness.worker.Session;
import io.fabtest.ofi.Attr;
import io.fabtest.ofi.Call;
import io.fabtest.ofi.Fi;
import io.fabtest.ofi.RemoteBuffer;
import io.fabtest.ofi.Transfer;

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
  void label(Transfer transfer, long number) {
    transfer.data(ledger.valueOf(number));
  }

  @Override
  void send(Transfer transfer) {
    if (link.canInject(transfer)) {
      // fi_inject_writedata has seven arguments, which makes it slow to call from Java.
      link.inject(Call.WRITEMSG, transfer, Fi.REMOTE_CQ_DATA);
    } else {
      link.post(Call.WRITEMSG, transfer, Fi.REMOTE_CQ_DATA);
    }
  }

  @Override
  void expect(Transfer transfer) {
    if (consumesReceives) {
      link.receive(transfer);
    } else {
      link.receives().expect();
    }
  }

  @Override
  void take(long first, int count) {
    Lane completion = link.receives().next();
    if ((completion.flags() & Fi.REMOTE_CQ_DATA) == 0) {
      throw Pattern.corrupt("a write with CQ data completed without FI_REMOTE_CQ_DATA");
    }
    ledger.tick(completion.data(), first, count);
  }
}
